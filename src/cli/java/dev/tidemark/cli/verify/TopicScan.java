package dev.tidemark.cli.verify;

import dev.tidemark.cli.kafka.Topic;
import dev.tidemark.cli.terminal.CommandException;
import dev.tidemark.cli.terminal.Data;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import dev.tidemark.model.Table;
import dev.tidemark.records.Naming;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Turns a topic's records into evidence, and learns on the way how far back the topic reaches. */
final class TopicScan {
    private static final Position PAST_ALL = new Position.Through(new Lsn(-1, (short) -1));

    private final Table table;
    private final Topic topic;
    private final Fingerprints fingerprints;
    private final Optional<Naming.KeyAddition> keyAddition;
    private final Map<Integer, Lsn> firstCommits = new HashMap<>();
    private Position earliest = PAST_ALL;
    private final Set<String> connectors = new HashSet<>();
    private long records;
    private long snapshotRows;
    private boolean holdsSnapshot;
    private long foreign;

    TopicScan(Table table, Topic topic, Fingerprints fingerprints, Optional<Naming.KeyAddition> keyAddition) {
        this.keyAddition = keyAddition;
        this.table = table;
        this.topic = topic;
        this.fingerprints = fingerprints;
    }

    void readOn(Consumer<Evidence> evidence) {
        topic.readOn(record -> {
            try {
                read(record).ifPresent(evidence);
            } catch (ConnectException unreadable) {
                throw CommandException.failed("Cannot read the record at offset " + record.offset() + " of partition "
                        + record.partition() + " of topic " + topic.name() + ". " + unreadable.getMessage());
            }
        });
    }

    long records() {
        return records;
    }

    /** A flat record does not say whether a snapshot sent it or a backfill. */
    boolean holdsSnapshot() {
        return holdsSnapshot;
    }

    /** Records that a snapshot or a backfill sent. */
    long snapshotRows() {
        return snapshotRows;
    }

    /** Records that are not this table's changes. */
    long foreign() {
        return foreign;
    }

    /**
     * The changes that this position has passed need not be in the topic: they have expired, or the connector began
     * after them.
     *
     * @param claimed where the operator says that the topic should begin
     */
    Position start(Optional<Position> claimed) {
        List<Position> limits = new ArrayList<>(List.of(claimed.orElse(earliest)));
        for (int partition : topic.trimmedPartitions()) {
            Lsn first = firstCommits.get(partition);
            limits.add(first == null ? PAST_ALL : new Position.Through(first));
        }
        return Collections.max(limits);
    }

    private Optional<Evidence> read(ConsumerRecord<byte[], byte[]> record) {
        if (keyAddition.filter(ours -> fingerprints.isOfAnother(record, ours)).isPresent()) {
            return Optional.empty();
        }
        records++;
        Object value = fingerprints.valueOf(record);
        if (value == null) {
            return Optional.of(sent(record, Evidence.Event.TOMBSTONE, null));
        }
        if (fingerprints.isFlat(value)) {
            return Optional.of(sent(record, Fingerprints.eventOfFlat(value), value));
        }
        Optional<Evidence.Event> event = Fingerprints.eventOf(value);
        if (event.isEmpty() || !isOurs(Data.field(value, "source"))) {
            foreign++;
            return Optional.empty();
        }
        if (!hasSeveralConnectors() && Data.field(Data.field(value, "source"), "name") instanceof String prefix) {
            connectors.add(prefix);
        }
        holdsSnapshot |=
                event.get().isSnapshot() && !"incremental".equals(Data.field(Data.field(value, "source"), "snapshot"));
        return Optional.of(sent(record, event.get(), Data.field(value, "after")));
    }

    private Evidence sent(ConsumerRecord<byte[], byte[]> record, Evidence.Event event, @Nullable Object row) {
        note(event, record.partition());
        long digest = event.leavesRow() ? fingerprints.row(row) : 0;
        return new Evidence.Sent(
                fingerprints.keyOf(record), event, digest, record.partition(), record.offset(), record.timestamp());
    }

    private void note(Evidence.Event event, int partition) {
        snapshotRows += event.isSnapshot() ? 1 : 0;
        if (!event.commit().equals(Lsn.ZERO)) {
            firstCommits.putIfAbsent(partition, event.commit());
            Position from = event.followsItsCommit()
                    ? new Position.Through(event.commit())
                    : new Position.Before(event.commit());
            earliest = from.compareTo(earliest) < 0 ? from : earliest;
        }
    }

    private boolean isOurs(@Nullable Object source) {
        return table.name().equals(Data.field(source, "table"))
                && table.schema().equals(Data.field(source, "schema"))
                && Data.field(source, "db") instanceof String database
                && database.equalsIgnoreCase(table.database());
    }

    /** As when two servers, each with a table of this name, fill one topic. */
    boolean hasSeveralConnectors() {
        return connectors.size() > 1;
    }
}
