package dev.tidemark.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.testing.ConnectorRig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rule 16, through the connector and its SQL. */
class CommitOrderTest extends Scenario {
    private static final List<String> ONE_ORDER =
            List.of("customers 1", "orders 1", "lines 1", "lines 2", "orders 2", "customers 2");

    private final Table customers = capture("customers", "id int PRIMARY KEY");
    private final Table orders = capture("orders", "id int PRIMARY KEY");
    private final Table lines = capture("lines", "id int PRIMARY KEY");

    @ParameterizedTest
    @CsvSource({"direct, 1", "direct, 2048", "function, 1", "function, 2048"})
    void oneTaskSendsTheTablesInTheServersOrder(String mode, String pageRows) {
        start("commit.order", "database", "data.query.mode", mode, "max.batch.size", pageRows, "tasks.max", "3");
        write(ONE_ORDER);
        write(List.of("orders 3", "customers 3"));
        assertThat(rows(6)).isEqualTo(ONE_ORDER);
        assertThat(rows(2)).containsExactly("orders 3", "customers 3");
    }

    @Test
    void theOrderHoldsAcrossAnInstanceSwitch() {
        start("commit.order", "database", "max.batch.size", "2");
        rig.stop();
        write(ONE_ORDER);
        db.enableCdc("orders", "@capture_instance = N'orders_v2'");
        write(List.of("lines 3", "orders 3", "customers 3"));
        rig.restart();
        assertThat(rows(6)).isEqualTo(ONE_ORDER);
        assertThat(rows(3)).containsExactly("lines 3", "orders 3", "customers 3");
        assertThat(source(rig.records().get(7)).getString("capture_instance")).isEqualTo("orders_v2");
    }

    @Test
    void aLateTableAndARenamedOneKeepTheirPlaces() {
        start("commit.order", "database");
        db.createCaptured("refunds", "id int PRIMARY KEY");
        write(List.of("orders 1", "refunds 1", "lines 1"));
        assertThat(rows(3)).containsExactly("orders 1", "refunds 1", "lines 1");

        rig.stop();
        db.execute("EXEC sp_rename 'dbo.refunds', 'credits'");
        write(List.of("lines 2", "credits 2", "orders 2"));
        db.awaitCapture("dbo_orders", 2);
        rig.restart();
        assertThat(rows(3)).containsExactly("lines 2", "refunds 2", "orders 2");
        write(List.of("orders 3", "credits 3", "lines 3"));
        assertThat(rows(3)).containsExactly("orders 3", "credits 3", "lines 3");
    }

    @Test
    void turningItOnAndOffInsideATransactionLosesAndRepeatsNothing() {
        start("max.batch.size", "1");
        write(ONE_ORDER);
        rig.crashAfter(2);
        rig.restart("commit.order", "database");
        rig.crashAfter(4);
        rig.restart("commit.order", "table");
        assertThat(rows(6)).containsExactlyInAnyOrderElementsOf(ONE_ORDER);
    }

    @Test
    void aDroppedTableHoldsTheDatabaseUntilItIsLeftOut() {
        start("commit.order", "database");
        rig.stop();
        db.disableCdc("lines", "dbo_lines");
        write(List.of("orders 1"));
        db.awaitCapture("dbo_orders", 1);
        rig.restart();
        log.awaitLine("wait for " + lines + ", which cannot be read");
        assertThat(rig.records()).isEmpty();

        rig.restart("table.exclude.list", "dbo.lines");
        assertThat(rows(1)).containsExactly("orders 1");
    }

    @Test
    void aRewindToATimeTakesAllTablesOrNone() {
        start("commit.order", "database");
        Map<String, ?> past = Map.of("timestamp", "2020-01-01T00:00:00Z");
        assertThatThrownBy(() -> rig.alterOffset(orders, past)).hasMessageContaining("It lacks " + customers);
        rig.alterOffsets(Map.of(
                ConnectorRig.partition(customers),
                past,
                ConnectorRig.partition(orders),
                past,
                ConnectorRig.partition(lines),
                past));
        assertThat(rig.offset(orders)).isEqualTo(past);
    }

