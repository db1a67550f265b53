package dev.tidemark.cli.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.avro.FakeRegistry;
import dev.tidemark.cli.CommandScenario;
import dev.tidemark.cli.RigWorker;
import dev.tidemark.cli.verify.VerifyInMemory;
import dev.tidemark.cluster.Run;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.model.TransactionMark;
import dev.tidemark.records.Markers;
import dev.tidemark.testing.ConnectorRig;
import dev.tidemark.testing.LogCapture;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;

/** What {@code status} and {@code doctor} say of a connector that looks well and is not, and the other way round. */
class RedIsNotGreenTest extends CommandScenario {
    private static final String REGISTRY = "value.converter.schema.registry.url";

    @Test
    void aRunningConnectorWithNoTaskIsAProblem() {
        start();
        for (List<Map<String, String>> tasks :
                List.of(List.<Map<String, String>>of(), List.of(Map.of("state", "UNASSIGNED")))) {
            worker.reportTasks(tasks);
            assertThat(worker.run("status").expect(1).out())
                    .startsWith("The connector is RUNNING, but")
                    .contains("/restart", orders + "  no_task");
        }
        worker.run("doctor").expect(1);
    }

    @Test
    void aFailureIsShownWithItsCauses() {
        start();
        Exception failure = new ConnectException(
                "Tolerance exceeded in error handler",
                new DataException("Subject x is incompatible.\nRelax it.", new IOException("HTTP 409")));
        worker.reportTasks(List.of(Map.of("state", "FAILED", "trace", Utils.stackTrace(failure))));

        assertThat(worker.run("status").expect(1).out().lines().limit(5))
                .containsExactly(
                        "Connect reports a failure: Tolerance exceeded in error handler",
                        "Cause: DataException: Subject x is incompatible.",
                        "Relax it.",
                        "Cause: IOException: HTTP 409",
                        "Next: remove the cause, and restart it: curl -X POST '" + worker.url()
                                + "/connectors/shop/restart?includeTasks=true'");
        assertThat(VerifyInMemory.run(worker).expect(1).err()).startsWith("The connector has failed");
    }

    @Test
    void aRegistryThatIsDownExplainsATableThatDoesNotStart() {
        try (FakeRegistry registry = new FakeRegistry()) {
            start(REGISTRY, registry.url());
            assertThat(worker.run("doctor").expect(0).out())
                    .contains("ok       Schema registry", "ok       The running connector");

            registry.intercept(request -> FakeRegistry.Response.of(503, "{}"));
            worker.run("status").expect(0);
            assertThat(worker.run("doctor").expect(1).out())
                    .startsWith("ERROR    Schema registry")
                    .contains("HTTP 503");

            worker.rig().alterOffset(orders, null);
            assertThat(worker.run("status").expect(1).out())
                    .startsWith("Cannot use the schema registry")
                    .containsSubsequence(REGISTRY, orders + "  starting", "first offset");

            registry.intercept(request -> FakeRegistry.Response.of(401, "{}"));
            assertThat(worker.run("doctor").expect(1).out()).contains("refuses the converter's credentials");
            registry.intercept(request -> FakeRegistry.Response.of(200, "<html>"));
            assertThat(worker.run("doctor").expect(1).out()).contains("names no schema registry");
        }
    }

    @Test
    void anOlderInstanceIsSafeToDropOnlyOnceTheStoredOffsetHasLeftIt() {
        start();
        deliver(insert(1));
        worker.halt("RUNNING");
        commit(
                "ALTER TABLE Orders ADD note int",
                "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'Orders', @role_name = NULL, @capture_instance = N'v2'");
        assertThat(worker.run("status").out()).contains("streaming").doesNotContain("safe to drop");

        worker.rig().restart();
        deliver("INSERT INTO Orders VALUES (2, N'x', 1)");

        for (String command : List.of("status", "doctor")) {
            assertThat(worker.run(command).expect(0).out())
                    .contains("Capture instance dbo_Orders of " + orders + " is safe to drop", "sp_cdc_disable_table");
        }
    }

