package dev.tidemark.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.standin.Failure;
import dev.tidemark.standin.Request;
import dev.tidemark.standin.RequestLog;
import dev.tidemark.standin.StandIn;
import dev.tidemark.standin.engine.Quirks;
import dev.tidemark.testing.ConnectorRig;
import dev.tidemark.testing.TestLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Busy tables share round trips, and nothing else: neither their memory's limit nor their errors. */
class ManyTablesTest extends Scenario {

    private static final Predicate<Request> OURS =
            request -> request.application().equals("Tidemark");
    private static final Predicate<Request> BATCH = OURS.and(Request.containing("sp_executesql"));
    /** For which tables changed, their pages, their marks and their masks. */
    private static final Predicate<Request> READS = OURS.and(Request.containing("[__$start_lsn]")
            .or(Request.containing("fn_cdc_get_min_lsn"))
            .or(Request.containing("WHERE m.object_id IN")));

    private static final Predicate<Request> COLUMNS = OURS.and(Request.containing("sp_cdc_get_captured_columns"));

    private final List<Table> tables = new ArrayList<>();
    private TestLogin login;

    @BeforeEach
    void createLogin() {
        useStandIn(StandIn.options());
        login = TestLogin.create(db.server());
        login.letInto(db, "GRANT SELECT ON SCHEMA::dbo TO %s", "GRANT SELECT ON SCHEMA::cdc TO %s");
    }

    /** The same backlog is read twice. The second time no batch gets through, so that each page is read alone. */
    @ParameterizedTest
    @CsvSource({
        "direct, table, 3, 82",
        "function, table, 4, 122",
        "direct, database, 3, 82",
        "function, database, 4, 122"
    })
    void fortyBusyTablesShareTheirRoundTrips(String mode, String order, int tripsTogether, int tripsAlone) {
        startAndStop(40, "data.query.mode", mode, "commit.order", order);
        insertIntoEach(1, 30);
        RequestLog sent = faults.record();
        rig.holdOffsets();

        rig.restart();
        assertEachTableHas(30, rig.awaitRecords(1200));
        long together = sent.count(READS);
        rig.crashAfter(0);
        rig.crash();
        sent.clear();
        faults.fail(BATCH, 1205, Integer.MAX_VALUE);
        rig.restart();
        assertEachTableHas(30, rig.awaitRecords(1200));
        long alone = sent.count(READS.and(BATCH.negate()));

        assertThat(together).isEqualTo(tripsTogether);
        assertThat(alone).isEqualTo(tripsAlone);
    }

    @Test
    void aStartCostsNoRoundTripForEachTable() {
        startAndStop(70);
        insertIntoEach(1, 1);
        RequestLog sent = faults.record();

        rig.restart();

        assertEachTableHas(1, rig.awaitRecords(70));
        assertThat(sent.requests())
                .filteredOn(COLUMNS.and(Request.containing("XACT_ABORT")))
                .map(batch -> batch.parameters().size())
                .containsExactly(64, 6);
        assertThat(sent.count(COLUMNS)).isEqualTo(2);
    }

    @Test
    void tablesWhoseColumnsCameInNoBatchAskAlone() {
        startAndStop(3);
        insertIntoEach(1, 1);
        Failure failure = faults.fail(COLUMNS.and(Request.containing("XACT_ABORT")), 1222, Integer.MAX_VALUE);

        rig.restart();

        assertEachTableHas(1, rig.awaitRecords(3));
        assertThat(failure.count()).isOne();
    }

    /** A quarter of the queue, which is a page's room, would not hold them. */
    @Test
    void aBatchHasTheWholeQueuesBytes() {
        startAndStop(4, "max.queue.size.in.bytes", "400000");
        insertIntoEach(1, 40);
        RequestLog sent = faults.record();

        rig.restart();

        assertEachTableHas(40, rig.awaitRecords(160));
        assertThat(sent.count(BATCH)).isOne();
    }

