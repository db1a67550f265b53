package dev.tidemark.task;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Table;
import dev.tidemark.records.OffsetFormat;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** The command, and the REST calls, that move a table past a gap, ready to paste into a shell. */
record GapRemedies(String connector, boolean keepsCommitOrder) {

    String from(Table table, Offset skip) {
        String url = "\"$CONNECT_URL/connectors/"
                + URLEncoder.encode(connector, StandardCharsets.UTF_8).replace("+", "%20");

        return """
                Run tidemark repair, which mends every table in a gap. It keeps the changes that are left, and sends the rows \
                and the deletes that were lost. With CONNECT_URL set to the worker's address, and BROKERS to Kafka's:
                tidemark repair --connect "$CONNECT_URL" --connector %4$s --bootstrap-server "$BROKERS"
                Without the command there are two ways out, and each changes only this table. \
                Stop the connector, \
                and wait until its status is STOPPED:
                  curl -X PUT %1$s/stop"
                Then either snapshot the table again, which repairs every row that it holds now, but deletes no other key:
                  curl -X PATCH -H 'Content-Type: application/json' %1$s/offsets" -d %2$s
                or accept the loss, end any snapshot under way, and go on from the oldest LSN that is left:
                  curl -X PATCH -H 'Content-Type: application/json' %1$s/offsets" -d %3$s
                Then resume:
                  curl -X PUT %1$s/resume"
                With snapshot.mode=when_needed a table is snapshotted again without being asked.""".formatted(
                        url, body(table, skip.withSnapshot(Snapshot.REQUESTED)), body(table, skip), quoted(connector));
    }

    private String body(Table table, Offset offset) {
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        ObjectNode entry = body.putArray("offsets").addObject();
        OffsetFormat.partition(table).forEach(entry.putObject("partition")::put);
        ObjectNode fields = entry.putObject("offset");
        OffsetFormat.request(offset, keepsCommitOrder).forEach((key, value) -> fields.putPOJO(key, value));
        return quoted(body.toString());
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
