package dev.tidemark.size;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cluster.Cluster;
import dev.tidemark.cluster.InstalledCommand;
import dev.tidemark.cluster.Run;
import dev.tidemark.cluster.RunningConnector;
import dev.tidemark.cluster.TopicReader;
import dev.tidemark.cluster.WorkerSpec;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.testing.TestDatabase;
import java.time.Duration;
import java.util.BitSet;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** A gap that holds the delete of every row but one, mended by the installed command on a worker at Connect's defaults. */
final class LostDeletes {
    private static final int ROWS_A_TRANSACTION = 50_000;

    private LostDeletes() {}

    static String repaired(int deletes) {
        try (SmallWorker small = new SmallWorker(WorkerSpec.defaults().heap("256m"))) {
            TestDatabase database = small.database();
            Table table = small.createPadded("Big", 10);
            int rows = deletes + 1;
            for (int first = 1; first <= rows; first += ROWS_A_TRANSACTION) {
                small.insertPadded(table, first, Math.min(rows, first + ROWS_A_TRANSACTION - 1));
            }
            database.awaitCapture("dbo_Big", rows);
            small.startConnector();
            small.readInOrder(table, rows);
            RunningConnector connector = small.pipeline().connector();
            connector.stop();
            loseDeletes(database, deletes);
            connector.resume();
            assertThat(connector.awaitFailure()).contains("tidemark repair");

            long began = System.nanoTime();
            Run repair = InstalledCommand.unpackInto(
                            Cluster.shared().directory().resolve(database.name()))
                    .runWith(
                            "",
                            "repair",
                            "--connect",
                            small.worker().url(),
                            "--connector",
                            connector.name(),
                            "--bootstrap-server",
                            Cluster.shared().broker().bootstrapServers());
            long seconds = Duration.ofNanos(System.nanoTime() - began).toSeconds();

            assertThat(repair.expect(0).out())
                    .contains(
                            String.format(Locale.ROOT, "0 rows to send, %,d keys to delete", deletes),
                            "1 equal, 0 differing, 0 in flight");
            return String.format(
                    Locale.ROOT,
                    "%,d lost deletes repaired and verified in %d s; %,d were sent twice",
                    deletes,
                    seconds,
                    countTombstones(small, table, deletes) - deletes);
        }
    }

    private static void loseDeletes(TestDatabase database, int deletes) {
        for (int last = 0; last < deletes; ) {
            last = Math.min(deletes, last + ROWS_A_TRANSACTION);
            database.execute("DELETE FROM Big WHERE id <= " + last);
        }
        database.execute("UPDATE Big SET pad = 'y'");
        database.awaitCapture("dbo_Big", 2 * deletes + 3);
        database.cleanUp(
                "dbo_Big",
                Lsn.of(database.value(
                        byte[].class, "SELECT TOP (1) __$start_lsn FROM cdc.dbo_Big_CT ORDER BY __$start_lsn DESC")));
    }

    /** Reads the topic itself, so that the result does not rest on {@code verify}. */
    private static long countTombstones(SmallWorker small, Table table, int deletes) {
        BitSet gone = new BitSet();
        AtomicLong tombstones = new AtomicLong();
        try (TopicReader topic = Cluster.shared().read(small.pipeline().topic(table))) {
            small.pipeline().connector().await("a tombstone for each key", () -> {
                topic.readNew(record -> {
                    if (record.value() == null) {
                        gone.set((Integer)
                                Cluster.shared().registry().decode(record.key()).get(0));
                        tombstones.incrementAndGet();
                    }
                });
                return gone.nextClearBit(1) > deletes;
            });
        }
        assertThat(gone.cardinality()).as("deleted keys").isEqualTo(deletes);
        return tombstones.get();
    }
}
