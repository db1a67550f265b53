package dev.tidemark.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cli.CommandScenario;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.standin.StandIn;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusTest extends CommandScenario {
    @AutoClose
    private final StandIn standIn = StandIn.start();

    @Override
    protected TestServer server() {
        return TestServer.standIn(standIn);
    }

    @Test
    void aTableThatKeepsUpIsStreaming() {
        start();
        Lsn position = deliver(insert(1));

        assertThat(worker.run("status", "Orders").expect(0).out().lines())
                .satisfiesExactly(
                        head -> assertThat(head)
                                .matches(
                                        "TABLE +STATE +STORED POSITION +WAITING +CONNECTOR DELAY +CAPTURE DELAY +CLEANUP IN"),
                        line -> assertThat(line)
                                .startsWith(orders.toString())
                                .matches(".* streaming +through " + position + " +0 +0s .* (2d 23h|3d 0h)"));
        assertThat(worker.writes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "function"})
    void ourDelayIsToldFromTheCaptureJobsAndTheWorstComesFirst(String mode) {
        start("data.query.mode", mode);
        deliver();
        worker.halt("RUNNING");
        db.execute("INSERT INTO Ticks VALUES (1), (2)", "UPDATE Ticks SET n = 3 WHERE n = 2");
        standIn.faults().advanceClock(Duration.ofHours(5));
        db.execute(insert(1));

        JsonNode tables = worker.run("status", "--json").expect(1).json().get("tables");

        assertThat(tables.findValuesAsText("table")).containsExactly(ticks.toString(), orders.toString());
        assertThat(tables.findValuesAsText("state")).containsExactly("behind", "streaming");
        assertThat(tables.findValuesAsText("changes_waiting")).containsExactly("3", "1");
        assertThat(hours(tables.get(0))).containsExactly(5L, 0L, 67L);
        worker.run("status", "--max-delay", "6h").expect(0);
    }

    @Test
    void aStoppedCaptureJobIsNotOurDelay() {
        start();
        deliver(insert(1));
        db.stopCapture();
        db.execute(insert(2));
        standIn.faults().advanceClock(Duration.ofHours(2));

        JsonNode table = ofOrders(1);

        assertThat(table.get("state").asText()).isEqualTo("capture_stalled");
        assertThat(hours(table)).containsExactly(0L, 2L, 70L);
    }

    @Test
    void aGapIsShownWithTheTasksFailureAndTheWayOut() {
        start();
        deliver(insert(1));
        loseInAGap(insert(2));
        worker.halt("RUNNING");
        worker.rig().restart();
        worker.rig().awaitFailure();

        assertThat(worker.run("status").expect(1).out())
                .startsWith("In a gap: " + orders)
                .containsSubsequence(
                        "cannot prove",
                        "tidemark repair",
                        "Connect reports a failure",
                        orders + "  gap",
                        ticks + "   failed");
        assertThat(worker.run("doctor").expect(1).out())
                .startsWith("ERROR    The running connector")
                .containsSubsequence("In a gap: " + orders, "tidemark repair", "ok       Settings");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PAUSED", "STOPPED"})
    void aConnectorThatDoesNotRunNeedsAttention(String state) {
        start();
        worker.halt(state);

        assertThat(ofOrders(1).get("state").asText()).isEqualToIgnoringCase(state);
    }

    @Test
    void aTableThatIsNoLongerCapturedIsMissing() {
        start();
        deliver();
        worker.halt("RUNNING");
        db.disableCdc("Orders", "dbo_Orders");

        assertThat(ofOrders(1).get("state").asText()).isEqualTo("missing");
    }

    @Test
    void aTableIsStartingUntilItHasAnOffsetAndSnapshottingUntilItIsSnapshotted() {
        start();
        deliver();
        worker.halt("STOPPED");
        worker.run("resnapshot", "Ticks").expect(0);
        worker.rig().alterOffset(orders, null);
        worker.halt("RUNNING");

        assertThat(worker.run("status", "--json").expect(0).json().get("tables").findValuesAsText("state"))
                .containsExactly("starting", "snapshotting");
    }

    private JsonNode ofOrders(int exit) {
        return worker.run("status", "--json", "Orders").expect(exit).json().at("/tables/0");
    }

    /** By the stand-in's clock, which the test moves in whole hours. */
    private static List<Long> hours(JsonNode table) {
        return Stream.of("connector_delay_ms", "capture_delay_ms", "time_before_cleanup_ms")
                .map(field -> Math.round(table.required(field).asLong() / 3.6e6))
                .toList();
    }

    @Test
    void controlCharactersInANameArePrintedAsText() {
        Table odd = db.createCaptured("[a\033c\nb\233]", "id int PRIMARY KEY");
        start();
        worker.rig().awaitStarted(odd);

        assertThat(worker.run("status", "dbo.a.*").out().lines())
                .hasSize(2)
                .last()
                .asString()
                .contains("[a\\u001bc\\u000ab\\u009b]");
        assertThat(worker.run("status", "--json", "dbo.a.*").out().strip()).doesNotContainPattern("\\p{Cc}");
        assertThat(worker.run("status", "--json").json().findValuesAsText("table"))
                .contains(odd.toString());
    }

    @Test
    void aTableThatIsBehindARecordTooLargeAsJsonSaysSo() {
        start("max.record.bytes", "1000");
        deliver();
        worker.halt("RUNNING");
        db.execute("INSERT INTO Orders VALUES (1, REPLICATE(N'x', 20))");
        standIn.faults().advanceClock(Duration.ofHours(1));
        commit();

        assertThat(worker.run("status").expect(1).out())
                .startsWith("Behind: ")
                .contains("If the workers' converter is for JSON", "Raise max.record.bytes");
    }

    @Test
    void aTableThatIsNamedWithItsDatabaseWaitsForNoOther() {
        start();
        deliver(insert(1));
        try (TestDatabase other = TestDatabase.create(db.server());
                var hold = standIn.faults()
                        .hold(request -> request.application().equals("Tidemark")
                                && request.database().equals(other.name()))) {
            String names = "--set=database.names=" + other.name() + "," + db.name();
            String pinned = db.name() + ".dbo.Orders";
            worker.run("status", names, pinned).expect(0);
            worker.run("tail", names, pinned).expect(0);
            worker.run("rewind", names, "--dry-run", "--to", "earliest", pinned).expect(0);
            assertThat(hold.count()).isZero();
        }
    }
}