    @Test
    void aReconnectCostsNoRoundTripForEachTable() {
        startAndStop(40);
        insertIntoEach(1, 1);
        for (Table table : tables) {
            String commit = "FROM cdc.lsn_time_mapping WHERE start_lsn = (SELECT [__$start_lsn] FROM cdc.dbo_"
                    + table.name() + "_CT)";
            Map<String, Object> offset = new HashMap<>(rig.offset(table));
            offset.put(
                    "start_lsn",
                    Lsn.of(db.value(byte[].class, "SELECT start_lsn " + commit)).toString());
            offset.put("boundary", "through");
            offset.put(
                    "commit_time", db.value(String.class, "SELECT CONVERT(varchar(30), tran_end_time, 126) " + commit));
            rig.plantOffset(ConnectorRig.partition(table), offset);
        }
        db.execute("INSERT t39 VALUES (2, 'x')");
        db.awaitCapture("dbo_t39", 2);
        RequestLog sent = faults.record();

        rig.restart();

        assertThat(nextChanges(1)).containsExactly("(2) c - (2, x)");
        assertThat(sent.requests())
                .filteredOn(Request.containing("SELECT tran_end_time FROM"))
                .singleElement()
                .satisfies(check -> assertThat(check.parameters()).hasSize(40));
    }

    @ParameterizedTest
    @CsvSource({
        "direct, NUMBERED, 1",
        "direct, NUMBERED, 4",
        "direct, NULL, 3",
        "direct, NO_COLUMN, 3",
        "function, NUMBERED, 1",
        "function, NUMBERED, 4"
    })
    void pagesOfABatchResumeInsideTransactions(String mode, Quirks.CommandIds commandIds, String pageRows) {
        faults.commandIds(commandIds);
        startAndStop(3, "data.query.mode", mode, "max.batch.size", pageRows);
        insertIntoEach(1, 5);
        for (Table table : tables) {
            String name = table.name();
            db.transaction(
                    "UPDATE " + name + " SET v = 'y' WHERE id < 4",
                    "INSERT " + name + " VALUES (6, 'x')",
                    "DELETE " + name + " WHERE id = 5");
            db.execute("INSERT " + name + " VALUES (7, 'x')");
        }
        db.awaitCapture("dbo_t2", 14);
        RequestLog sent = faults.record();

        rig.restart();

        List<SourceRecord> records = rig.take(36);
        for (Table table : tables) {
            assertThat(of(table, records))
                    .map(record -> describe(record).substring(1, 5))
                    .containsExactly(
                            "1) c", "2) c", "3) c", "4) c", "5) c", "1) u", "2) u", "3) u", "6) c", "5) d", "5) t",
                            "7) c");
        }
        assertThat(sent.count(BATCH.and(Request.containing("@@ROWCOUNT")))).isPositive();
        assertThat(sent.count(READS.and(Request.containing("TOP (@P0)"))))
                .as("pages read alone")
                .isLessThanOrEqualTo(commandIds == Quirks.CommandIds.NO_COLUMN ? 6 : 0);
    }

