package dev.tidemark.operations;

import static dev.tidemark.records.Rows.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Writers change a table while the connector snapshots it, crashes, and is asked to snapshot it again. The seed fixes what
 * each of them does, and the scheduler how they interleave. {@code -Dtidemark.seeds=N} runs more seeds.
 */
class ConvergenceTest extends Scene {
    private static final int WRITERS = 3;
    private static final int IDS = 200;
    private static final int UPSETS = 6;
    private static final Set<Integer> CLASHES = Set.of(1205, 2627);

    private final AtomicBoolean writing = new AtomicBoolean(true);
    /** One for each transaction, so that the writers cannot leave the connector ever further behind. */
    private final Semaphore turns = new Semaphore(0);

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("tidemark.seeds", 2));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theReplayedTopicEndsEqualToTheTable(long seed) throws InterruptedException, ExecutionException {
        Random random = new Random(seed);
        Table stock = existing("stock", IDS);
        start(pace(random));
        ExecutorService pool = Executors.newFixedThreadPool(WRITERS);
        try {
            List<Future<Void>> writers = random.longs(WRITERS)
                    .mapToObj(own -> pool.submit(() -> write(new Random(own))))
                    .toList();
            for (int i = 0; i < UPSETS; i++) {
                upset(stock, random);
            }
            stopWriting();
            for (Future<Void> writer : writers) {
                writer.get();
            }
        } finally {
            stopWriting();
            pool.shutdown();
        }
        awaitSnapshot(stock);
        insert("stock", -1, -1);
        rig.await("the last change", () -> sent(stock).contains("c -1"));
        rig.stop();

        assertThat(Records.replay(rig.records())).isEqualTo(rows(stock));
        assertThat(sent(stock)).map(summary -> summary.charAt(0)).contains('r', 'c', 'u', 'd');
    }

    private void upset(Table stock, Random random) {
        writeUntilSent(1 + random.nextInt(40));
        turns.release(4 * WRITERS);
        switch (random.nextInt(3)) {
            case 0 -> {
                int kept = rig.records().size();
                writeUntilSent(1 + random.nextInt(20));
                rig.crashAfter(kept);
            }
            case 1 -> {
                rig.holdOffsets();
                writeUntilSent(1 + random.nextInt(40));
                rig.crash();
            }
            default -> requestSnapshot(stock);
        }
        rig.restart(pace(random));
    }

    private void writeUntilSent(int more) {
        int total = rig.records().size() + more;
        rig.await(total + " records", () -> {
            if (turns.availablePermits() == 0) {
                turns.release(WRITERS);
            }
            return rig.records().size() >= total;
        });
    }

    private void stopWriting() {
        writing.set(false);
        turns.release(WRITERS);
    }

    private Void write(Random random) throws SQLException, InterruptedException {
        try (Connection connection = db.server().connect(db.name());
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (turns.acquire(); writing.get(); turns.acquire()) {
                try {
                    for (int left = 1 + random.nextInt(3); left > 0; left--) {
                        statement.executeUpdate(change(random));
                    }
                    if (random.nextInt(8) == 0) {
                        connection.rollback();
                    } else {
                        connection.commit();
                    }
                } catch (SQLException e) {
                    if (!CLASHES.contains(e.getErrorCode())) {
                        throw e;
                    }
                    connection.rollback();
                }
            }
        }
        return null;
    }

    /** A key that moves crosses the snapshot's own place in either direction. */
    private static String change(Random random) {
        int id = 1 + random.nextInt(IDS);
        int qty = random.nextInt(1_000_000);
        return switch (random.nextInt(5)) {
            case 0 -> "DELETE FROM stock WHERE id = " + id;
            case 1 ->
                "INSERT INTO stock SELECT %d, %d WHERE NOT EXISTS (SELECT 1 FROM stock WHERE id = %1$d)"
                        .formatted(id, qty);
            case 2 -> "UPDATE stock SET id = %d WHERE id = %d".formatted(1 + random.nextInt(2 * IDS), id);
            case 3 -> "UPDATE stock SET qty = %d WHERE id BETWEEN %d AND %d".formatted(qty, id, id + 2);
            default -> "UPDATE stock SET qty = %d WHERE id = %d".formatted(qty, id);
        };
    }

    private static String[] pace(Random random) {
        return new String[] {
            "snapshot.fetch.size",
            size(random),
            "max.batch.size",
            size(random),
            "snapshot.max.threads",
            Integer.toString(1 + random.nextInt(4))
        };
    }

    private static String size(Random random) {
        return Integer.toString(2 + random.nextInt(12));
    }
}