    @Test
    void recordsAreNumberedAndCountedExactlyAfterACrashAtEachOfThem() {
        start("provide.transaction.metadata", "true", "max.batch.size", "1");
        write(ONE_ORDER);
        List<SourceRecord> records = crashingAfterEach(6);
        assertThat(records)
                .map(record -> values(envelope(record).getStruct("transaction"))
                        .subList(1, 3)
                        .toString())
                .containsExactly("[1, 1]", "[2, 1]", "[3, 1]", "[4, 2]", "[5, 2]", "[6, 2]");
        List<Struct> markers = markers(2);
        assertThat(markers).map(marker -> marker.get("status")).containsExactly("BEGIN", "END");
        Struct end = markers.get(1);
        assertThat(end.get("id")).isEqualTo(source(records.get(0)).get("commit_lsn"));
        assertThat(end.get("ts_ms")).isEqualTo(source(records.get(0)).get("ts_ms"));
        assertThat(end.get("event_count")).isEqualTo(6L);
        assertThat(end.<Struct>getArray("data_collections"))
                .map(Scenario::values)
                .containsExactly(
                        List.of(db.name() + ".dbo.customers", 2L),
                        List.of(db.name() + ".dbo.orders", 2L),
                        List.of(db.name() + ".dbo.lines", 2L));
    }

    @Test
    void neitherTombstonesNorSkippedChangesCount() {
        start("provide.transaction.metadata", "true", "skipped.operations", "c");
        write(List.of("orders 1", "orders 2"));
        db.execute("DELETE FROM orders");
        assertThat(markers(2)).map(marker -> marker.get("event_count")).containsExactly(null, 2L);
    }

    @Test
    void whatWasSentWhileMarkersWereOffGetsNoneLater() {
        start("provide.transaction.metadata", "true");
        write(List.of("orders 1"));
        markers(2);
        rig.restart("provide.transaction.metadata", "false");
        write(List.of("orders 2", "lines 2"));
        String unmarked = source(rig.awaitRecords(3).get(2)).getString("commit_lsn");
        for (Table table : List.of(customers, orders, lines)) {
            awaitThrough(table, Lsn.parse(unmarked));
        }
        rig.restart("provide.transaction.metadata", "true");
        write(List.of("orders 3"));
        assertThat(markers(4)).map(marker -> marker.get("id")).hasSize(4).doesNotContain(unmarked);
    }

    @Test
    void aTransformThatWouldDropMarkersIsRefusedWithTheLinesThatSpareThem() {
        assertThat(problems(
                        "provide.transaction.metadata",
                        "true",
                        "transforms",
                        "drop",
                        "transforms.drop.type",
                        "org.apache.kafka.connect.transforms.Filter",
                        "transforms.drop.predicate",
                        "markers",
                        "predicates",
                        "markers",
                        "predicates.markers.type",
                        "org.apache.kafka.connect.transforms.predicates.TopicNameMatches",
                        "predicates.markers.pattern",
                        ".*transaction"))
                .contains(".transaction, and no shape", "Add these lines");
        assertThat(problems(
                        "provide.transaction.metadata",
                        "true",
                        "value.converter",
                        "org.apache.kafka.connect.converters.LongConverter"))
                .contains("A transaction marker cannot be written");
    }

    /** One transaction, of rows given as a table and an id. */
    private void write(List<String> rows) {
        db.transaction(rows.stream()
                .map(row -> "INSERT INTO " + row.replace(" ", " VALUES (") + ")")
                .toArray(String[]::new));
    }

    private List<String> rows(int count) {
        return rig.take(count).stream()
                .map(record -> source(record).get("table") + " " + after(record).get("id"))
                .toList();
    }

    private List<Struct> markers(int atLeast) {
        Supplier<List<Struct>> sent = () -> rig.heartbeats().stream()
                .filter(record -> record.topic().endsWith(".transaction"))
                .map(Scenario::envelope)
                .toList();
        rig.await(atLeast + " markers", () -> sent.get().size() >= atLeast);
        return sent.get();
    }

    @Test
    void tablesWithNoKeyTakeTheirSnapshotsAndThenTheirPlaces() {
        capture("visits", "id int");
        capture("clicks", "id int");
        write(List.of("visits 1", "clicks 1", "orders 1"));
        startWithSnapshot(
                "provide.transaction.metadata",
                "true",
                "exactly.once.support",
                "required",
                "transaction.boundary",
                "connector",
                "max.batch.size",
                "1");
        assertThat(rows(3)).containsExactlyInAnyOrder("visits 1", "clicks 1", "orders 1");
        write(List.of("clicks 2", "orders 2", "visits 2"));

        assertThat(rows(3)).containsExactly("clicks 2", "orders 2", "visits 2");
        assertThat(markers(2)).map(marker -> marker.get("event_count")).containsExactly(null, 3L);
    }

