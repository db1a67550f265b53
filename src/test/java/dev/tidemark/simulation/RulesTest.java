package dev.tidemark.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.capture.CommitOrder;
import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.port.Report;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.TableNote;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A case or more for each of capture's rules. {@code ./dev mutants} shows that they fail when the rule is broken. */
class RulesTest extends Script {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(2);

    @Test
    void rule1ResumesInTheServersOrderThoughSeqvalRunsBackwards() {
        scenario.pageRows = 1;
        put(1, 2);
        start();
        commit(transaction -> transaction.deferredUpdate(0, 1));

        for (int change = 0; change < 5; change++) {
            rounds(1);
            restart();
        }

        assertThat(topic()).containsExactly("1=0", "1=0", "2=0", "2=0", "2=5", "3=6");
    }

    @Test
    void rule1ComparesLsnsUnsigned() {
        scenario.firstLsn = 0x8000 - Server.STRIDE;
        start();
        put(1);

        rounds(2);

        assertThat(topic()).containsExactly("1=1");
    }

    @Test
    void rule1ReadsTheOpenTransactionAgainInAnotherReadMode() {
        scenario.pageRows = 2;
        put(1, 2);
        start();
        commit(transaction -> transaction.deferredUpdate(0, 0));
        rounds(1);

        world().operator.restart(ReadMode.FUNCTION);
        rounds(5);

        assertThat(topic()).containsExactly("1=0", "1=0", "2=0", "2=0", "1=0", "1=0", "1=5", "2=0", "2=0", "2=6");
        assertThat(reports()).containsOnlyOnce(Report.Kind.TRANSACTION_REPEATED);
    }

    @Test
    void rule1WarnsOfRowsWithNoCommandId() {
        scenario.commandIdsFrom = Long.MAX_VALUE;
        scenario.pageRows = 1;
        start();
        put(1, 2);

        rounds(3);

        assertThat(topic()).containsExactly("1=1", "2=2");
        assertThat(reports()).containsOnlyOnce(Report.Kind.NO_COMMAND_ID);
    }

    @Test
    void rule2APageOfOneRowStillHoldsAWholeUpdate() {
        scenario.pageRows = 1;
        put(1, 2);
        start();
        put(1, 2, 3);

        rounds(4);

        assertThat(topic()).containsExactly("1=3", "2=4", "3=5");
    }

    @Test
    void rule3ACrashBetweenADeleteAndItsTombstoneRepeatsBoth() {
        put(1);
        start();
        commit(transaction -> transaction.delete(0, 1));

        crashAfterRecords(1);

        assertThat(topic()).containsExactly("1=0", "1=0", "1=0");
    }

    @Test
    void rule3ACrashInsideAChangedKeyRepeatsTheWholeChange() {
        put(1);
        start();
        commit(transaction -> transaction.rekeyInPlace(0, 1, 2));

        crashAfterRecords(2);

        assertThat(topic()).containsExactly("1=0", "1=0", "1=0", "1=0", "2=2");
    }

    @Test
    void rule4ACommitThatIsCapturedAfterThePageIsNotPassedOver() {
        start();
        put(1);
        once(Step.MARKS, () -> put(2));

        rounds(2);

        assertThat(topic()).containsExactly("1=1", "2=2");
    }

    @Test
    void rule4ListsInstancesBeforeReadingUpToANewBound() {
        start();
        enableAnotherInstance();
        put(1);

        rounds(2);

        assertThat(instancesRead()).containsExactly("T0b");
    }

    @Test
    void rule4ALockedCatalogHoldsTheBoundBelowANewInstanceButNotTheBacklog() {
        scenario.pageRows = 1;
        start();
        put(1, 2, 3);
        rounds(1);
        enableAnotherInstance();
        put(4);
        lock(Step.INSTANCES);
        rounds(20);
        assertThat(instancesRead()).containsExactly("T0a", "T0a", "T0a");

        world().interleaving = Interleaving.NONE;
        rounds(3);
        assertThat(instancesRead()).endsWith("T0a", "T0b");
    }

    @Test
    void rule5APageThatCleanupOvertookIsNotReleased() {
        start();
        put(1);
        long cut = put(2);
        once(Step.NEXT_ROW, () -> server().cleanUp(cut));

        rounds(2);

        assertThat(topic()).isEmpty();
        assertThat(failure()).contains("[T0]", "cannot prove", Lsns.lsn(cut).toString());
    }

