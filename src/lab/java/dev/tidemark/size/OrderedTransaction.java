package dev.tidemark.size;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cluster.Cluster;
import dev.tidemark.cluster.TopicReader;
import dev.tidemark.model.Table;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;

/** One transaction over three tables, far larger than the heap and than a Kafka transaction, with a SIGKILL inside it. */
final class OrderedTransaction {
    private OrderedTransaction() {}

    static String killedAndCounted(int rows) {
        try (SmallWorker small =
                new SmallWorker(SmallWorker.spec().exactlyOnce().jvmFlags("-XX:TieredStopAtLevel=4"))) {
            // Against the order of their names, in which the tables would otherwise be read.
            List<Table> tables = Stream.of("c", "b", "a")
                    .map(name -> small.createPadded(name, 200))
                    .toList();
            int[] sizes = {rows / 5, 2 * rows / 5, 2 * rows / 5};
            small.database()
                    .transaction(IntStream.range(0, 3)
                            .mapToObj(at -> "INSERT INTO %s SELECT value, 'x' FROM GENERATE_SERIES(1, %d)"
                                    .formatted(tables.get(at).inDatabase(), sizes[at]))
                            .toArray(String[]::new));
            // Connectors with one prefix share the markers' topic.
            String prefix = small.database().name();
            small.startConnector(
                    "topic.prefix",
                    prefix,
                    "exactly.once.support",
                    "required",
                    "transaction.boundary",
                    "connector",
                    "provide.transaction.metadata",
                    "true");

            AtomicLong place = new AtomicLong();
            AtomicLong lastSentAt = new AtomicLong();
            long killedAt = 0;
            for (int at = 0; at < tables.size(); at++) {
                small.read(tables.get(at), sizes[at], SmallWorker.inOrder().andThen(record -> {
                    GenericRecord block = (GenericRecord)
                            Cluster.shared().registry().decode(record.value()).get("transaction");
                    if (!block.get("total_order").equals(place.incrementAndGet())) {
                        throw new AssertionError("Record " + place + " is numbered " + block);
                    }
                    lastSentAt.set(record.timestamp());
                }));
                if (at == 0) {
                    small.worker().kill();
                    killedAt = System.currentTimeMillis();
                    small.worker().start();
                }
            }
            assertThat(lastSentAt)
                    .as("the last record's time, against the kill's")
                    .hasValueGreaterThan(killedAt);
            try (TopicReader markers = Cluster.shared().read(prefix + ".transaction")) {
                assertThat(markers.await(2, small.pipeline().connector()))
                        .map(record -> Cluster.shared()
                                .registry()
                                .decode(record.value())
                                .get("event_count"))
                        .containsExactly(null, (long) rows);
            }
            return "%,d rows over three tables, once each and numbered in the log's order, with one BEGIN and one END"
                    .formatted(rows);
        }
    }
}
