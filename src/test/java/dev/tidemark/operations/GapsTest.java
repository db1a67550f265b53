package dev.tidemark.operations;

import static dev.tidemark.capture.port.TableState.PARKED;
import static dev.tidemark.records.Rows.insert;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.tidemark.cluster.Http;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GapsTest extends Scene {
    private Table visit;
    private Table other;

    @BeforeEach
    void tables() {
        visit = existing("visit", 2);
        other = existing("other", 0);
    }

    @Test
    void byDefaultAGapFailsTheTaskAndItsMessageHoldsTheOffsetsOfBothWaysOut() throws IOException {
        Lsn oldest = gap();
        Map<String, Object> before = rig.offset(visit);
        rig.restart();
        String message = rig.awaitFailure().getMessage();
        assertThat(message)
                .contains(visit.toString(), (String) before.get("start_lsn"), oldest.toString(), "cannot prove");
        assertThat(rig.offset(visit)).isEqualTo(before);
        List<Map<String, Object>> gapRemedies = offsetsIn(message);

        rig.alterOffset(visit, gapRemedies.get(1));
        rig.restart();
        awaitSent(visit, "r 1", "r 2", "c 4");

        rig.alterOffset(visit, gapRemedies.get(0));
        rig.restart();
        awaitSent(visit, "r 1", "r 2", "c 4", "c 4", "r 2", "r 3", "r 4");
    }

    @Test
    void inCommitOrderTheWaysOutMayMoveTheirTableAlone() throws IOException {
        gap();
        rig.restart("commit.order", "database");
        rig.alterOffset(visit, offsetsIn(rig.awaitFailure().getMessage()).get(1));
        rig.restart();
        awaitSent(visit, "r 1", "r 2", "c 4");
    }

    @Test
    void aRecreatedInstanceIsAGap() {
        start();
        awaitSnapshot(visit, other);
        db.disableCdc("visit", "dbo_visit");
        insert("visit", 3, 3);
        db.enableCdc("visit");

        assertThat(rig.awaitFailure())
                .hasMessageContainingAll(visit.toString(), "switched off and on again", "curl -X PATCH");
        assertThat(sent(visit)).containsExactly("r 1", "r 2");
    }

    @Test
    void anotherTableRenamedIntoItsPlaceIsAGap() {
        start("table.include.list", "dbo.visit");
        awaitSnapshot(visit);
        rig.stop();
        db.execute("DROP TABLE visit", "EXEC sp_rename 'dbo.other', 'visit'");
        rig.restart();

        assertThat(rig.awaitFailure()).hasMessageContainingAll(visit.toString(), "another table has taken its name");
    }

    @Test
    void aTimestampThatCleanupHasPassedIsAGap() {
        gap();
        rig.alterOffset(visit, Map.of("timestamp", "2001-01-01T00:00:00Z"));
        rig.restart();

        assertThat(rig.awaitFailure()).hasMessageContainingAll(visit.toString(), "2001-01-01", "cannot prove", "curl");
    }

    @Test
    void parkingFreezesOnlyTheTableWithTheGap() {
        gap();
        Map<String, Object> before = rig.offset(visit);
        rig.restart("on.table.error", "park", "heartbeat.interval.ms", "1");
        awaitState(visit, PARKED);
        log.awaitLine("ERROR " + visit + " is parked", "cannot prove", "curl -X PATCH");
        insert("visit", 5, 5);
        insert("other", 1, 1);

        awaitSent(other, "c 1");
        assertThat(sent(visit)).containsExactly("r 1", "r 2");
        assertThat(rig.offset(visit)).isEqualTo(before);
    }

    @Test
    void parkingStopsAtABadValueAndARestartGoesOnFromIt() {
        Table lease = existing("lease", COLUMNS + ", ends datetime2(7)", 0);
        start("on.table.error", "park", "time.precision.mode", "adaptive");
        awaitSnapshot(lease, other);
        db.execute("INSERT INTO lease VALUES (1, 0, '2026-01-01'), (2, 0, '9999-12-31'), (3, 0, '2026-01-01')");
        awaitState(lease, PARKED);
        log.awaitLine("ERROR " + lease + " is parked", "[ends]");
        insert("other", 1, 1);
        awaitSent(other, "c 1");
        assertThat(sent(lease)).containsExactly("c 1");

        rig.restart("time.precision.mode", null);
        awaitSent(lease, "c 1", "c 2", "c 3");
    }

    @Test
    void aBadValueInASnapshotParksItsTableAndFreesTheTaskForTheNextSnapshot() {
        db.execute(
                "CREATE TABLE lease (" + COLUMNS + ", ends datetime2(7))",
                "INSERT INTO lease VALUES (1, 0, '2026-01-01'), (2, 0, '9999-12-31')");
        Table lease = db.enableCdc("lease");
        start("on.table.error", "park", "time.precision.mode", "adaptive");
        awaitState(lease, PARKED);
        awaitSent(visit, "r 1", "r 2");

        rig.restart("time.precision.mode", null);
        awaitSent(lease, "r 1", "r 2");
    }

    @Test
    void whenNeededSnapshotsOnlyThatTableAgainAndSaysWhatItCannotRepair() {
        insert("other", 1, 1);
        db.awaitCapture("dbo_other", 1);
        gap();
        rig.restart("snapshot.mode", "when_needed");

        awaitSent(visit, "r 1", "r 2", "c 4", "r 2", "r 3", "r 4");
        log.awaitLine("WARN", visit.toString(), "Deletes inside the gap are not repaired");
        insert("other", 2, 2);
        awaitSent(other, "r 1", "c 2");
    }

    @Test
    void whenNeededDoesNotSnapshotATableThatIsExcludedFromSnapshots() {
        gap();
        rig.restart("snapshot.mode", "when_needed", "snapshot.exclude.collection.list", "dbo.visit");

        assertThat(rig.awaitFailure()).hasMessageContainingAll(visit.toString(), "cannot prove");
    }

    /** While the connector is down, cleanup takes the delete of 1 and the insert of 3, and leaves the insert of 4. */
    private Lsn gap() {
        start();
        awaitSnapshot(visit, other);
        rig.stop();
        db.execute(
                "DELETE FROM visit WHERE id = 1", "INSERT INTO visit VALUES (3, 0)", "INSERT INTO visit VALUES (4, 0)");
        db.awaitCapture("dbo_visit", 3);
        Lsn oldest = db.maxLsn();
        db.cleanUp("dbo_visit", oldest);
        return oldest;
    }

    static List<Map<String, Object>> offsetsIn(String message) throws IOException {
        List<Map<String, Object>> offsets = new ArrayList<>();
        for (Matcher body = Pattern.compile("-d '(.*)'").matcher(message); body.find(); ) {
            offsets.add(Http.JSON.convertValue(
                    Http.JSON.readTree(body.group(1)).at("/offsets/0/offset"),
                    new TypeReference<Map<String, Object>>() {}));
        }
        return offsets;
    }
}