    @Test
    void rule5TheMarksOfABatchAreReadAfterItsPages() {
        scenario.tables = 2;
        start();
        commit(transaction -> transaction.put(1, 1));
        put(1);
        long cut = put(2);
        once(Step.NEXT_ROW, () -> server().cleanUp(cut));

        rounds(2);

        assertThat(topic()).isEmpty();
        assertThat(failure()).contains("cannot prove");
    }

    @Test
    void rule5AMarkDoesNotVouchForWhatIsLookedUpAfterIt() {
        scenario.tables = 2;
        scenario.keyKind = Layout.KeyKind.ALONE;
        scenario.pageRows = 2;
        put(1, 2);
        start();
        commit(transaction -> transaction.shiftInPlace(0, 1));
        long cut = commit(transaction -> transaction.put(1, 1));
        once(Step.MARKS, () -> once(Step.PAGE, () -> server().cleanUp(cut)));

        rounds(2);

        assertThat(topic()).isEmpty();
        assertThat(failure()).contains("cannot prove");
    }

    @Test
    void rule5AnUnknownMarkIsNotFine() {
        start();
        Position before = storedPosition();
        put(1);
        server().cleanUp(put(2));
        task().connection.hideMarksOnce();

        rounds(1);

        assertThat(topic()).isEmpty();
        assertThat(storedPosition()).isEqualTo(before);
    }

    @Test
    void rule5AMarkAtThePositionIsNoGap() {
        start();
        long cut = put(1);
        rounds(1);
        server().cleanUp(cut);
        put(2);

        rounds(1);

        assertThat(topic()).containsExactly("1=1", "2=2");
    }

    @Test
    void rule5Error313OfAChangeFunctionBecomesTheGapMessage() {
        scenario.readMode = ReadMode.FUNCTION;
        start();
        put(1);
        server().cleanUp(put(2));

        rounds(3);

        assertThat(topic()).isEmpty();
        assertThat(failure()).contains("cannot prove").doesNotContain("313");
    }

    @Test
    void rule6AnIdleTableOutrunsCleanup() {
        start();
        long cut = idleRow();
        server().pass(Scenario.HEARTBEAT_INTERVAL);
        rounds(1);
        server().cleanUp(cut);

        restart();
        rounds(2);

        assertThat(storedPosition()).isEqualTo(new Position.Through(Lsns.lsn(cut)));
        assertThat(failure()).isEmpty();
    }

    @Test
    void rule7SendsNoDataUntilTheStartIsStored() {
        world().start();
        unacknowledgedRounds(1);
        put(1);
        unacknowledgedRounds(3);
        task().producer.acknowledge(Integer.MAX_VALUE);
        assertThat(topic()).isEmpty();
        assertThat(reports()).contains(Report.Kind.AWAITING_START);

        rounds(3);

        assertThat(topic()).containsExactly("1=1");
    }

    @Test
    void rule7KeepsAnEarlierStartThatTheOldTaskStored() {
        world().start();
        unacknowledgedRounds(1);
        put(1);
        world().rebalance(false);
        unacknowledgedRounds(1);
        world().lingering().producer.drain();

        rounds(3);

        assertThat(topic()).containsExactly("1=1");
    }

    @Test
    void rule7FailsWithTheCauseIfTheStartIsNeverStored() {
        world().start();
        unacknowledgedRounds(1);
        server().pass(Duration.ofMinutes(11));

        assertThatThrownBy(task()::round).hasMessageContaining("the heartbeat topic exists");
    }

    @Test
    void rule8ASnapshotResumesAtItsLastStoredKey() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        put(1, 2, 3);
        world().start();
        rounds(1);

        crashAfterRecords(1);

