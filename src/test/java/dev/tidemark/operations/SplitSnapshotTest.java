package dev.tidemark.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Table;
import dev.tidemark.standin.Hold;
import dev.tidemark.standin.Request;
import dev.tidemark.standin.RequestLog;
import dev.tidemark.testing.RowFilter;
import dev.tidemark.testing.TestLogin;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One table on several connections gives the records that one connection gives. */
class SplitSnapshotTest extends FaultScene {
    private static final String THREADS = "snapshot.max.threads";
    private static final String CHUNK = "snapshot.fetch.size";
    private static final int ROWS = 300;
    private static final Predicate<Request> STARTS = Request.containing("ROW_NUMBER()");

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "skewed; k bigint NOT NULL, PRIMARY KEY (k)); CASE WHEN id > 295 THEN CAST(id AS bigint) * 1000000000 * 1000000 ELSE id END; k",
                "text; k varchar(9) COLLATE Cyrillic_General_CI_AS NOT NULL, PRIMARY KEY (k)); CONCAT(SUBSTRING(N'яБаzA-', 1 + id % 6, 1), id); k",
                "GUID; k uniqueidentifier NOT NULL, PRIMARY KEY (k)); NEWID(); k",
                "composite; n int NOT NULL, k char(1) NOT NULL, PRIMARY KEY (n DESC, k, id)); id / 70, CHAR(65 + id % 23); n DESC, k, id",
                "by partition; k int NOT NULL, PRIMARY KEY (k, id)) ON by_day (k); id % 4; k, id",
                "across partitions; k int NOT NULL, PRIMARY KEY (id, k)) ON by_day (k); id % 4; id, k"
            })
    void rowsComeOnceInKeyOrderThoughACrashChangesTheNumberOfThreads(
            String kind, String key, String values, String order) {
        db.execute(
                "CREATE PARTITION FUNCTION days (int) AS RANGE RIGHT FOR VALUES (1, 2, 3)",
                "CREATE PARTITION SCHEME by_day AS PARTITION days ALL TO ([PRIMARY])",
                "CREATE TABLE stock (id int NOT NULL, " + key,
                "INSERT stock SELECT id, " + values + " FROM (SELECT value AS id FROM GENERATE_SERIES(1, " + ROWS
                        + ")) AS ids");
        Table stock = db.enableCdc("stock");
        RequestLog requests = faults.record();

        start(THREADS, "4", CHUNK, "10");
        awaitSnapshot(stock);

        assertThat(requests.count(STARTS))
                .as("one with each new connection, and then one for several turns")
                .isEqualTo(3);
        int kept = 0;
        for (String threads : List.of("3", "1", "8")) {
            kept += 67;
            rig.crashAfter(kept);
            rig.restart(THREADS, threads);
            awaitSnapshot(stock);
        }
        assertThat(sent(stock)).isEqualTo(inOrder(order));
    }

    @Test
    void rangesAreReadAtOnceOnConnectionsThatEndWithTheSnapshot() {
        Table stock = existing("stock", ROWS);
        int before = faults.openConnections();
        // One chunk, then two, then three.
        Hold fourth = faults.hold(chunkAbove(stock, 60));

        start(THREADS, "4", CHUNK, "10");
        rig.await("four reads", () -> fourth.count() == 4);
        assertThat(faults.openConnections()).isEqualTo(before + 4);
        fourth.release();

        awaitSnapshot(stock);
        rig.await("the extra connections to close", () -> faults.openConnections() == before + 1);
        assertThat(sent(stock)).isEqualTo(inOrder("id"));
    }

    @ParameterizedTest
    @CsvSource({"2, 29", "2, 30", "2, 50", "4, 60", "4, 100"})
    void theLastRowSaysSoThoughATurnEndsWithIt(String threads, int rows) {
        Table stock = existing("stock", rows);
        start(THREADS, threads, CHUNK, "10", "compatibility", "debezium");

        awaitSnapshot(stock);
        assertThat(rig.records())
                .filteredOn(record -> record.topic().endsWith(".stock"))
                .map(record -> ((Struct) record.value()).getStruct("source").getString("snapshot"))
                .hasSize(rows)
                .last()
                .asString()
                .startsWith("last");
    }

    @Test
    void stoppingBreaksOffEveryRead() {
        Table stock = existing("stock", ROWS);
        int before = faults.openConnections();
        Hold fourth = faults.hold(chunkAbove(stock, 60));
        start(THREADS, "4", CHUNK, "10");
        rig.await("four reads", () -> fourth.count() == 4);

        rig.stop();

        rig.await("every connection to close", () -> faults.openConnections() == before);
    }

    @Test
    void writesBetweenFindingTheRangesAndReadingThemLeaveNoHole() {
        db.execute(
                "CREATE TABLE stock (" + COLUMNS + ")",
                "INSERT stock SELECT value * 10, 0 FROM GENERATE_SERIES(1, 100)");
        Table stock = db.enableCdc("stock");
        Hold third = faults.hold(chunkAbove(stock, 300));
        start(THREADS, "3", CHUNK, "10");
        rig.await("three reads", () -> third.count() == 3);

        db.execute("DELETE stock WHERE id = 500", "UPDATE stock SET id = 5 WHERE id = 550");
        insert("stock", 301, 304);
        third.release();

        awaitSnapshot(stock);
        rig.await("the changes", () -> sent(stock).contains("c 304"));
        assertThat(Records.replay(rig.records())).isEqualTo(rows(stock));
        assertThat(sent(stock)).filteredOn(sent -> sent.startsWith("r")).doesNotHaveDuplicates();
    }

    @Test
    void writesThatMoveTheStartsOfLaterTurnsLeaveNoHole() {
        db.execute(
                "CREATE TABLE stock (" + COLUMNS + ")",
                "INSERT stock SELECT value * 10, 0 FROM GENERATE_SERIES(1, 200)");
        Table stock = db.enableCdc("stock");
        Hold planned = faults.hold(chunkAbove(stock, 500));
        start(THREADS, "2", CHUNK, "10");
        planned.awaitHeld();

        db.execute("DELETE stock WHERE id IN (900, 1500)");
        insert("stock", 1201, 1209);
        planned.release();

        awaitSnapshot(stock);
        rig.await("the changes", () -> sent(stock).contains("c 1209"));
        assertThat(sent(stock)).filteredOn(sent -> sent.startsWith("r")).isEqualTo(inOrder("id"));
    }

    @Test
    void aRangeThatLosesItsConnectionIsReadAgain() {
        Table stock = existing("stock", ROWS);
        faults.cutAfterRows(chunkAbove(stock, 70).and(chunkAbove(stock, 71).negate()), 1, 3);

        start(THREADS, "4", CHUNK, "10");

        awaitSnapshot(stock);
        log.awaitLine(stock.toString(), "fewer connections");
        assertThat(sent(stock)).isEqualTo(inOrder("id"));
    }

    @Test
    void aRefusedLoginIsNotRepeatedAndCostsOnlySpeed() {
        Table stock = existing("stock", ROWS);
        Hold starts = faults.hold(STARTS);
        start(THREADS, "4", CHUNK, "10");
        starts.awaitHeld();

        faults.refuseLogins(true);
        starts.release();

        awaitSnapshot(stock);
        assertThat(faults.refusedLogins()).isOne();
        assertThat(sent(stock)).isEqualTo(inOrder("id"));
    }

    @Test
    void noRangeIsReadFromAReplicaThatIsBehindTheStreamsServer() {
        Table stock = existing("stock", ROWS);
        faults.setReplicaLagging(db.name(), true);
        db.execute("UPDATE stock SET qty = 1");
        Hold starts = faults.hold(STARTS);
        start(THREADS, "4", CHUNK, "10", "driver.applicationIntent", "ReadOnly");
        starts.awaitHeld();

        faults.routeToReplica(true);
        starts.release();

        awaitSnapshot(stock);
        assertThat(Records.replay(rig.records())).isEqualTo(rows(stock));
        log.awaitLine(stock.toString(), "reached a replica");
    }

    @Test
    void norFromOneThatFallsBehindLater() {
        Table stock = existing("stock", ROWS);
        Hold first = faults.hold(STARTS);
        Hold later = faults.hold(chunkAbove(stock, 100));
        start(THREADS, "2", "snapshot.max.rows.per.second", "80", "driver.applicationIntent", "ReadOnly");
        first.awaitHeld();
        faults.routeToReplica(true);
        first.release();
        later.awaitHeld();

        faults.setReplicaLagging(db.name(), true);
        db.execute("UPDATE stock SET qty = 1");
        later.release();

        awaitSnapshot(stock);
        rig.await("the changes", () -> sent(stock).contains("u " + ROWS));
        assertThat(Records.replay(rig.records())).isEqualTo(rows(stock));
        log.awaitLine(stock.toString(), "reached a replica");
    }

    @Test
    void theRangesShareTheTasksMemory() {
        db.execute(
                "CREATE TABLE stock (id int PRIMARY KEY, note varchar(max))",
                "INSERT stock SELECT value, REPLICATE('x', 8000) FROM GENERATE_SERIES(1, " + ROWS + ")");
        Table stock = db.enableCdc("stock");
        RequestLog requests = faults.record();

        start(THREADS, "8", "max.queue.size.in.bytes", "200000");
        awaitSnapshot(stock);

        assertThat(sent(stock)).isEqualTo(inOrder("id"));
        // There is room for 25 rows at most, and each of eight reads asks for one more than it keeps.
        assertThat(requests.requests())
                .filteredOn(chunkAbove(stock, 100))
                .isNotEmpty()
                .allMatch(read -> number(read, 0) <= 25 / 8 + 1);
    }

    @Test
    void theRangesShareTheRateCap() {
        Table stock = existing("stock", 100);
        RequestLog requests = faults.record();

        start(THREADS, "4", "snapshot.max.rows.per.second", "80");
        awaitSnapshot(stock);

        assertThat(sent(stock)).isEqualTo(inOrder("id"));
        // A quarter of a second's rows among four, and one more to see the end.
        assertThat(requests.requests())
                .filteredOn(chunkAbove(stock, 0))
                .isNotEmpty()
                .allMatch(read -> number(read, 0) == 6);
    }

    @Test
    void aFilterHoldsInEveryRange() {
        Table stock = existing("stock", ROWS);

        start(
                THREADS,
                "4",
                CHUNK,
                "10",
                "snapshot.select.statement.overrides",
                "dbo.stock",
                "snapshot.select.statement.overrides.dbo.stock",
                "SELECT * FROM dbo.stock WHERE id % 95 = 0");

        awaitSnapshot(stock);
        assertThat(sent(stock)).containsExactly("r 95", "r 190", "r 285");
    }

    @Test
    void aHiddenKeyReachesNoOffset() {
        Table stock = existing("stock", "id int, secret int PRIMARY KEY IDENTITY(7700001, 1), qty int", 100);
        RequestLog requests = faults.record();

        start(
                THREADS,
                "4",
                CHUNK,
                "10",
                "message.key.columns",
                "dbo.stock:id",
                "column.exclude.list",
                "dbo.stock.secret");
        awaitSnapshot(stock);

        assertThat(requests.count(STARTS)).isPositive();
        assertThat(sent(stock)).isEqualTo(inOrder("secret"));
        assertThat(rig.records()).noneMatch(record -> record.sourceOffset().containsKey("snapshot_key"));
    }

    @Test
    void aPolicyThatArrivesInTheMiddleIsNoticed() {
        Table stock = existing("stock", ROWS);
        Hold starts = faults.hold(STARTS);
        try (TestLogin login = TestLogin.create(db.server())) {
            login.letInto(db, "GRANT SELECT TO %s");
            start(
                    THREADS,
                    "4",
                    CHUNK,
                    "10",
                    "database.user",
                    login.toString(),
                    "database.password",
                    TestLogin.PASSWORD);
            starts.awaitHeld();

            RowFilter.hideIdsBelow(db, "stock", 150);
            starts.release();

            assertThat(rig.awaitFailure()).hasMessageContainingAll(stock.toString(), "would lack rows");
            rig.stop();
        }
    }

    @Test
    void aMaskedKeyIsAnErrorEvenWhereMasksAreAccepted() {
        Table stock =
                existing("stock", "id int MASKED WITH (FUNCTION = 'default()') NOT NULL PRIMARY KEY, qty int", 50);
        try (TestLogin login = TestLogin.create(db.server())) {
            login.letInto(db, "GRANT SELECT ON SCHEMA::dbo TO %s", "GRANT SELECT ON SCHEMA::cdc TO %s");
            start(
                    THREADS,
                    "4",
                    CHUNK,
                    "10",
                    "on.server.filtering",
                    "warn",
                    "database.user",
                    login.toString(),
                    "database.password",
                    TestLogin.PASSWORD);

            assertThat(rig.awaitFailure()).hasMessageContainingAll(stock.toString(), "[id]", "UNMASK");
            rig.stop();
        }
    }

    private List<String> inOrder(String order) {
        return db.query("SELECT id FROM stock ORDER BY " + order).stream()
                .map(row -> "r " + row.get(0))
                .toList();
    }

    /** The reads that start after this id, or after a higher one. */
    private static Predicate<Request> chunkAbove(Table table, int id) {
        return snapshotting(table)
                .and(Request.containing("[id] > "))
                .and(STARTS.negate())
                .and(read -> number(read, 1) >= id);
    }

    private static long number(Request request, int parameter) {
        return ((Number) request.parameters().get(parameter)).longValue();
    }
}
