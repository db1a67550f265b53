package dev.tidemark.standin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LockingTest extends Scratch {
    private final Client other = Client.of(db);

    LockingTest() {
        sql.run("CREATE TABLE t (id int PRIMARY KEY, v int)", "INSERT t VALUES (1, 0), (2, 0)");
    }

    @AfterEach
    void disconnect() {
        other.close();
    }

    @Test
    void aReaderWaitsForAnUncommittedRowButOnlyForThatRow() {
        other.run("BEGIN TRAN; UPDATE t SET v = 1 WHERE id = 2; SAVE TRAN s; DELETE t; ROLLBACK TRAN s");
        sql.run("SET LOCK_TIMEOUT 20");

        assertThat(sql.error("SELECT v FROM t")).isEqualTo(1222);
        assertThat(sql.error("INSERT t VALUES (2, 0)")).isEqualTo(1222);
        assertThat(sql.value("v FROM t WHERE id = 1")).isEqualTo("0");
        assertThat(sql.value("v FROM t WITH (NOLOCK) WHERE id = 2")).isEqualTo("1");
        assertThat(other.value("SUM(v) FROM t")).isEqualTo("1");
    }

    @Test
    void aWaitingReaderNeverSeesWhatIsRolledBack() {
        other.run("BEGIN TRAN; DELETE t WHERE id = 1; INSERT t VALUES (3, 0)");
        CompletableFuture<List<String>> read =
                CompletableFuture.supplyAsync(() -> sql.run("SELECT id FROM t ORDER BY id"));

        other.run("ROLLBACK");

        assertThat(read.join()).containsExactly("1", "2");
    }

    @Test
    void aLockOnTheWholeTableKeepsReadersAndWritersOut() {
        other.run("BEGIN TRAN; SELECT TOP (1) id FROM t WITH (TABLOCKX)");
        sql.run("SET LOCK_TIMEOUT 20");

        assertThat(List.of(sql.error("SELECT v FROM t"), sql.error("INSERT t VALUES (3, 0)")))
                .containsOnly(1222);
        other.run("COMMIT");
        assertThat(sql.error("INSERT t VALUES (3, 0)")).isZero();
    }

    @Test
    void aLockTimeoutEndsABatchOnlyUnderXactAbortWhichEndsWithItsDynamicSql() {
        other.run("BEGIN TRAN; SELECT TOP (1) id FROM t WITH (TABLOCKX)");
        sql.run("SET LOCK_TIMEOUT 20", "CREATE TABLE reached (step int)");
        String read = "EXEC sp_executesql N''SELECT v FROM t''";

        assertThat(sql.error("EXEC sp_executesql N'SET XACT_ABORT ON; " + read + "; INSERT reached VALUES (1)'"))
                .isEqualTo(1222);
        assertThat(sql.error("EXEC sp_executesql N'" + read + "; INSERT reached VALUES (2)'"))
                .isEqualTo(1222);

        assertThat(sql.run("SELECT step FROM reached")).containsExactly("2");
    }

    @Test
    void aSnapshotStaysAsItWasFirstRead() {
        sql.run("ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON");
        other.run("SET TRANSACTION ISOLATION LEVEL SNAPSHOT; BEGIN TRAN; SELECT v FROM t");

        sql.run("UPDATE t SET v = 1");

        assertThat(other.value("SUM(v) FROM t")).isEqualTo("0");
        assertThat(other.error("UPDATE t SET v = 2")).isEqualTo(3960);
    }

    @Test
    void concurrentUpdatesLoseNothingAndAreCapturedInOrder() {
        db.enableCdc("t");
        String increments =
                "DECLARE @i int = 0; WHILE @i < 300 BEGIN UPDATE t SET v += 1 WHERE id = 1; SET @i += 1 END";

        CompletableFuture<List<String>> concurrent = CompletableFuture.supplyAsync(() -> other.run(increments));
        sql.run(increments);
        concurrent.join();

        assertThat(changes(1200, "v"))
                .isEqualTo(IntStream.rangeClosed(1, 1200)
                        .mapToObj(row -> String.valueOf(row / 2))
                        .toList());
    }

    @Test
    void enablingCaptureWaitsForOpenWriters() {
        other.run("BEGIN TRAN; INSERT t VALUES (3, 0)");
        CompletableFuture<?> enabled = CompletableFuture.runAsync(() -> db.enableCdc("t"));

        other.run("INSERT t VALUES (4, 0); COMMIT");
        enabled.join();
        other.run("INSERT t VALUES (5, 0)");

        assertThat(changes(1, "id")).containsExactly("5");
    }

    @Test
    void aDeadlockHasAVictim() {
        sql.run("BEGIN TRAN; UPDATE t SET v = 1 WHERE id = 1");
        other.run("BEGIN TRAN; UPDATE t SET v = 2 WHERE id = 2");

        CompletableFuture<Integer> one =
                CompletableFuture.supplyAsync(() -> other.error("UPDATE t SET v = 2 WHERE id = 1; COMMIT"));
        int two = sql.error("UPDATE t SET v = 1 WHERE id = 2; COMMIT");

        assertThat(List.of(one.join(), two)).containsExactlyInAnyOrder(0, 1205);
    }
}