    /** The queue is room for one such row. */
    @Test
    void aBatchOfRowsThatAreLargerThanExpectedIsCutOffAndLosesNothing() {
        startAndStop(3, "max.queue.size.in.bytes", "100000");
        tables.forEach(table -> db.execute("INSERT " + table.name()
                + " SELECT value, REPLICATE(CAST('x' AS varchar(max)), 60000) FROM GENERATE_SERIES(1, 6)"));
        db.awaitCapture("dbo_t2", 6);
        RequestLog sent = faults.record();

        rig.restart();

        assertEachTableHas(6, rig.take(18));
        assertThat(sent.count(BATCH.or(Request.containing("TOP (@P0)")))).isGreaterThanOrEqualTo(18);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "EXEC sys.sp_cdc_disable_table 'dbo', 't1', 'dbo_t1' | [t1] is no longer captured",
                "DENY SELECT ON cdc.dbo_t1_CT TO %s | error 229",
                "ALTER TABLE t1 ALTER COLUMN v ADD MASKED WITH (FUNCTION = 'default()') | masks [v]",
                "UPDATE cdc.dbo_t1_CT SET [__$operation] = 9 | damaged row",
                "BEGIN TRAN; SELECT TOP (1) id FROM cdc.dbo_t1_CT WITH (TABLOCKX) | error 1222"
            })
    void oneTablesErrorInABatchIsItsAlone(String harm, String message) throws SQLException {
        startAndStop(3, "on.table.error", "park", "snapshot.lock.timeout.ms", "20");
        insertIntoEach(1, 2);
        try (Connection other = db.server().connect(db.name())) {
            AtomicBoolean harmed = beforeFirstBatch(other, harm.formatted(login));

            rig.restart();

            List<SourceRecord> records = rig.take(4);
            assertThat(harmed).isTrue();
            assertThat(of(tables.get(0), records)).hasSize(2);
            assertThat(of(tables.get(2), records)).hasSize(2);
            log.awaitLine("[t1]", message);
            assertThat(log.linesWith("Cannot read")).allMatch(line -> line.contains("[t1]"));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aPageThatBreaksOffIsNotTakenForAWholeOne(int rows) {
        startAndStop(3);
        insertIntoEach(1, 2);
        Failure failure = faults.failAfterRows(BATCH, 1222, 1, rows);

        rig.restart();

        assertEachTableHas(2, rig.take(6));
        assertThat(failure.count()).isEqualTo(1);
    }

    /** The query timeout ends with the reply's first packet. After that, only the socket's ends a wait. */
    @Test
    void aTableThatStallsABatchUntilItsConnectionIsDroppedHoldsUpNoOther() throws SQLException {
        startAndStop(2, "snapshot.lock.timeout.ms", "600000", "database.query.timeout.ms", "1000");
        db.transaction(
                "INSERT t0 SELECT value, REPLICATE('x', 1000) FROM GENERATE_SERIES(1, 300)",
                "INSERT t1 VALUES (1, 'x')");
        db.awaitCapture("dbo_t1", 1);
        try (Connection other = db.server().connect(db.name())) {
            beforeFirstBatch(other, "BEGIN TRAN; SELECT TOP (1) id FROM cdc.dbo_t1_CT WITH (TABLOCKX)");
            rig.restart();

            assertThat(of(tables.get(0), rig.take(300))).hasSize(300);
        }
    }

    /** The batch waits at the first table's lock while cleanup overtakes the second. */
    @Test
    void cleanupInTheMiddleOfABatchIsAGap() throws SQLException {
        startAndStop(2, "snapshot.lock.timeout.ms", "600000");
        insertIntoEach(1, 1);
        insertIntoEach(2, 2);
        try (Connection other = db.server().connect(db.name())) {
            AtomicBoolean locked =
                    beforeFirstBatch(other, "BEGIN TRAN; SELECT TOP (1) id FROM cdc.dbo_t0_CT WITH (TABLOCKX)");
            rig.restart();
            rig.await("the batch", locked::get);

            db.cleanUp("dbo_t1", db.maxLsn());
            run(other, "COMMIT");

            assertThat(failure()).contains("[t1]", "cannot prove");
            assertThat(of(tables.get(1), rig.records())).isEmpty();
        }
    }

    private void startAndStop(int count, String... settings) {
        for (int i = 0; i < count; i++) {
            tables.add(db.createCaptured("t" + i, "id int PRIMARY KEY, v varchar(max)"));
        }
        rig = ConnectorRig.start(login.settings(db, settings));
        rig.awaitStarted(tables.toArray(Table[]::new));
        rig.stop();
    }

    /** A transaction for each table. Ids count up from 1. */
    private void insertIntoEach(int firstId, int lastId) {
        tables.forEach(table -> db.execute(
                "INSERT %s SELECT value, 'x' FROM GENERATE_SERIES(%s, %s)".formatted(table.name(), firstId, lastId)));
        db.awaitCapture("dbo_t" + (tables.size() - 1), lastId);
    }

    private AtomicBoolean beforeFirstBatch(Connection other, String sql) {
        AtomicBoolean done = new AtomicBoolean();
        faults.listen(request -> {
            if (BATCH.test(request) && !done.get()) {
                run(other, sql);
                done.set(true);
            }
        });
        return done;
    }

    private static void run(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException error) {
            throw new IllegalStateException(error);
        }
    }

    private void assertEachTableHas(int rows, List<SourceRecord> records) {
        for (Table table : tables) {
            assertThat(of(table, records))
                    .map(record -> after(record).get("id"))
                    .isEqualTo(IntStream.rangeClosed(1, rows).boxed().toList());
        }
    }

    private static List<SourceRecord> of(Table table, List<SourceRecord> records) {
        return records.stream()
                .filter(record -> record.topic().endsWith("." + table.name()))
                .toList();
    }
}
