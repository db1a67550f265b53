package dev.tidemark.size;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cluster.Cluster;
import dev.tidemark.cluster.LocalBroker;
import dev.tidemark.cluster.RunningConnector;
import dev.tidemark.cluster.WorkerSpec;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;

/** Where the worker holds on to records, the reads must wait, and must go on afterwards. */
final class Backpressure {
    /** Narrow rows are the hard case: the producer's buffer takes so many that their objects exceed the heap. */
    private static final int ROWS = 600_000;

    private Backpressure() {}

    static String stalledBroker() {
        if (!(Cluster.shared().broker() instanceof LocalBroker broker)) {
            throw new IllegalStateException("A broker in a container cannot be suspended. Run this without Docker.");
        }
        // Otherwise the worker would miss its group, and stop the task.
        WorkerSpec patient = SmallWorker.spec()
                .with("session.timeout.ms", "120000", "request.timeout.ms", "120000")
                .with("rebalance.timeout.ms", "180000", "worker.sync.timeout.ms", "120000");
        try (SmallWorker small = new SmallWorker(patient)) {
            Table table = small.createPadded("narrow", 1);
            small.insertPadded(table, 1, 1);
            small.startConnector("producer.override.compression.type", "lz4");
            small.readInOrder(table, 1);
            restartOnceSettled(small.pipeline().connector());
            small.insertPadded(table, 2, 2);
            small.readInOrder(table, 2);

            String warning;
            broker.process().suspend();
            try {
                small.insertPadded(table, 3, ROWS);
                warning = small.worker().awaitLogLine("Reading waits");
            } finally {
                broker.process().resume();
            }

            small.readInOrder(table, ROWS);
            return "reading stopped with %s records unacknowledged; all %,d arrived afterwards"
                    .formatted(warning.replaceFirst(".*none of (\\d+).*", "$1"), ROWS);
        }
    }

    static String longKafkaTransactions() {
        try (SmallWorker small = new SmallWorker(SmallWorker.spec().exactlyOnce())) {
            Table table = small.createPadded("narrow", 1);
            small.insertPadded(table, 1, ROWS);
            small.startConnector("transaction.boundary", "interval", "transaction.boundary.interval.ms", "3000");

            small.readInOrder(table, ROWS);
            return "%,d rows once each, in Kafka transactions of 3 s".formatted(ROWS);
        }
    }

    /** An exactly-once worker acknowledges no record of a transaction that is left empty. */
    static String everyRecordDropped() {
        try (SmallWorker small = new SmallWorker(SmallWorker.spec().exactlyOnce())) {
            Table table = small.createPadded("narrow", 1);
            small.insertPadded(table, 1, 20_000);
            small.database().execute("DELETE FROM narrow WHERE id = 1");
            small.startConnector(
                    "max.queue.size.in.bytes", "1000000",
                    "transforms", "drop",
                    "transforms.drop.type", "org.apache.kafka.connect.transforms.Filter",
                    "transforms.drop.predicate", "tombstone",
                    "transforms.drop.negate", "true",
                    "predicates", "tombstone",
                    "predicates.tombstone.type", "org.apache.kafka.connect.transforms.predicates.RecordIsTombstone",
                    "start.from", insertsCommit(small).toString());

            small.read(table, 1, record -> assertThat(record.value()).isNull());
            return "a record arrived after 20,001 that a transform had dropped";
        }
    }

    /** A task that has yet to read its table's note back would wait for the broker there, before it reads the backlog. */
    private static void restartOnceSettled(RunningConnector connector) {
        connector.await(
                "the table's note is settled",
                () -> connector.offsets().findValuesAsText("settled").contains("true"));
        connector.stop();
        connector.resume();
    }

    private static Lsn insertsCommit(SmallWorker small) {
        small.database().awaitCapture("dbo_narrow", 1);
        return Lsn.of(small.database()
                .value(byte[].class, "SELECT TOP (1) __$start_lsn FROM cdc.dbo_narrow_CT ORDER BY __$start_lsn"));
    }
}
