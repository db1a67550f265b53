package dev.tidemark.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.capture.port.Report;
import dev.tidemark.model.DatabaseNote;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.TableNote;
import org.junit.jupiter.api.Test;

/** One case for each of {@link ConnectorMutants}. */
class ConnectorRulesTest extends ConnectorScript {
    @Test
    void aLateTableStartsWithItsFirstChange() {
        startAndStop();
        world.dba.enable(b);
        put(b, 1, 2);

        world.settle();

        assertThat(topic("B")).containsExactly("1=1", "2=2");
    }

    @Test
    void cleanupOfALateTableIsAGap() {
        startAndStop();
        world.dba.enable(b);
        put(b, 1);
        long cut = put(b, 2);
        world.server.raiseMarks(cut, instance -> instance.table() == b.index);

        rounds(3);

        assertThat(failure()).contains("[B] from its first change");
    }

    @Test
    void aRestartMakesNoTableLate() {
        world.dba.enable(b);
        put(b, 1);
        world.server.cleanUp(put(b, 2));
        unstoredRounds(1);
        world.kill(
                message -> !(message instanceof Message.OfTable of && of.name().equals(b.name)));

        rounds(3);
        put(b, 3);
        rounds(1);

        assertThat(failure()).isEmpty();
        assertThat(topic("B")).containsExactly("3=3");
    }

    @Test
    void aTableAddedAfterDebeziumGetsItsSnapshot() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        scenario.startFrom = new StartFrom.Debezium();
        scenario.debeziumStoppedAt = new Position.Through(Lsns.lsn(put(b, 1)));
        startAndStop();
        world.dba.enable(b);
        world.server.captureAll();

        rounds(5);

        assertThat(topic("B")).containsExactly("1=1");
    }

    @Test
    void debeziumsOffsetIsNotSkippedUnasked() {
        scenario.debeziumStoppedAt = new Position.Through(Lsns.lsn(put(a, 1)));
        put(a, 2);

        world.settle();

        assertThat(failure()).contains("set start.from=debezium");
        assertThat(topic("A")).containsExactly("2=2");
    }

    @Test
    void aRenamedTablesUnreadChangesGoOutUnderItsFormerName() {
        startAndStop();
        put(a, 1);
        rename(a, "C");

        world.settle();
        put(a, 2);
        world.settle();

        assertThat(topic("A")).containsExactly("1=1");
        assertThat(topic("C")).containsExactly("2=2");
    }

    @Test
    void aTableDroppedDuringAStopIsReported() {
        startAndStop();
        world.dba.drop(a);

        rounds(1);

        assertThat(reports()).contains(Report.Kind.TABLE_MISSING);
    }

    @Test
    void aNewTopicGetsASnapshot() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        put(a, 1);
        world.settle();

        world.operator.reconfigure(world.setup.withNewPrefix());
        world.settle();

        assertThat(topic("A")).containsExactly("1=1");
    }

    @Test
    void aNewKeyStopsTheTable() {
        world.settle();
        put(a, 1);

        world.operator.reconfigure(world.setup.withKeyChanged());
        rounds(2);

        assertThat(failure()).contains("has changed from (id int32) to (code int32)");
        assertThat(topic("A")).isEmpty();
    }

    @Test
    void aSnapshotStartsOverInAnotherOrder() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        scenario.chunkRows = 1;
        put(a, 1, 2, 3);
        rounds(2);
        world.stop();
        a.descending = true;

        world.settle();

        assertThat(topic("A")).containsExactly("1=1", "3=3", "2=2", "1=1");
    }

    @Test
    void aKeylessTableStartsWhenItsTurnComes() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        scenario.chunkRows = 1;
        b.keyless = true;
        world.dba.enable(b);
        put(a, 1, 2, 3);
        rounds(2);
        put(b, 1);

        world.settle();

        assertThat(topic("B")).containsExactly("1=4");
    }

    @Test
    void anExclusionFollowsARenamedTable() {
        world.setup = Setup.PLAIN.withLists("", false, "A");
        startAndStop();
        rename(a, "C");

        rounds(5);
        put(a, 1);
        rounds(2);

        assertThat(topic("C")).isEmpty();
        assertThat(reports()).contains(Report.Kind.TABLE_LEFT_OUT);
    }

    @Test
    void aNewTableWaitsWhileAnEntryHidesNothing() {
        world.setup = Setup.PLAIN.withLists("", false, "S");
        startAndStop();
        world.dba.enablePastUnmetEntry(b);
        put(a, 1);
        put(b, 1);
        rounds(4);
        assertThat(topic("A")).containsExactly("1=1");
        assertThat(topic("B")).isEmpty();

        world.settle();
        assertThat(topic("B")).containsExactly("1=2");
    }

    @Test
    void anOffsetSetByHandHandsOverNothingOfAnExcludedTable() {
        world.setup = Setup.PLAIN.withLists("", false, "B");
        world.dba.enable(b);
        startAndStop();
        world.dba.drop(a);
        world.offsets.put(a.name, Offset.at(new Position.Before(Lsns.lsn(put(b, 1)))));
        rename(b, "A");
        rounds(3);
        world.stop();
        rename(b, "C");
        rounds(3);

        assertThat(topic("A")).isEmpty();
        assertThat(topic("C")).isEmpty();
    }

    @Test
    void changesLeftBehindAnExcludedNameStayReported() {
        world.setup = Setup.PLAIN.withLists("", false, "S");
        startAndStop();
        put(a, 1);
        rename(a, "S");
        rounds(2);
        world.operator.reconfigure(Setup.PLAIN);
        world.reports.clear();
        rounds(3);

        assertThat(world.reports)
                .anyMatch(report -> report.kind() == Report.Kind.TABLE_MISSING
                        && Setup.name("A").equals(report.table()));
    }

    @Test
    void anEarlierOffsetUnderTheSameNameSettlesNoHandover() {
        world.settle();
        TableNote back = world.tableNotes
                .get(a.objectId)
                .renamed(a.name, new TableNote.Handover(Setup.name("C"), Lsns.lsn(put(a, 1))));

        assertThat(back.isSettledBy((Offset) world.offsets.get(a.name))).isFalse();
        world.settle();
        assertThat(back.isSettledBy((Offset) world.offsets.get(a.name))).isTrue();
    }

    @Test
    void aGivenStartWaitsForTheTablesNote() {
        scenario.startFrom = new StartFrom.AtLsn(Lsns.lsn(put(a, 1)));
        unstoredRounds(1);
        world.kill(message -> message instanceof Message.OfNote of && of.note() instanceof DatabaseNote);
        unstoredRounds(3);
        assertThat(topic("A")).isEmpty();

        rounds(2);
        assertThat(topic("A")).containsExactly("1=1");
    }

    @Test
    void aHandoverToANameThatIsNotChosenStaysReported() {
        world.setup = Setup.PLAIN.withLists("ACD", false, "");
        startAndStop();
        rename(a, "S");
        rounds(6);
        world.stop();
        rename(a, "D");
        world.reports.clear();
        rounds(3);

        assertThat(world.reports)
                .anyMatch(report -> report.kind() == Report.Kind.TABLE_MISSING
                        && Setup.name("A").equals(report.table()));
    }
}
