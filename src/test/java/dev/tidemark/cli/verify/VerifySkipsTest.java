package dev.tidemark.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.connector.BackfillSettings;
import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cluster.Run;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What cannot be checked is shown as skipped: neither as a difference nor as a success. */
class VerifySkipsTest extends VerifyScenario {
    private static final String TRANSFORMS = "org.apache.kafka.connect.transforms.";

    @Test
    void whatCompactionMayHaveRemoved() {
        start();
        deliver(
                insert(1),
                insert(2),
                insert(3),
                "UPDATE Orders SET item = N'new' WHERE id = 2",
                "DELETE FROM Orders WHERE id = 3");
        compacted = true;
        lose("c2", "c3", "d3", "-3");

        Run run = verify("Orders").expect(0);

        assertThat(verdict(run)).isEqualTo("ok changes_found=2 keys_equal=2");
        assertThat(skipped(run)).containsExactly("3 changes that compaction may have removed");
    }

    @Test
    void whatHasExpired() {
        start("snapshot.mode", "initial");
        deliver();
        deliver(insert(1), insert(2));
        trimmed = true;
        lose("c1");

        Run run = verify("Orders").expect(0);

        assertThat(verdict(run)).startsWith("partial");
        assertThat(skipped(run))
                .hasSize(3)
                .startsWith(
                        "1 change from before the topic's first record",
                        "1 key that the topic lacks: its oldest records have expired")
                .last()
                .asString()
                .contains("a sink may still hold", "--keys-from");
    }

    @Test
    void rowsOfATableThatNeverHadASnapshot() {
        commit(insert(1));
        start();
        deliver(insert(2));

        assertThat(skipped(verify("Orders").expect(0)))
                .contains("1 key that the topic lacks: the table never had a snapshot");
    }

    @Test
    void keysWhenOperationsAreSkipped() {
        start("skipped.operations", "d");
        deliver(insert(1), "DELETE FROM Orders");

        Run run = verify("Orders").expect(0);

        assertThat(verdict(run)).isEqualTo("ok changes_found=1");
        assertThat(skipped(run)).containsExactly("all keys: skipped.operations keeps changes out of the topic");
    }

    @Test
    void keysWhileASnapshotIsDue() {
        commit(insert(1));
        start("snapshot.mode", "initial");
        deliver();
        deliver(insert(2));
        worker.halt("STOPPED");
        worker.run("resnapshot", "Orders").expect(0);
        lose("r1");

        assertThat(skipped(verify("Orders").expect(0))).contains("all keys: a snapshot of the table is under way");
    }

    @Test
    void everythingAfterATransformThatMayChangeRecords() {
        start("transforms", "flat", "transforms.flat.type", TRANSFORMS + "Flatten$Value");
        deliver(insert(1));

        Run run = verify("Orders").expect(3);

        assertThat(verdict(run)).isEqualTo("skipped");
        assertThat(skipped(run)).singleElement().asString().contains("transform flat");
        assertThat(verdict(verify("Orders", "--set", "transforms=").expect(0)))
                .isEqualTo("ok changes_found=1 keys_equal=1");
    }

    @Test
    void keysOfATopicThatTablesAreRoutedInto() {
        start(
                "transforms",
                "route",
                "transforms.route.type",
                TRANSFORMS + "RegexRouter",
                "transforms.route.regex",
                ".*",
                "transforms.route.replacement",
                "all");
        deliver(insert(1));
        worker.rig().awaitRecords(2);
        tampering = records -> records.map(record -> record.newRecord(
                "all", null, record.keySchema(), record.key(), record.valueSchema(), record.value(), null));

        Run run = verify("Orders").expect(0);

        assertThat(verdict(run)).isEqualTo("ok changes_found=1");
        assertThat(skipped(run)).containsExactly("all keys: the topic also holds 1 record from elsewhere");
    }

    @Test
    void everythingOfAConnectorThatOnlyTakesSnapshots() {
        commit(insert(1), insert(2));
        start("snapshot.mode", "initial_only");
        worker.rig().awaitOffset(orders, offset -> !offset.containsKey("snapshot"));
        commit("UPDATE Orders SET item = N'new' WHERE id = 2");

        Run run = verify("Orders").expect(3);

        assertThat(skipped(run))
                .containsExactly("everything: snapshot.mode=initial_only does not keep the topic current");
    }

    @Test
    void anUnknownConverterIsRefused() {
        start();

        assertThat(verify("--set", "value.converter=com.example.ProtobufConverter")
                        .expect(2)
                        .err())
                .contains("verify reads JSON", "ProtobufConverter");
    }

    @Test
    void rowsOfABackfillThatWasRemovedAreNoSnapshot() {
        commit(insert(1), insert(2));
        start();
        BackfillSettings backfills = new BackfillSettings(new ConnectApi(worker.url(), "shop"), "some");
        backfills.change(BackfillSettings.of("some-rows", List.of(orders), "where", "id = 1"), earlier -> true);
        worker.rig().awaitOffset(orders, offset -> offset.containsKey("backfills_done"));
        backfills.change(Map.of(), earlier -> true);
        worker.rig().awaitOffset(orders, offset -> !offset.containsKey("backfills_done"));

        assertThat(skipped(verifyWhileLive("Orders").expect(0)))
                .contains("1 key that the topic lacks: the table never had a snapshot");

        worker.run("resnapshot", "Orders").expect(0);
        worker.rig().awaitOffset(orders, offset -> !offset.containsKey("snapshot"));
        lose("r2");
        assertThat(differences(verifyWhileLive("Orders").expect(1))).containsExactly("missing_key 2");
    }

    @Test
    void keysWhileARotationSendsRowsAgain() {
        commit(insert(1), insert(2));
        start(
                "capture.instance.management",
                "automatic",
                "capture.instance.management.quiet.ms",
                "0",
                "table.discovery.interval.ms",
                "100",
                "snapshot.max.rows.per.second",
                "1");
        deliver("INSERT INTO Orders SELECT value, NULL FROM GENERATE_SERIES(3, 500)");
        db.execute("ALTER TABLE Orders ADD age int NOT NULL DEFAULT 5");
        worker.rig().awaitOffset(orders, offset -> offset.containsKey("backfill_read"));

        assertThat(worker.run("status").out()).contains("Backfill added.columns of " + orders + ": running");
        assertThat(skipped(verify("Orders").expect(0)))
                .contains("all keys: rows are being sent again with the table's added columns");
    }
}