    @Test
    void aRenamedTableIsShownOnceAndKeepsItsColumnsHidden() {
        start("column.exclude.list", "dbo.Orders.item");
        deliver(insert(1));
        worker.halt("RUNNING");
        Table sales = new Table(db.name(), "dbo", "Sales");
        commit(insert(2), "EXEC sp_rename 'dbo.Orders', 'Sales'");
        assertThat(states(0))
                .containsOnly(
                        Map.entry(sales, "starting"), Map.entry(orders, "streaming"), Map.entry(ticks, "streaming"));

        worker.rig().restart();
        awaitPassed(sales, commit("INSERT INTO Sales VALUES (3, N'secret')"));

        assertThat(states(0)).containsOnly(Map.entry(sales, "streaming"), Map.entry(ticks, "streaming"));
        assertThat(worker.run("tail", "Sales").expect(0).out()).contains("id=3").doesNotContain("secret");
        worker.run("resnapshot", "--dry-run", "Sales").expect(0);
    }

    @Test
    void aLateTableThatCleanupHasOvertakenIsInAGapAndCanBeRepaired() {
        start("snapshot.mode", "no_data");
        deliver();
        worker.halt("RUNNING");
        Table late = db.createCaptured("Late", "id int PRIMARY KEY");
        commit("INSERT INTO Late VALUES (1)");
        assertThat(states(0)).containsEntry(late, "starting");

        db.cleanUp("dbo_Late", commit());
        assertThat(states(1)).containsEntry(late, "gap");

        worker.run("resnapshot", "Late").expect(0);
        worker.rig()
                .await(
                        "its row",
                        () -> worker.rig().records().stream()
                                .anyMatch(record -> record.topic().endsWith("Late")));
    }

    @Test
    void aTableThatIsLeftOutIsBlocked() {
        db.createCaptured("a_b", "id int PRIMARY KEY");
        start("compatibility", "debezium");
        Table clashing = db.createCaptured("[a.b]", "id int PRIMARY KEY");
        commit();

        assertThat(worker.run("status").expect(1).out())
                .startsWith("Blocked: " + clashing)
                .contains("table.exclude.list");
    }

    @Test
    void anAbsentDatabaseHoldsUpNoCommand() {
        start();
        deliver(insert(1));
        String names = "--set=database.names=gone_for_good," + db.name();
        String pinned = db.name() + ".dbo.Orders";

        assertThat(worker.run("status", names).expect(1).out())
                .startsWith("Unavailable: database gone_for_good.")
                .contains(orders + "  streaming");
        worker.run("status", names, pinned).expect(0);
        assertThat(worker.run("tail", names, "Orders").expect(0).out()).contains("id=1");
        assertThat(worker.run("resnapshot", names, "--dry-run", "Orders")
                        .expect(3)
                        .out())
                .contains("It gets a new snapshot");
        worker.run("rewind", names, "--dry-run", "--to", "earliest", pinned).expect(0);
        assertThat(worker.run("doctor", names, "--topics").expect(3).out()).contains(".dbo.Orders");
        Run verify = VerifyInMemory.run(worker, names).expect(3);
        assertThat(verify.out()).contains("Orders: ok");
        assertThat(verify.err())
                .startsWith("Unavailable: database gone_for_good.")
                .contains("Verifying 2 tables");
        assertThat(worker.run("tail", names, "Elsewhere").expect(3).err()).startsWith("Unavailable");
    }

    @Test
    void theTablesOfAnAbsentDatabaseAreUnavailable() {
        Table away = new Table("gone_for_good", "dbo", "Orders");
        start();
        deliver();
        worker.rig().plantOffset(ConnectorRig.partition(away), worker.rig().offset(orders));

        assertThat(states(1, "--set=database.names=gone_for_good," + db.name()))
                .containsOnly(
                        Map.entry(away, "unavailable"), Map.entry(orders, "streaming"), Map.entry(ticks, "streaming"));
        assertThat(states(3, "--set=database.names=gone_for_good")).containsOnly(Map.entry(away, "unavailable"));
    }