        assertThat(topic()).containsExactly("1=1", "2=2", "3=3");
    }

    @Test
    void rule8ARowInsertedIntoARangePushesNoOtherOutOfTheSnapshot() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        scenario.snapshotThreads = 2;
        scenario.chunkRows = 1;
        put(2, 3);
        world().start();
        once(Step.CHUNK, () -> once(Step.CHUNK, () -> put(1)));

        rounds(6);

        assertThat(topic()).containsExactly("1=3", "1=3", "2=1", "3=2");
    }

    @Test
    void rule8ARangeThatOutgrowsTheNextOnesStartSendsNoRowTwice() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        scenario.snapshotThreads = 2;
        scenario.chunkRows = 3;
        put(1, 2, 3, 4, 5);
        world().start();

        rounds(6);

        assertThat(topic()).containsExactly("1=1", "2=2", "3=3", "4=4", "5=5");
    }

    @Test
    void rule8ASinglePassNeverOverwritesANewerChange() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        scenario.snapshotInOnePass = 0;
        put(1);
        world().start();
        rounds(2);
        put(1);

        rounds(3);

        assertThat(topic()).containsExactly("1=1", "1=2");
    }

    @Test
    void rule8ANewSnapshotKeepsTheStreamsPosition() {
        scenario.pageRows = 1;
        put(1, 2, 3);
        start();
        commit(transaction -> transaction.delete(0, 1));
        commit(transaction -> transaction.delete(0, 2));

        world().operator.requestSnapshot(0);
        rounds(3);

        assertThat(topic()).containsExactly("1=0", "1=0", "3=3", "2=0", "2=0");
    }

    @Test
    void rule8ABackfillResumesAfterACrashAndRunsOnce() {
        scenario.chunkRows = 2;
        put(1, 3);
        start();
        world().operator.backfill(0, BackfillRows.ofKeys(1, 1, 2, 3));
        rounds(1);
        crash();
        rounds(3);
        restart();
        rounds(3);

        assertThat(topic()).containsExactly("1=1", "2=0", "2=0", "3=2");
    }

    @Test
    void rule8ACrashAmongTheRowsOfABackfillRepeatsThem() {
        put(1, 2);
        start();
        world().operator.backfill(0, BackfillRows.ofKeys(1, 1, 2));
        crashAfterRecords(1);

        assertThat(topic()).containsExactly("1=1", "1=1", "2=2");
    }

    @Test
    void rule8ABackfillWaitsForASnapshot() {
        scenario.tables = 2;
        scenario.chunkRows = 1;
        commit(transaction -> transaction.put(1, 1, 2, 3));
        start();
        world().operator.backfill(0, BackfillRows.ofKeys(1, 1));
        world().operator.requestSnapshot(1);
        rounds(2);
        assertThat(topic(1)).hasSize(2);
        assertThat(topic(0)).isEmpty();

        rounds(3);
        assertThat(topic(0)).containsExactly("1=0", "1=0");
    }

    @Test
    void rule9SwitchesInstancesAtTheNewerOnesStart() {
        start();
        put(1);
        enableAnotherInstance();
        put(2);

        rounds(3);

        assertThat(instancesRead()).containsExactly("T0a", "T0b");
    }

    @Test
    void rule9NeverMovesToAnotherTeamsInstance() {
        start();
        put(1);
        server().enableForeign(0);
        put(2);

        rounds(3);
        server().pass(Duration.ofHours(1));
        rounds(2);
        assertThat(storedPosition()).isInstanceOf(Position.Through.class);
        // The table's note also names the instance, but a crash may store an offset without it.
        world().notes.values().removeIf(TableNote.class::isInstance);
        crash();
        put(3);
        rounds(5);

        assertThat(instancesRead()).containsExactly("T0a", "T0a", "T0a");
        assertThat(reports()).contains(Report.Kind.FOREIGN_INSTANCE).doesNotContain(Report.Kind.SAFE_TO_DROP);
    }

    @Test
    void rule9ReadsATransactionAgainWholeIfItsInstanceIsGone() {
        scenario.pageRows = 2;
        start();
        Instance newer = enableAnotherInstance();
        rounds(1);
        put(1, 2, 3);
        rounds(1);

        server().disable(newer);
        rounds(6);

        assertThat(topic()).containsExactly("1=1", "2=2", "1=1", "2=2", "3=3");
        assertThat(instancesRead()).containsExactly("T0b", "T0b", "T0a", "T0a", "T0a");
    }

    @Test
    void rule9WarnsIfCleanupRaisedOnlyTheNewerStart() {
        start();
        Instance newer = enableAnotherInstance();
        put(1);
        server().raiseMarks(put(2), newer::equals);

        rounds(3);

        assertThat(instancesRead()).containsExactly("T0a", "T0b");
        assertThat(reports()).contains(Report.Kind.ADDED_COLUMNS_MISSING);
    }

    @Test
    void rule10FindsARestoreThatNewCommitsHaveOvertaken() {
        restoreAfterOneChange();
        put(2);
        put(3);

        rounds(3);

        assertThat(topic()).containsExactly("1=1");
        assertThat(failure()).contains("now belongs to a commit at", "restored");
    }

    @Test
    void rule10ABoundBelowThePositionIsARestoreOnAPrimary() {
        restoreAfterOneChange();

        rounds(3);

        assertThat(failure()).contains("the newest LSN of the database is only", "restored");
    }

    @Test
    void rule10WaitsForALaggingReplica() {
        start();
        put(1);
        rounds(1);
        put(2);
        server().routeTo(true);
        rounds(3);
        assertThat(reports()).contains(Report.Kind.AHEAD_OF_SERVER);

        server().replicate(Integer.MAX_VALUE);
        rounds(1);

        assertThat(topic()).containsExactly("1=1", "2=2");
    }

    @Test
    void rule10FindsAnotherTableRenamedIntoPlace() {
        start();
        world().replaceTable(0);
        put(1);

        restart();
        rounds(2);

        assertThat(topic()).isEmpty();
        assertThat(failure()).contains("another table has taken its name");
    }

    @Test
    void rule10WarnsOfAForkAboveThePosition() {
        scenario.forkVisible = true;
        start();
        world().restore(server().moment());
        put(1);

        rounds(3);

        assertThat(topic()).containsExactly("1=1");
        assertThat(reports()).containsOnlyOnce(Report.Kind.NEW_FORK);
    }

    @Test
    void rule11AnIdleDatabaseCostsOneStatementARound() {
        scenario.tables = 40;
        start();

        assertThat(stepsOf(() -> rounds(3))).containsExactly(Step.BOUND, Step.BOUND, Step.BOUND);
    }

    @Test
    void rule10AnUnreachedStartHoldsOnlyForTheInstanceThatHadIt() {
        int backup = snapshotAheadOfTheCaptureJob();
        world().restore(backup);
        server().enable(0);
        rounds(3);

        assertThat(failure()).contains("restored");
    }

    @Test
    void rule11ASnapshotDoesNotWaitForTheCaptureJobToReachItsStart() {
        snapshotAheadOfTheCaptureJob();
        assertThat(topic()).containsExactly("1=1");

        put(1);
        rounds(3);
        assertThat(topic()).containsExactly("1=1", "1=2");
    }

    @Test
    void rule11ABacklogSeldomWaitsForALockedBound() {
        scenario.pageRows = 1;
        start();
        put(1, 2, 3, 4, 5);
        rounds(1);
        Instant before = server().now();
        lock(Step.BOUND);
        rounds(4);

        assertThat(topic()).hasSize(5);
        assertThat(Duration.between(before, server().now())).isLessThan(LOCK_TIMEOUT.multipliedBy(2));
    }

    @Test
    void rule11ABacklogSeldomWaitsForADistantBound() {
        scenario.pageRows = 1;
        start();
        put(1, 2, 3, 4, 5);
        put(1, 2, 3, 4, 5);
        put(1, 2, 3, 4, 5);
        rounds(1);
        List<Step> steps = new ArrayList<>();
        world().interleaving = (step, task) -> {
            steps.add(step);
            server().pass(step == Step.NEXT_ROW ? Duration.ZERO : Duration.ofMillis(10));
        };
        IntStream.range(0, 10).forEach(backToBack -> task().round());

        assertThat(steps).filteredOn(Step.PAGE::equals).hasSize(10);
        assertThat(steps).filteredOn(Step.BOUND::equals).hasSize(2);
    }

    @Test
    void rule11FindsTheOneChangedTableOfManyInOneStatement() {
        scenario.tables = 40;
        start();
        put(1);

        assertThat(stepsOf(() -> rounds(1)))
                .containsExactly(Step.BOUND, Step.PROBE, Step.PAGE, Step.NEXT_ROW, Step.MARKS, Step.MARKS);
    }

    @Test
    void rule11ReadsBusyTablesAndTheirMarksInOneBatch() {
        scenario.tables = 3;
        start();
        commit(transaction -> IntStream.range(0, 3).forEach(table -> transaction.put(table, 1)));

        assertThat(stepsOf(() -> rounds(1)))
                .filteredOn(step -> step != Step.NEXT_ROW)
                .containsExactly(Step.BOUND, Step.PROBE, Step.BATCH, Step.PAGE, Step.PAGE, Step.PAGE, Step.MARKS);
    }

    @Test
    void rule11ABatchIsBoundedInBytesThoughItsRowsAreLargerThanExpected() {
        scenario.tables = 3;
        scenario.largeEditEvery = 1;
        start();
        commit(transaction -> IntStream.range(0, 3).forEach(table -> transaction.put(table, 1, 2, 3)));

        List<Step> steps = stepsOf(() -> rounds(1));
        assertThat(steps.subList(0, steps.indexOf(Step.MARKS)))
                .filteredOn(Step.NEXT_ROW::equals)
                .hasSize(2);

        rounds(2);
        assertThat(List.of(topic(0), topic(1), topic(2))).allMatch(topic -> topic.size() == 3);
    }

    @Test
    void rule11ReleasesALargeTransactionInPiecesBoundedInBytes() {
        scenario.maxBytes = 2 * Connection.ROW_BYTES;
        start();
        put(1, 2, 3, 4, 5);

        rounds(1);
        assertThat(topic()).containsExactly("1=1", "2=2");

        rounds(4);
        assertThat(topic()).hasSize(5);
    }

    @Test
    void rule17RowsLeaveTheKeysThatOthersTakeFirst() {
        scenario.keyKind = Layout.KeyKind.ALONE;
        put(1, 2);
        start();
        commit(transaction -> transaction.shiftInPlace(0, 1));

        rounds(2);

        assertThat(topic()).containsExactly("2=0", "2=0", "1=0", "1=0", "2=3", "3=4");
    }

    @Test
    void rule17HoldsAcrossRestartsWithNoCommandIdsAndRoomForOneRow() {
        scenario.readMode = ReadMode.FUNCTION;
        scenario.pageRows = 1;
        scenario.maxBytes = 1;
        put(1, 2, 3);
        start();
        commit(transaction -> transaction.deferredUpdate(0, 1));

        for (int change = 0; change < 7; change++) {
            rounds(1);
            restart();
        }

        assertThat(topic()).containsExactly("1=0", "1=0", "2=0", "2=0", "2=7", "3=0", "3=0", "3=8", "4=9");
    }

    @Test
    void rule17ARowThatMovesTwiceLeavesAfterItArrives() {
        scenario.keyKind = Layout.KeyKind.ALONE;
        put(1);
        start();
        commit(transaction -> transaction.rekeyInPlace(0, 1, 2).rekeyInPlace(0, 2, 3));

        rounds(2);

        assertThat(topic()).containsExactly("1=0", "1=0", "2=2", "2=0", "2=0", "3=3");
    }

    @Test
    void rule11ALockedCatalogHoldsUpNoStream() {
        start();
        lock(Step.INSTANCES);
        server().pass(scenario.listInterval);
        put(1);
        rounds(1);

        assertThat(topic()).containsExactly("1=1");
    }

    /** Returns the moment before CDC was enabled. */
    private int snapshotAheadOfTheCaptureJob() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        scenario.newInstance = Scenario.NewInstance.SHOWS_NO_MARK;
        server().primary().instances().forEach(server()::disable);
        put(1);
        int before = server().moment();
        server().enable(0);
        start();
        return before;
    }

    private void lock(Step locked) {
        world().interleaving = (step, task) -> {
            if (step == locked) {
                server().pass(LOCK_TIMEOUT);
                throw Connection.DEADLOCK;
            }
        };
    }

    private void crashAfterRecords(int stored) {
        unacknowledgedRounds(1);
        task().producer.acknowledge(stored);
        task().producer.storeOffsets();
        crash();
        rounds(2);
    }

    private void restoreAfterOneChange() {
        start();
        int backup = server().moment();
        put(1);
        rounds(1);
        world().restore(backup);
    }

    @Test
    void rule12ASnapshotThatLackedRowsStartsAgain() {
        scenario.snapshotMode = SnapshotMode.INITIAL;
        scenario.chunkRows = 1;
        scenario.park = true;
        scenario.hiddenKey = 1;
        put(1, 2, 3);
        world().start();
        rounds(5);
        assertThat(topic()).containsExactly("2=2");

        scenario.hiddenKey = 0;
        restart();
        rounds(5);

        assertThat(topic()).containsExactly("2=2", "1=1", "2=2", "3=3");
    }

    @Test
    void rule16TablesTakeTurnsWithRoomForNoMoreThanOneChange() {
        scenario.maxBytes = 1;
        rule16TablesTakeTurnsInsideATransactionAtAnyPageSize();
    }

    @Test
    void rule16TablesTakeTurnsInsideATransactionAtAnyPageSize() {
        scenario.tables = 3;
        scenario.order = CommitOrder.DATABASE;
        scenario.pageRows = 1;
        start();
        long first = commit(writes -> writes.put(2, 1).put(0, 1, 2).put(1, 1).put(2, 2));
        long second = commit(writes -> writes.put(1, 2).put(0, 3));
        rounds(30);
        assertThat(world().commits.of(first)).containsExactly("T2:1", "T0:1", "T0:2", "T1:1", "T2:2");
        assertThat(world().commits.of(second)).containsExactly("T1:2", "T0:3");
    }

    @Test
    void rule16ATableThatCannotBeReadHoldsTheDatabase() {
        scenario.tables = 2;
        scenario.order = CommitOrder.DATABASE;
        scenario.park = true;
        scenario.unreadableEdit = 2;
        start();
        commit(writes -> writes.put(0, 1).put(1, 1).put(0, 2));
        put(3);
        rounds(4);
        assertThat(topic(0)).containsExactly("1=1");
        assertThat(reports()).contains(Report.Kind.DATABASE_HELD);
    }

    @Test
    void rule16AQuietTableThatCleanupOvertookStopsTheOthers() {
        scenario.tables = 2;
        scenario.order = CommitOrder.DATABASE;
        start();
        commit(writes -> writes.put(1, 1));
        long cut = put(1);
        once(Step.PROBE, () -> {
            server().raiseMarks(cut, instance -> instance.table() == 1);
            server().purge(true);
        });
        rounds(3);
        assertThat(topic(0)).isEmpty();
        assertThat(failure()).contains("T1");
    }

    @Test
    void rule16ATransactionIsCountedWholeThoughOnlyOneOffsetWasStored() {
        scenario.tables = 2;
        scenario.order = CommitOrder.MARKED;
        start();
        long commit = commit(writes -> writes.put(0, 1).put(1, 1).put(0, 2));
        unacknowledgedRounds(1);
        task().producer.acknowledge(4);
        task().producer.storeOffset(0);
        crash();
        rounds(4);
        assertThat(world().commits.of(commit))
                .containsExactly("BEGIN", "T0:1", "T1:1", "T0:2", "BEGIN", "T1:1", "END 3");
    }

    @Test
    void rule16AnEndThatACrashLostIsSentThoughEveryTableHasPassedIt() {
        scenario.tables = 2;
        scenario.order = CommitOrder.MARKED;
        start();
        long commit = commit(writes -> writes.put(0, 1).put(1, 1));
        unacknowledgedRounds(1);
        task().producer.acknowledge(3);
        task().producer.storeOffsets();
        crash();
        rounds(4);
        assertThat(world().commits.of(commit)).containsExactly("BEGIN", "T0:1", "T1:1", "END 2");
    }

    @Test
    void rule6AHeartbeatPromisesNothingThatKafkaHasYetToAcknowledge() {
        start();
        put(1);
        server().pass(Scenario.HEARTBEAT_INTERVAL);
        unacknowledgedRounds(1);
        crash();
        rounds(2);
        assertThat(topic()).containsExactly("1=1");
    }

    @Test
    void rule16AnInstanceIsNotSafeToDropWhileACrashWouldCountFromIt() {
        scenario.tables = 2;
        scenario.order = CommitOrder.MARKED;
        start();
        commit(writes -> writes.put(0, 1).put(1, 1));
        enableAnotherInstance();
        put(2);
        for (int round = 0; round < 20; round++) {
            unacknowledgedRounds(1);
            task().producer.acknowledge(Integer.MAX_VALUE);
            task().producer.storeOffset(0);
        }
        assertThat(instancesRead()).containsExactly("T0a", "T0b");
        assertThat(reports()).doesNotContain(Report.Kind.SAFE_TO_DROP);

        server().pass(Scenario.HEARTBEAT_INTERVAL);
        rounds(10);
        assertThat(reports()).contains(Report.Kind.SAFE_TO_DROP);
    }
}