    @Test
    void aChangedKeyCountsTwiceThoughTheTaskCrashesInsideItsTransaction() {
        start("provide.transaction.metadata", "true", "max.batch.size", "1");
        write(List.of("orders 1"));
        markers(2);
        rig.stop();
        db.transaction("UPDATE orders SET id = 2", "INSERT INTO lines VALUES (1)", "DELETE FROM orders");
        rig.restart();
        rig.crashAfter(5);
        rig.restart();

        assertThat(markers(4)).map(marker -> marker.get("event_count")).containsExactly(null, 1L, null, 4L);
    }

    @Test
    void aRewindToAnLsnTakesAllTablesToOnePoint() {
        Object commit = deliverOneOrder();
        Map<String, ?> before = Map.of("start_lsn", commit, "boundary", "before");
        assertThatThrownBy(() -> rig.alterOffset(orders, before))
                .hasMessageContainingAll(orders.toString(), "It lacks " + customers, "\"alone\": true");
        assertThatThrownBy(() -> rig.alterOffset(orders, rig.offset(orders))).hasMessageContaining("It lacks");
        assertThatThrownBy(() -> alterAll(table -> table.equals(orders) ? before : rig.offset(table)))
                .hasMessageContaining("another point for " + customers);

        alterAll(rig::offset);
        alterAll(table -> before);
        rig.restart();
        assertThat(rows(6)).isEqualTo(ONE_ORDER);
    }

    @Test
    void oneTableMovesIfItSaysSoOrAsksOnlyForASnapshot() {
        Object commit = deliverOneOrder();
        Map<String, Object> again = new HashMap<>(rig.offset(lines));
        again.put("snapshot", "requested");
        rig.alterOffset(lines, again);
        assertThatThrownBy(() ->
                        rig.alterOffset(orders, Map.of("start_lsn", commit, "boundary", "before", "alone", "yes")))
                .hasMessageContaining("'alone' must be true or false");
        rig.alterOffset(orders, Map.of("start_lsn", commit, "boundary", "before", "alone", true));
        rig.restart();
        assertThat(rows(4)).containsExactlyInAnyOrder("orders 1", "orders 2", "lines 1", "lines 2");
    }

    @Test
    void aRecordThatWasTooLargeToSendIsCountedOnceItIsSent() {
        parkAtALargeRecord();
        rig.restart("max.record.bytes", "70000");
        assertThat(rows(2)).containsExactly("docs 1", "orders 1");
        assertThat(markers(2)).map(marker -> marker.get("event_count")).containsExactly(null, 2L);
    }

    @Test
    void aRecordThatWasTooLargeToSendIsInNoCountIfItsTableIsLeftOut() {
        parkAtALargeRecord();
        rig.restart("table.exclude.list", "dbo.docs");
        assertThat(values(envelope(next()).getStruct("transaction")).subList(1, 3))
                .containsExactly(1L, 1L);
        assertThat(markers(2)).map(marker -> marker.get("event_count")).containsExactly(null, 1L);
    }

    private void parkAtALargeRecord() {
        capture("docs", "id int PRIMARY KEY, body varchar(7000)");
        start("provide.transaction.metadata", "true", "on.table.error", "park", "max.record.bytes", "5000");
        db.transaction("INSERT INTO docs VALUES (1, REPLICATE('x', 7000))", "INSERT INTO orders VALUES (1)");
        log.awaitLine("is parked", "too large");
        assertThat(markers(0)).isEmpty();
    }

    /** Returns its commit, once every table has stored that. */
    private String deliverOneOrder() {
        start("commit.order", "database");
        write(ONE_ORDER);
        String commit = source(rig.take(6).get(0)).getString("commit_lsn");
        List.of(customers, orders, lines).forEach(table -> awaitThrough(table, Lsn.parse(commit)));
        return commit;
    }

    private void alterAll(Function<Table, Map<String, ?>> offsets) {
        Map<Map<String, ?>, Map<String, ?>> request = new HashMap<>();
        List.of(customers, orders, lines)
                .forEach(table -> request.put(ConnectorRig.partition(table), offsets.apply(table)));
        rig.alterOffsets(request);
    }
}
