package dev.tidemark.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.RigWorker;
import dev.tidemark.cli.connector.BackfillSettings;
import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cli.repair.RepairCommand;
import dev.tidemark.cluster.Io;
import dev.tidemark.cluster.Run;
import dev.tidemark.debezium.Peer;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import dev.tidemark.transforms.Outbox;
import dev.tidemark.transforms.Unwrap;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class RepairTest extends VerifyScenario {
    private int batchBytes = 500_000;

    private Run repair(Object... more) {
        RepairCommand command = new RepairCommand(
                (name, kafka) -> new MemoryTopic(
                        name,
                        () -> tampering.apply(worker.rig().records().stream()).toList(),
                        schemas,
                        compacted,
                        trimmed),
                1000,
                batchBytes);
        return Run.of(
                new CommandLine(command),
                Stream.concat(
                                Stream.of("--connect", worker.url(), "--connector", "shop", "--wait", "0s"),
                                Stream.of(more))
                        .map(String::valueOf)
                        .toList());
    }

    /** 2 is deleted, 3 updated and 5 inserted in the gap, and the server still holds the insert of 6. */
    private void failInAGap() {
        start();
        deliver(insert(1), insert(2), insert(3));
        loseInAGap("DELETE FROM Orders WHERE id = 2", "UPDATE Orders SET item = N'new' WHERE id = 3", insert(5));
        commit(insert(6));
        worker.halt("RUNNING");
        worker.rig().restart();
        assertThat(Utils.stackTrace(worker.rig().awaitFailure()))
                .containsSubsequence("tidemark repair --connect", "curl");
    }

    @ParameterizedTest
    @CsvSource({"table, fail", "table, park", "database, fail"})
    void aGapUnderAFormerNameIsPassedSoThatTheNewOneStarts(String order, String onError) {
        start("commit.order", order, "on.table.error", onError);
        deliver(insert(1));
        loseInAGap(insert(2));
        commit(insert(3), "EXEC sp_rename 'dbo.Orders', 'Sales'");
        worker.halt("RUNNING");
        worker.rig().restart();
        if (onError.equals("fail")) {
            worker.rig().awaitFailure();
        }
        assertThat(worker.run("status").expect(1).out()).contains("In a gap: " + orders, "run tidemark repair");

        assertThat(repair("--dry-run").out()).contains(orders + " has been renamed, and is in a gap");
        assertThat(worker.writes()).isEmpty();
        assertThat(repair().expect(3).out()).contains("Run repair again");

        awaitPassed(db.table("Sales"), commit());
        assertThat(sent()).containsExactly("c1", "c3");
        assertThat(repair("Sales").expect(0).out()).contains("3 rows to send");
    }

    @Test
    void inCommitOrderItDoesNotWaitForADatabaseThatAMissingTableHoldsUp() {
        Table gone = db.createCaptured("Gone", "id int PRIMARY KEY");
        start("commit.order", "database");
        deliver(insert(1));
        worker.rig().awaitStarted(gone);
        worker.halt("STOPPED");
        commit("DROP TABLE Gone", insert(2));

        Run run = repair("Orders");

        assertThat(run.exit()).isNotZero();
        assertThat(run.err()).contains("tables wait for " + gone);
    }

    @Test
    void keepsWhatIsLeftAndSendsWhatWasLost() {
        failInAGap();
        Map<String, String> before = worker.settings();

        assertThat(repair("--dry-run").expect(0).out())
                .contains(orders + " is in a gap", "3 rows to send, 1 key to delete");
        assertThat(worker.writes()).isEmpty();

        assertThat(repair().expect(0).out())
                .contains("2 rows to send, 1 key to delete", "Orders: ok", "4 equal, 0 differing");
        assertThat(sent()).containsExactly("c1", "c2", "c3", "c6", "d2", "-2", "r3", "r5");
        assertThat(worker.settings()).isEqualTo(before);

        worker.writes().clear();
        assertThat(repair().expect(0).out()).contains("0 rows to send, 0 keys to delete");
        assertThat(worker.writes()).isEmpty();
    }

    @Test
    void goesOnAfterARunThatWasKilled() {
        failInAGap();
        worker.run("rewind", "--to", "earliest", "--skip-ahead", "Orders").expect(0);
        worker.halt("STOPPED");
        new BackfillSettings(new ConnectApi(worker.url(), "shop"), "repair")
                .change(BackfillSettings.of("repair-old", List.of(orders), "keys", "[{\"id\": 2}]"), earlier -> true);

        assertThat(repair("Orders").expect(0).out()).contains("4 equal, 0 differing");
        assertThat(worker.settings().keySet()).noneMatch(setting -> setting.startsWith("backfill."));
    }

    @Test
    void manyDeletesGoInBatchesAndARowWrittenMeanwhileEndsRight() {
        start();
        deliver("INSERT INTO Orders (id) VALUES "
                + IntStream.rangeClosed(100, 999).mapToObj(id -> "(" + id + ")").collect(Collectors.joining(", ")));
        loseInAGap("DELETE FROM Orders");
        batchBytes = 5_000;
        worker.beforeReconfiguring(() -> deliver("IF NOT EXISTS (SELECT 1 FROM Orders) " + insert(999)));

        assertThat(repair("Orders").expect(0).out()).contains("900 keys to delete", "1 equal, 0 differing");
        assertThat(worker.writes()).filteredOn("PUT config"::equals).hasSizeGreaterThan(3);
        assertThat(sent())
                .filteredOn(label -> label.startsWith("d"))
                .hasSize(899)
                .doesNotHaveDuplicates()
                .doesNotContain("d999");
    }

    @Test
    void takesTheKeysOfASinkWhoseRecordsHaveExpired() {
        start();
        deliver(insert(1), insert(2));
        loseInAGap("DELETE FROM Orders WHERE id = 2");
        lose("c1", "c2");
        trimmed = true;
        Path bad = Io.write(folder.resolve("bad.jsonl"), "{\"id\": 1}\n{\"id\": \"two\"}\n");
        Path keys = Io.write(folder.resolve("keys.jsonl"), "\uFEFF{\"id\" : 1}\r\n\r\n{\"ID\": 2}\r\n");

        assertThat(repair("--keys-from", keys).expect(2).err()).contains("one table");
        assertThat(repair("--keys-from", bad, "Orders").expect(2).err())
                .contains("line 2", "[id]")
                .doesNotContain("two");
        assertThat(worker.writes()).isEmpty();

        assertThat(repair("--keys-from", keys, "Orders").expect(0).out())
                .contains("1 row to send, 1 key to delete", "Orders: partial");
        assertThat(sent()).containsExactly("c1", "c2", "d2", "-2", "r1");
    }

    @ParameterizedTest
    @CsvSource({"false, rewrite-with-tombstone", "false, tombstone", "true, tombstone", "true, rewrite"})
    void aFlattenedTopic(boolean byDebezium, String mode) {
        Transformation<SourceRecord> flat = byDebezium ? Peer.transform("ExtractNewRecordState") : new Unwrap<>();
        flat.configure(Map.of("delete.tombstone.handling.mode", mode));
        tampering = records -> records.map(flat::apply).filter(Objects::nonNull);
        failInAGap();

        assertThat(repair(
                                "--set",
                                "transforms=flat",
                                "--set",
                                "transforms.flat.type=" + flat.getClass().getName(),
                                "--set",
                                "transforms.flat.delete.tombstone.handling.mode=" + mode,
                                // A row that Debezium's transform made does not say whose it is.
                                "--sole-producer=" + byDebezium,
                                "Orders")
                        .expect(0)
                        .out())
                .contains("2 rows to send, 1 key to delete", "4 equal, 0 differing");
    }

    @Test
    void aRestoredDatabase() throws SQLException {
        start();
        deliver(insert(1));
        db.execute("BACKUP DATABASE " + Text.bracket(db.name()) + " TO DISK = N'" + db.name() + ".bak'");
        deliver(insert(2), "DELETE FROM Orders WHERE id = 1");
        worker.halt("STOPPED");
        try (Connection master = db.server().connect("master");
                Statement statement = master.createStatement()) {
            statement.execute("ALTER DATABASE " + db.name() + " SET SINGLE_USER WITH ROLLBACK IMMEDIATE");
            statement.execute("RESTORE DATABASE " + db.name() + " FROM DISK = '" + db.name() + ".bak' WITH REPLACE");
            statement.execute("ALTER DATABASE " + db.name() + " SET MULTI_USER");
        }

        assertThat(repair().expect(3).out())
                .contains(
                        orders + " is in a gap",
                        ticks + " is in a gap",
                        "the table has no key",
                        "1 equal, 0 differing, 0 in flight");
        assertThat(sent()).containsExactly("c1", "c2", "d1", "-1", "c1", "d2", "-2");
    }

    @ParameterizedTest
    @CsvSource({"lossless, precise, bytes", "nanoseconds, string, hex", "isostring, double, base64-url-safe"})
    void keysOfEveryTypeInEveryMode(String time, String decimal, String binary) {
        Table wide = db.createCaptured(
                "Wide",
                "a bit, b bigint, c decimal(9, 2), d real, e nvarchar(30), f uniqueidentifier, g varbinary(4), h date, i time(7),"
                        + " j datetime, k datetime2(6), l datetimeoffset(3), m char(3), PRIMARY KEY (a, b, c, d, e, f, g, h, i, j, k, l, m)");
        String row =
                "INSERT INTO Wide VALUES (1, %d, -12.5, 0.1, N'${env:HOME} \"é\\', NEWID(), 0xFBFF00, '1969-07-20', '01:02:03.1234567',"
                        + " '1960-01-01T00:00:00.997', '2024-03-10T02:30:00.123456', '2024-03-10T02:30:00.120-07:00', 'x')";
        worker = new RigWorker(
                settings("time.precision.mode", time, "decimal.handling.mode", decimal, "binary.handling.mode", binary),
                orders,
                wide);
        awaitPassed(wide, commit(row.formatted(1)));
        worker.halt("STOPPED");
        db.cleanUp("dbo_Wide", commit("DELETE FROM Wide", row.formatted(Long.MAX_VALUE)));
        worker.beforeReconfiguring(
                () -> assertThat(worker.settings().values()).noneMatch(value -> value.contains("${")));

        assertThat(repair("Wide").expect(0).out()).contains("1 row to send, 1 key to delete", "1 equal, 0 differing");
    }

    @Test
    void aKeyThatRecordsRoundGetsASnapshotAndNoDelete() {
        Table times = db.createCaptured("Times", "at datetime2(7) PRIMARY KEY");
        worker = new RigWorker(settings("time.precision.mode", "connect"), orders, times);
        worker.halt("STOPPED");
        db.cleanUp("dbo_Times", commit("INSERT INTO Times VALUES ('2024-03-10T02:30:00.1234567')"));

        assertThat(repair("Times").expect(3).out()).contains("not repaired", "key column [at]", "gets a new snapshot");
        assertThat(worker.rig().awaitRecords(2))
                .filteredOn(record -> record.topic().endsWith("Times"))
                .singleElement()
                .matches(record -> ((Struct) record.value()).get("op").equals("r"));
    }

    @Test
    void sparesAFlatKeyThatMayBeAnotherProducers() {
        Unwrap<SourceRecord> unwrap = new Unwrap<>();
        unwrap.configure(Map.of());
        // Key 7 is in the topic as a bare row, without our transform's marks.
        tampering = records -> records.map(record -> label(record).equals("c7")
                        ? withValue(record, ((Struct) record.value()).getStruct("after"))
                        : unwrap.apply(record))
                .filter(Objects::nonNull);
        start();
        deliver(insert(2), insert(7));
        loseInAGap("DELETE FROM Orders");
        String type = "transforms.flat.type=" + Unwrap.class.getName();

        assertThat(repair("--set", "transforms=flat", "--set", type, "Orders").out())
                .contains("1 key to delete", "Not deleted: 1 key", "--sole-producer");
        assertThat(sent()).containsExactly("c2", "c7", "d2", "-2");

        repair("--set", "transforms=flat", "--set", type, "--sole-producer", "Orders")
                .expect(0);
        assertThat(sent()).endsWith("d7", "-7");
    }

    @Test
    void sparesTheKeysOfATopicThatTwoConnectorsFill() {
        start();
        deliver(insert(1), insert(2));
        loseInAGap("DELETE FROM Orders WHERE id = 2");
        worker.rig().records().stream()
                .filter(record -> label(record).equals("c2"))
                .forEach(record -> ((Struct) record.value()).getStruct("source").put("name", "west"));

        assertThat(repair("Orders").out()).contains("0 keys to delete", "Not deleted: 1 key");
        assertThat(sent()).containsExactly("c1", "c2");
    }

    @Test
    void anOutboxGoesPastItsGapAndPublishesNoRowAgain() {
        start("transforms", "events", "transforms.events.type", Outbox.class.getName());
        deliver(insert(1));
        loseInAGap(insert(2));
        commit(insert(3));

        assertThat(repair("Orders").expect(3).out())
                .contains("it is an outbox", "written in the gap are not published")
                .doesNotContain("new snapshot");
        deliver(insert(4));
        assertThat(sent()).containsExactly("c1", "c3", "c4");

        repair("--set", "transforms=", "Orders");
        assertThat(sent()).containsExactly("c1", "c3", "c4");
    }

    @Test
    void aKeylessTablesSnapshotEndsBeforeABatchRestartsItsTask() {
        start("snapshot.fetch.size", "1", "snapshot.max.rows.per.second", "10");
        deliver(insert(1), "INSERT INTO Ticks SELECT value FROM GENERATE_SERIES(1, 25)");
        loseInAGap("DELETE FROM Orders");
        db.cleanUp("dbo_Ticks", db.maxLsn());

        assertThat(repair().expect(3).out()).contains("1 key to delete");
        worker.rig().awaitOffset(ticks, offset -> !offset.containsKey("snapshot"));
        assertThat(worker.rig().records())
                .filteredOn(record -> label(record).equals("r"))
                .hasSize(db.value(Number.class, "SELECT COUNT(*) FROM Ticks").intValue());
    }

    /** At this rate the batch outlasts the first wait for a restart, and no progress is stored meanwhile. */
    @ParameterizedTest
    @CsvSource({"requested, true", "required, false"})
    void aTaskIsRestartedForItsOffsetsUnlessItDeliversExactlyOnce(String support, boolean restarted) {
        start("exactly.once.support", support, "snapshot.max.rows.per.second", "2");
        deliver("INSERT INTO Orders (id) SELECT value FROM GENERATE_SERIES(1, 14)");
        loseInAGap("DELETE FROM Orders");
        worker.beforeReconfiguring(() -> {
            worker.beforeReconfiguring(() -> {});
            worker.rig().holdOffsets();
        });

        CompletableFuture<Run> run = CompletableFuture.supplyAsync(() -> repair("Orders"));
        worker.rig()
                .await(
                        "a restart or the last delete",
                        () -> worker.writes().contains("POST restart")
                                || sent().stream()
                                                .filter(label -> label.startsWith("d"))
                                                .count()
                                        == 14);
        worker.rig().releaseOffsets();

        run.join().expect(0);
        assertThat(worker.writes().contains("POST restart")).isEqualTo(restarted);
    }

    @Test
    void aGapUnderTransactionMarkers() {
        start("provide.transaction.metadata", "true");
        deliver(insert(1), insert(2));
        loseInAGap("DELETE FROM Orders WHERE id = 2", insert(3));
        commit(insert(4));

        assertThat(repair().expect(0).out()).contains("3 equal, 0 differing");
        assertThat(sent()).containsExactly("c1", "c2", "c4", "d2", "-2", "r3");
    }

    @Test
    void aGapWithAnAddedColumnInIt() {
        start(
                "capture.instance.management",
                "automatic",
                "capture.instance.management.quiet.ms",
                "0",
                "table.discovery.interval.ms",
                "100");
        deliver(insert(1), insert(2));
        loseInAGap("DELETE FROM Orders WHERE id = 2", "ALTER TABLE Orders ADD age int NOT NULL DEFAULT 5");

        repair("Orders");
        worker.rig()
                .await(
                        "the default",
                        () -> worker.rig().records().stream()
                                .anyMatch(record -> label(record).equals("r1")
                                        && record.value().toString().contains("age=5")));
        deliver();
        assertThat(sent()).contains("d2");
        assertThat(verdict(verifyWhileLive("Orders").expect(0))).contains("keys_equal=1");
    }

    @Test
    void endsWhenATableParksMidway() {
        start("on.table.error", "park");
        deliver(insert(1), insert(2));
        loseInAGap("DELETE FROM Orders WHERE id = 2");
        worker.beforeReconfiguring(() -> {
            worker.beforeReconfiguring(() -> {});
            worker.halt("RUNNING");
            db.cleanUp("dbo_Orders", commit(insert(3)));
        });

        assertThat(repair("Orders").expect(3).err()).contains("In a new gap", "Orders", "run repair again");
        assertThat(worker.settings().keySet()).noneMatch(setting -> setting.startsWith("backfill."));
    }

    private static SourceRecord withValue(SourceRecord record, Struct value) {
        return record.newRecord(record.topic(), null, record.keySchema(), record.key(), value.schema(), value, null);
    }
}