    @Test
    void aRouterThatMergesTenantsIsWarnedOf() {
        try (TestDatabase other = TestDatabase.create();
                LogCapture log = LogCapture.start()) {
            other.createCaptured("Orders", "id int PRIMARY KEY");
            start(
                    "database.names",
                    db.name() + "," + other.name(),
                    "transforms",
                    "merge",
                    "transforms.merge.type",
                    "org.apache.kafka.connect.transforms.RegexRouter",
                    "transforms.merge.regex",
                    ".*\\.dbo\\.(.*)",
                    "transforms.merge.replacement",
                    "$1");

            log.awaitLine(other.name(), "RegexRouter", "topic.name.format");
            assertThat(worker.run("doctor").out())
                    .containsSubsequence("WARNING  Topic names", "topic.name.format", "ok       Settings");
            worker.rig().stop();
        }
    }

    private Map<Table, String> states(int exit, Object... options) {
        return worker.run(
                        "status",
                        Stream.concat(Stream.of("--json"), Stream.of(options)).toArray())
                .expect(exit)
                .json()
                .get("tables")
                .valueStream()
                .collect(Collectors.toMap(
                        table -> Table.parse(table.get("table").asText()),
                        table -> table.get("state").asText()));
    }

    @Test
    void underAPatternADroppedDatabaseIsLetGo() {
        Map<String, String> settings = new HashMap<>(settings("database.names.pattern", db.name() + "|gone_for_good"));
        settings.remove("database.names");
        worker = new RigWorker(settings, orders, ticks);
        deliver();
        worker.rig()
                .plantOffset(
                        ConnectorRig.partition(new Table("gone_for_good", "dbo", "Orders")),
                        worker.rig().offset(orders));

        assertThat(states(0)).containsOnlyKeys(orders, ticks);
    }

    @Test
    void aTableWhoseNextRecordIsTooLargeIsBlocked() {
        Table docs = db.createCaptured("Docs", "id int PRIMARY KEY, body varbinary(max)");
        start("on.table.error", "park", "max.record.bytes", "50000");
        worker.rig().awaitStarted(docs);
        db.update("INSERT INTO Docs VALUES (1, ?)", (Object) new byte[60_000]);
        deliver();

        assertThat(worker.run("status").expect(1).out())
                .startsWith("Blocked: " + docs)
                .contains("too large");
    }

    @Test
    void anOlderInstanceIsNotSafeToDropWhileAnEndMayBeCountedFromIt() {
        start("provide.transaction.metadata", "true");
        deliver(insert(1));
        commit(
                "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'Orders', @role_name = NULL, @capture_instance = N'v2'");
        deliver(insert(2));
        worker.rig().await("the advice", () -> worker.run("status").out().contains("safe to drop"));

        worker.halt("RUNNING");
        worker.rig()
                .plantOffset(Markers.partition(orders.database()), Markers.write(new TransactionMark(Lsn.ZERO, true)));
        assertThat(worker.run("status").out()).contains("streaming").doesNotContain("safe to drop");
    }

    @Test
    void databasesThatRefuseTheLoginHoldUpNoCommand() {
        assumeTrue(db.server().isStandIn(), "A real server may not allow contained users");
        start();
        deliver(insert(1));
        db.execute("CREATE USER inside WITH PASSWORD = 'Ins1de-only!'", "ALTER ROLE db_owner ADD MEMBER inside");
        String user = "--set=database.user=inside";
        String password = "--set=database.password=Ins1de-only!";
        String names = "--set=database.names=a,b,c,d,e," + db.name();

        assertThat(worker.run("status", user, password, names).expect(1).out())
                .startsWith("Unavailable: databases a, b, c, d, e.")
                .contains(orders + "  streaming");
        assertThat(worker.run("doctor", user, password, names, "--topics")
                        .expect(3)
                        .out())
                .contains(".dbo.Orders");
        assertThat(worker.run("doctor", user, password, names).expect(3).out())
                .contains("Cannot log in to database", "[a]", "[e]", "18456");
    }
}
