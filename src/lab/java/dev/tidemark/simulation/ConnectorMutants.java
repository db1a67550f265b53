package dev.tidemark.simulation;

import java.util.List;

/** Faults in discovery, starts and settings. Their tests are in {@link ConnectorRulesTest}. */
final class ConnectorMutants {
    static final List<Mutant> ALL = List.of(
            new Mutant(
                    7,
                    "A late table starts at the bound",
                    "aLateTableStartsWithItsFirstChange",
                    "capture.StartChooser",
                    "return Optional.of(late(stream, earliest));",
                    "late(stream, earliest);"),
            new Mutant(
                    7,
                    "Cleanup of a late table is no gap",
                    "cleanupOfALateTableIsAGap",
                    "capture.StartChooser",
                    "if (instances.wasCleaned(earliest)) { throw new GapException(\"Cannot read \" + stream.table()",
                    "if (false) { throw new GapException(\"Cannot read \" + stream.table()"),
            new Mutant(
                    7,
                    "A restart makes a table late",
                    "aRestartMakesNoTableLate",
                    "capture.StartChooser",
                    "!hasItsPoint && firstStart.precedes(earliest)",
                    "!ports.offsets().read(instances.names().values()).isEmpty()"),
            new Mutant(
                    7,
                    "A table added under start.from=debezium gets no snapshot",
                    "aTableAddedAfterDebeziumGetsItsSnapshot",
                    "capture.StartChooser",
                    "return settings.snapshots(stream) ?",
                    "return settings.snapshots(stream) && !(settings.startFrom() instanceof StartFrom.Debezium) ?"),
            new Mutant(
                    7,
                    "Debezium's offset is skipped unasked",
                    "debeziumsOffsetIsNotSkippedUnasked",
                    "capture.FirstStart",
                    "ports.offsets().hasDebeziumOffset(database)",
                    "false"),
            new Mutant(
                    7,
                    "A keyless table starts before its turn",
                    "aKeylessTableStartsWhenItsTurnComes",
                    "capture.KeylessSnapshots",
                    "isKeyless && !hasTurn",
                    "false"),
            new Mutant(
                    13,
                    "A new table is sent past an entry that hides nothing",
                    "aNewTableWaitsWhileAnEntryHidesNothing",
                    "capture.Clearance",
                    "known ? Optional.empty()",
                    "true ? Optional.empty()"),
            new Mutant(
                    13,
                    "A rename lifts an exclusion",
                    "anExclusionFollowsARenamedTable",
                    "capture.Census",
                    "excluded.contains(former)",
                    "false"),
            new Mutant(
                    14,
                    "A rename loses unread changes",
                    "aRenamedTablesUnreadChangesGoOutUnderItsFormerName",
                    "capture.Renames",
                    "!wanted || offset.isEmpty()",
                    "true"),
            new Mutant(
                    14,
                    "A drop during a stop is not reported",
                    "aTableDroppedDuringAStopIsReported",
                    "capture.Roster",
                    "gone.removeAll(listed.keySet());",
                    "gone.clear();"),
            new Mutant(
                    14,
                    "The report of a stranded name vanishes",
                    "changesLeftBehindAnExcludedNameStayReported",
                    "capture.Census",
                    "note.stranded().contains(name)",
                    "false"),
            new Mutant(
                    14,
                    "A new topic gets no snapshot",
                    "aNewTopicGetsASnapshot",
                    "capture.Destinations",
                    "settings.snapshots(stream) || stream.needsSnapshot()",
                    "stream.needsSnapshot()"),
            new Mutant(
                    14,
                    "A new key goes on in the same topic",
                    "aNewKeyStopsTheTable",
                    "capture.Destinations",
                    "!before.key().equals(now.key())",
                    "false"),
            new Mutant(
                    14,
                    "A snapshot resumes in another order",
                    "aSnapshotStartsOverInAnotherOrder",
                    "capture.Snapshotter",
                    "!running.order().equals(order)",
                    "false"));

    private ConnectorMutants() {}
}
