package dev.tidemark.simulation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One way to break a rule: a piece of the product's source, and what replaces it.
 *
 * @param test the method of {@link RulesTest}, or of {@link ConnectorRulesTest}, that must fail
 * @param type a class below {@code dev.tidemark}
 */
record Mutant(int rule, String fault, String test, String type, String original, String replacement) {
    /** Rule 11 is about cost, which schedules do not judge. */
    static final int RULE_OF_COST = 11;

    static final List<Mutant> ALL = List.of(
            new Mutant(
                    1,
                    "The offset leaves out command_id",
                    "rule1ResumesInTheServersOrderThoughSeqvalRunsBackwards",
                    "records.OffsetFormat",
                    "asLong(inside.row().commandId())",
                    "null"),
            new Mutant(
                    1,
                    "LSN bytes compare as signed",
                    "rule1ComparesLsnsUnsigned",
                    "model.Lsn",
                    "Short.compareUnsigned(low, other.low)",
                    "Short.compare(low, other.low)"),
            new Mutant(
                    1,
                    "A position is resumed in the other read mode's order",
                    "rule1ReadsTheOpenTransactionAgainInAnotherReadMode",
                    "capture.Router",
                    "&& inside.mode() == settings.readMode()",
                    "&& true"),
            new Mutant(
                    2,
                    "No extra row is fetched",
                    "rule2APageOfOneRowStillHoldsAWholeUpdate",
                    "capture.PageFeed",
                    "pageRows + 1);",
                    "pageRows);"),
            new Mutant(
                    2,
                    "The trimmed count ends a range",
                    "rule2APageOfOneRowStillHoldsAWholeUpdate",
                    "capture.Changes",
                    "!hasExtraRow && !page.cutShort()",
                    "end <= pageRows && !page.cutShort()"),
            new Mutant(
                    3,
                    "A delete carries the position, ahead of its tombstone",
                    "rule3ACrashBetweenADeleteAndItsTombstoneRepeatsBoth",
                    "records.RecordFactory",
                    "tombstone ? current : reached",
                    "reached"),
            new Mutant(
                    3,
                    "A changed key's tombstone carries the position",
                    "rule3ACrashInsideAChangedKeyRepeatsTheWholeChange",
                    "records.RecordFactory",
                    "current, current, out",
                    "current, reached, out"),
            new Mutant(
                    4,
                    "The bound is read after the rows",
                    "rule4ACommitThatIsCapturedAfterThePageIsNotPassedOver",
                    "capture.RetentionGuard",
                    "reached.movedTo(read.route().end(), read.endTime())",
                    "ports.database().bound(Lsn.ZERO).filter(b -> read.route().end() instanceof Position.Through)"
                            + ".map(b -> reached.movedTo(new Position.Through(b.lsn()), b.localCommitTime()))"
                            + ".orElse(reached.movedTo(read.route().end(), read.endTime()))"),
            new Mutant(
                    4,
                    "A new bound does not renew the list of instances",
                    "rule4ListsInstancesBeforeReadingUpToANewBound",
                    "capture.Bounds",
                    "bound.get().instancesMayHaveChanged()",
                    "false"),
            new Mutant(
                    4,
                    "A locked catalog is passed over though an instance may be new",
                    "rule4ALockedCatalogHoldsTheBoundBelowANewInstanceButNotTheBacklog",
                    "capture.Bounds",
                    "instances.refresh();",
                    "instances.listSoon(); instances.refreshIfStale();"),
            new Mutant(
                    5,
                    "The mark from before the page is trusted",
                    "rule5APageThatCleanupOvertookIsNotReleased",
                    "capture.RetentionGuard",
                    "mark.isAbove(read.from().lsn())",
                    "read.route().instance().startLsn().isAbove(read.from().lsn())"),
            new Mutant(
                    5,
                    "A batch reads its marks before its pages",
                    "rule5TheMarksOfABatchAreReadAfterItsPages",
                    "capture.PageFeed",
                    "batch = ports.database().pages(requests, room);",
                    "var marks = ports.database().lowWaterMarks(requests.stream().map(PageRequest::instance).toList());"
                            + " batch = new PageBatch(ports.database().pages(requests, room).pages(), marks);"),
            new Mutant(
                    5,
                    "A batch's mark vouches for what is looked up after it",
                    "rule5AMarkDoesNotVouchForWhatIsLookedUpAfterIt",
                    "capture.PageFeed",
                    "return nothingLookedUp ?",
                    "return true ?"),
            new Mutant(
                    5,
                    "An unknown mark is fine",
                    "rule5AnUnknownMarkIsNotFine",
                    "capture.RetentionGuard",
                    "marks.get(read.route().instance())",
                    "marks.getOrDefault(read.route().instance(), Lsn.ZERO)"),
            new Mutant(
                    5,
                    "A mark at the position is a gap",
                    "rule5AMarkAtThePositionIsNoGap",
                    "capture.RetentionGuard",
                    "mark.isAbove(read.from().lsn())",
                    "!mark.isBelow(read.from().lsn())"),
            new Mutant(
                    6,
                    "Idle tables send no heartbeat",
                    "rule6AnIdleTableOutrunsCleanup",
                    "capture.Delivery",
                    "stream.heartbeatIfNoneSince(heartbeatsDue);",
                    ";"),
            new Mutant(
                    7,
                    "Data does not wait for the start to be stored",
                    "rule7SendsNoDataUntilTheStartIsStored",
                    "capture.StartGuard",
                    "start.unstored != null || start.awaitsNote ||",
                    ""),
            new Mutant(
                    8,
                    "A copied row carries its chunk's last key",
                    "rule8ASnapshotResumesAtItsLastStoredKey",
                    "capture.TableStream",
                    "new Snapshot.Running(row.key(), order,",
                    "new Snapshot.Running(rows.get(rows.size() - 1).key(), order,"),
            new Mutant(
                    8,
                    "A range that fell short is joined to the next",
                    "rule8ARowInsertedIntoARangePushesNoOtherOutOfTheSnapshot",
                    "capture.port.Range",
                    "return place;",
                    "return place < 0 ? rows.size() - 1 : place;"),
            new Mutant(
                    8,
                    "Changes overtake an older single pass",
                    "rule8ASinglePassNeverOverwritesANewerChange",
                    "capture.Snapshotter",
                    "open.source().holdsStream()",
                    "false"),
            new Mutant(
                    8,
                    "A finished copy moves the stream to the bound",
                    "rule8ANewSnapshotKeepsTheStreamsPosition",
                    "capture.Snapshotter",
                    "stream.offset().withSnapshot(Snapshot.NONE)",
                    "stream.offset().withSnapshot(Snapshot.NONE).movedTo(route.end(), null)"),
            new Mutant(
                    8,
                    "A backfill's rows say that it is done",
                    "rule8ACrashAmongTheRowsOfABackfillRepeatsThem",
                    "capture.Backfiller",
                    "ofBackfill(), stream.offset(),",
                    "ofBackfill(), stream.offset().withBackfills(stream.offset().backfills().withDone(name)),"),
            new Mutant(
                    8,
                    "A backfill starts over after a restart",
                    "rule8ABackfillResumesAfterACrashAndRunsOnce",
                    "capture.Backfiller",
                    "running.version().equals(version)",
                    "false"),
            new Mutant(
                    9,
                    "The older instance is read past the newer one's start",
                    "rule9SwitchesInstancesAtTheNewerOnesStart",
                    "capture.Router",
                    "instance.equals(newest) || newest.startLsn().isAbove(bound)",
                    "true"),
            new Mutant(
                    9,
                    "Any newer instance is a successor",
                    "rule9NeverMovesToAnotherTeamsInstance",
                    "model.InstanceChooser",
                    "columns.apply(newer).succeeds(describe(older, own))",
                    "true"),
            new Mutant(
                    9,
                    "The offset does not say which instance is ours",
                    "rule9NeverMovesToAnotherTeamsInstance",
                    "records.OffsetFormat",
                    "put(fields, offset.instance());",
                    ""),
            new Mutant(
                    9,
                    "A transaction is resumed in another instance",
                    "rule9ReadsATransactionAgainWholeIfItsInstanceIsGone",
                    "capture.Router",
                    "!canResume(inside, instance)",
                    "inside.mode() != settings.readMode()"),
            new Mutant(
                    10,
                    "The position's commit time is not checked",
                    "rule10FindsARestoreThatNewCommitsHaveOvertaken",
                    "capture.HistoryCheck",
                    "checkCommit(stream);",
                    ";"),
            new Mutant(
                    10,
                    "A lagging replica is taken for a restore",
                    "rule10WaitsForALaggingReplica",
                    "capture.HistoryCheck",
                    "!history.readOnly() && !neverReached",
                    "!neverReached"),
            new Mutant(
                    10,
                    "The table's object id is not checked",
                    "rule10FindsAnotherTableRenamedIntoPlace",
                    "capture.HistoryCheck",
                    "offset.sourceObjectId() != objectId",
                    "false"),
            new Mutant(
                    10,
                    "Any instance with that start vouches for an unreached position",
                    "rule10AnUnreachedStartHoldsOnlyForTheInstanceThatHadIt",
                    "capture.HistoryCheck",
                    "earliest.createdAt().equals(stream.offset().commitTime())",
                    "stream.offset().commitTime() != null"),
            new Mutant(
                    11,
                    "A snapshot waits for the capture job to reach its start",
                    "rule11ASnapshotDoesNotWaitForTheCaptureJobToReachItsStart",
                    "capture.StartGuard",
                    "chooser.isEnabling(stream, start.position())",
                    "false"),
            new Mutant(
                    11,
                    "Each page of a backlog waits for a locked bound",
                    "rule11ABacklogSeldomWaitsForALockedBound",
                    "capture.Bounds",
                    "began.isAfter(workUntil)",
                    "true"),
            new Mutant(
                    11,
                    "Each page of a backlog waits for a distant bound",
                    "rule11ABacklogSeldomWaitsForADistantBound",
                    "capture.Bounds",
                    "wait.multipliedBy(WORK_PER_TRIP)",
                    "Duration.ZERO"),
            new Mutant(
                    11,
                    "A locked catalog stops every stream",
                    "rule11ALockedCatalogHoldsUpNoStream",
                    "capture.Instances",
                    "error.kind() != DatabaseException.Kind.CONTENTION",
                    "true"),
            new Mutant(
                    11,
                    "Each table is asked apart whether it changed",
                    "rule11FindsTheOneChangedTableOfManyInOneStatement",
                    "capture.Streamer",
                    "positions.size() <= 1",
                    "true"),
            new Mutant(
                    11,
                    "Each busy table costs its own round trips",
                    "rule11ReadsBusyTablesAndTheirMarksInOneBatch",
                    "capture.PageFeed",
                    "tables > 1",
                    "false"),
            new Mutant(
                    11,
                    "A batch has no limit in bytes",
                    "rule11ABatchIsBoundedInBytesThoughItsRowsAreLargerThanExpected",
                    "capture.PageFeed",
                    "pages(requests, room)",
                    "pages(requests, Long.MAX_VALUE)"),
            new Mutant(
                    11,
                    "A page has no limit in bytes",
                    "rule11ReleasesALargeTransactionInPiecesBoundedInBytes",
                    "capture.PageFeed",
                    "Math.min(batchBytes - held, pageBytes)",
                    "Long.MAX_VALUE"),
            new Mutant(
                    12,
                    "A snapshot that lacked rows resumes at its last key",
                    "rule12ASnapshotThatLackedRowsStartsAgain",
                    "capture.Snapshotter",
                    "wanted ? Snapshot.REQUESTED",
                    "wanted ? stream.offset().snapshot()"),
            new Mutant(
                    6,
                    "A heartbeat promises what has only been read",
                    "rule6AHeartbeatPromisesNothingThatKafkaHasYetToAcknowledge",
                    "model.Completeness",
                    "stored.position().lastPassed(),",
                    "current.position().lastPassed(),"),
            new Mutant(
                    16,
                    "The merge goes on past a page that is unfinished",
                    "rule16TablesTakeTurnsInsideATransactionAtAnyPageSize",
                    "capture.Merge",
                    "if (!limit.hasPassed(commit))",
                    "if (false)"),
            new Mutant(
                    16,
                    "A table that cannot be read is passed over",
                    "rule16ATableThatCannotBeReadHoldsTheDatabase",
                    "capture.Merge",
                    "lanes.add(lane);",
                    "if (route != null) lanes.add(lane);"),
            new Mutant(
                    16,
                    "No mark vouches for a lane",
                    "rule16AQuietTableThatCleanupOvertookStopsTheOthers",
                    "capture.Lane",
                    "boolean whole =",
                    "boolean whole = true ||"),
            new Mutant(
                    16,
                    "Counting resumes at each table's own position",
                    "rule16ATransactionIsCountedWholeThoughOnlyOneOffsetWasStored",
                    "capture.Recount",
                    "lane.restartAt(from);",
                    ""),
            new Mutant(
                    16,
                    "Only the tables say which transactions are unfinished",
                    "rule16AnEndThatACrashLostIsSentThoughEveryTableHasPassedIt",
                    "records.Transactions",
                    "last = stored.get();",
                    "last = new TransactionMark(stored.get().commit(), true);"),
            new Mutant(
                    17,
                    "The server is trusted to order a key that no index holds",
                    "rule17RowsLeaveTheKeysThatOthersTakeFirst",
                    "capture.KeyMove",
                    "layout.keyKind() == Layout.KeyKind.UNIQUE &&",
                    ""),
            new Mutant(
                    17,
                    "Rows with no command id are trusted to be in order",
                    "rule17HoldsAcrossRestartsWithNoCommandIdsAndRoomForOneRow",
                    "capture.KeyMove",
                    "change.key().commandId() != null",
                    "true"),
            new Mutant(
                    17,
                    "A restart forgets which rows have left already",
                    "rule17HoldsAcrossRestartsWithNoCommandIdsAndRoomForOneRow",
                    "capture.OpenTransaction",
                    "after(previous).compareTo(safeUpTo) <= 0",
                    "true"),
            new Mutant(
                    17,
                    "A row that leaves is never the one that arrived",
                    "rule17ARowThatMovesTwiceLeavesAfterItArrives",
                    "capture.KeyHandovers",
                    "!arrival.mayBeUndoneBy(departure)",
                    "true"));

    Path file() {
        return Path.of("src/main/java/dev/tidemark", type.replace('.', '/') + ".java");
    }

    /** Line breaks in the source do not matter, but the piece must be there exactly once. */
    String mutatedSource() throws IOException {
        String piece = Arrays.stream(original.split(" ")).map(Pattern::quote).collect(Collectors.joining("\\s+"));
        String[] around = Files.readString(file()).split(piece, -1);
        if (around.length != 2) {
            throw new IllegalStateException("The mutant \"" + fault + "\" needs `" + original + "` once in " + file()
                    + ", which has it " + (around.length - 1) + " times. Bring the mutant up to date.");
        }
        return around[0] + replacement + around[1];
    }
}
