package dev.tidemark.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.standin.StandIn;
import dev.tidemark.transforms.Unwrap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A record that the producer would refuse is its table's error. */
class TooLargeTest extends Scenario {
    private static final String LIMIT = "producer.override.max.request.size";
    private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

    private final Table docs;

    /** On a stand-in of its own, since one test lifts a limit of the whole server. */
    TooLargeTest() {
        useStandIn(StandIn.options());
        docs = capture("docs", "id int PRIMARY KEY, body varbinary(max)");
    }

    @Test
    void theTraceNamesTablePositionAndSettingAndARestartWithMoreRoomLosesNothing() {
        start(LIMIT, "50000");
        insert(10, 60_000, 10);
        db.awaitCapture("dbo_docs", 3);
        Lsn commit = Lsn.of(db.value(byte[].class, "SELECT __$start_lsn FROM cdc.dbo_docs_CT WHERE id = 2"));

        assertThat(rig.awaitFailure()).hasMessageContainingAll(docs.toString(), commit.toString(), LIMIT, "50,000");
        assertThat(ids()).containsExactly(1);

        rig.restart("max.record.bytes", "70000");
        rig.awaitRecords(3);
        assertThat(ids()).containsExactly(1, 2, 3);
    }

    @Test
    void theTraceSaysWhetherTheLimitWasAssumedOrWhichSettingGaveIt() {
        db.execute("EXEC sp_configure 'max text repl size', -1; RECONFIGURE");
        start();
        insert(1_100_000);
        assertThat(rig.awaitFailure())
                .hasMessageContainingAll(
                        "1,048,576", "Kafka's default", "workers' producer.max.request.size", "set max.record.bytes");

        rig.restart("max.record.bytes", "50000", LIMIT, "2000000");
        assertThat(rig.awaitFailure())
                .hasMessageContaining("Raise max.record.bytes")
                .hasMessageNotContaining("default");
    }

    @Test
    void parkHoldsBackThatTableAlone() {
        capture("other", "id int PRIMARY KEY");
        start(LIMIT, "50000", "on.table.error", "park");
        insert(10, 60_000, 10);
        log.awaitLine(docs.toString(), "is parked", LIMIT);
        db.execute("INSERT INTO other VALUES (9)");

        rig.awaitRecords(2);
        assertThat(ids()).containsExactly(1, 9);
        assertThat(rig.failure()).isNull();
    }

    @Test
    void aSnapshotStopsAtItAndGoesOnFromIt() {
        insert(10, 60_000, 10);
        startWithSnapshot(LIMIT, "50000");
        assertThat(rig.awaitFailure()).hasMessageContainingAll(docs.toString(), "snapshot", LIMIT);

        rig.restart(LIMIT, "70000");
        rig.awaitRecords(3);
        assertThat(ids()).containsExactly(1, 2, 3);
    }

    @Test
    void jsonIsMeasuredWithItsBase64() {
        start(LIMIT, "50000", "value.converter", JSON);
        insert(30_000, 40_000);

        assertThat(rig.awaitFailure()).hasMessageContaining("too large");
        assertThat(ids()).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"transforms=flat,cut", "value.converter=com.example.ClaimCheckConverter"})
    void whatATransformOrAnUnknownConverterMayShrinkIsLeftToTheWorker(String setting) {
        start(
                LIMIT,
                "50000",
                "transforms.flat.type",
                Unwrap.class.getName(),
                "transforms.cut.type",
                "org.apache.kafka.connect.transforms.ReplaceField$Value",
                "transforms.cut.exclude",
                "body",
                setting.replaceFirst("=.*", ""),
                setting.replaceFirst(".*=", ""));
        insert(60_000);

        assertThat(after(next()).getBytes("body")).hasSize(60_000);
    }

    @Test
    void aTransformThatKeepsTheValueChangesNothing() {
        start(LIMIT, "50000", "transforms", "flat", "transforms.flat.type", Unwrap.class.getName());
        insert(60_000);

        assertThat(rig.awaitFailure()).hasMessageContaining("too large");
    }

    private void insert(int... sizes) {
        for (int at = 0; at < sizes.length; at++) {
            db.update("INSERT INTO docs VALUES (?, ?)", at + 1, new byte[sizes[at]]);
        }
    }

    private List<Integer> ids() {
        return rig.records().stream()
                .map(record -> after(record).getInt32("id"))
                .toList();
    }

    /** The large record is the first that the restarted task reads, before it has sent any heartbeat. */
    @ParameterizedTest
    @CsvSource({"true, 35000, 36900", "false, 36900, 38000"})
    void theWorkersOwnJsonConverterIsRecognised(String schemas, int fits, int tooLarge) {
        JsonConverter json = new JsonConverter();
        json.configure(Map.of("schemas.enable", schemas), false);
        capture("other", "id int PRIMARY KEY");
        start(LIMIT, "50000", "on.table.error", "park", "heartbeat.interval.ms", "3600000");
        rig.stop();
        insert(fits, tooLarge, 10);
        db.awaitCapture("dbo_docs", 3);

        rig.useWorkerConverter(json);
        rig.restart();
        log.awaitLine(docs.toString(), "is parked", LIMIT);
        db.execute("INSERT INTO other VALUES (9)");
        rig.awaitRecords(2);

        assertThat(ids()).containsExactly(1, 9);
        assertThat(rig.heartbeats())
                .filteredOn(record -> record.sourceOffset() == null)
                .hasSize(1);
        assertThat(rig.partitions()).noneMatch(partition -> partition.containsKey("probe"));
    }
}
