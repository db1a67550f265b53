package dev.tidemark.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.capture.CommitOrder;
import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.capture.port.Report;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.records.OffsetFormat;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases of markers and promises that schedules found, in the product or in the checks. */
class DeliveryRegressionTest extends Script {
    @Test
    void aCrashAfterARepeatedTransactionSendsNoLaterMarkersAgain() {
        twoMarkedTablesExactlyOnce();
        long repeated = commit(writes -> writes.put(1, 1));
        long later = commit(writes -> writes.put(0, 1, 2));
        rounds(10);
        restart();
        setBack(1, repeated);
        roundsUntil(repeated, 6);
        assertThat(world().commits.stored().orElseThrow().commit()).isEqualTo(Lsns.lsn(repeated));
        crash();
        rounds(20);
        assertThat(world().commits.of(later)).containsExactly("BEGIN", "T0:1", "T0:2", "END 2");
    }

    @Test
    void markersThatACrashLostAfterARewindAreSent() {
        scenario.order = CommitOrder.MARKED;
        scenario.pageRows = 1;
        start();
        long first = put(1);
        long second = put(2);
        put(3);
        rounds(10);
        world().operator.rewind(0, server().primary().commitAt(first), false);
        roundsUntil(first, 6);
        for (int round = 0; round < 50 && world().commits.of(second).size() < 6; round++) {
            unacknowledgedRounds(1);
            task().producer.acknowledge(Integer.MAX_VALUE);
        }
        task().producer.storeOffset(0);
        crash();
        rounds(20);
        assertThat(world().commits.of(second)).endsWith("T0:2", "END 1", "BEGIN", "END 1");
    }

    @Test
    void aTransactionThatARepeatInterruptsBeginsAgain() {
        twoMarkedTablesExactlyOnce();
        long repeated = commit(writes -> writes.put(1, 1));
        long interrupted = put(1, 2, 3, 4);
        roundsUntil(interrupted, 2);
        restart();
        setBack(1, repeated);
        world().settle();
        assertThat(world().commits.of(interrupted))
                .startsWith("BEGIN", "T0:1")
                .endsWith("T0:4", "END 4")
                .filteredOn("BEGIN"::equals)
                .hasSize(2);
    }

    @Test
    void aTableThatGoesBeforeItHasSkippedItsGapStartsAfresh() {
        scenario.snapshotMode = SnapshotMode.WHEN_NEEDED;
        scenario.startFrom = new StartFrom.Debezium();
        scenario.debeziumStoppedAt =
                new Position.Through(Lsns.lsn(server().primary().bound()));
        put(1);
        long cut = put(2);
        world().start();
        server().cleanUp(cut);
        for (int round = 0; round < 50 && !reports().contains(Report.Kind.SNAPSHOT_AFTER_GAP); round++) {
            rounds(1);
        }
        server().disable(server().primary().instancesOf(0).get(0));
        idleRow();
        rounds(2);
        server().routeTo(true);
        rounds(10);
        assertThat(reports()).contains(Report.Kind.TABLE_MISSING);
        assertThat(topic()).containsExactly("1=1", "2=2");
    }

    @Test
    void aTableThatIsRenamedIntoPlaceHasNoInstanceOfAFormerName() {
        Instance dropped = enableAnotherInstance();
        server().disable(dropped);
        world().replaceTable(0);
        assertThat(server().primary().named(dropped.name())).isNull();
    }

    @Test
    void aFirstStartThatAnUnfencedTaskOverwritesPromisesNothing() {
        scenario.startFrom = new StartFrom.AtLsn(Lsns.lsn(scenario.firstLsn));
        put(1);
        world().start();
        unacknowledgedRounds(1);
        world().rebalance(false);
        server().disable(server().primary().instancesOf(0).get(0));
        unacknowledgedRounds(1);
        world().lingering().producer.drain();
        task().producer.drain();
        world().endLingering();
        enableAnotherInstance();
        rounds(20);
        put(2);
        world().settle();
        assertThat(topic()).containsExactly("2=2");
    }

    @Test
    void aGapThatGrewSinceTheListingIsReportedAgain() {
        scenario.snapshotMode = SnapshotMode.WHEN_NEEDED;
        start();
        long cut = put(1);
        Transaction uncaptured = new Transaction(server());
        uncaptured.put(0, 2).commit();
        int backup = server().moment();
        server().captureAll();
        server().pass(Scenario.HEARTBEAT_INTERVAL);
        rounds(3);
        world().restore(backup);
        restart();
        once(Step.STORED_OFFSETS, () -> once(Step.INSTANCES, () -> once(Step.BOUND, () -> server().cleanUp(cut))));
        rounds(1);
        idleRow();
        server().pass(Duration.ofMinutes(1));
        rounds(3);
        assertThat(reports()).filteredOn(Report.Kind.SNAPSHOT_AFTER_GAP::equals).hasSize(2);
    }

    private void twoMarkedTablesExactlyOnce() {
        scenario.tables = 2;
        scenario.order = CommitOrder.MARKED;
        scenario.exactlyOnce = true;
        scenario.pageRows = 1;
        start();
    }

    /** As when the table has to read that transaction again whole. */
    private void setBack(int table, long commit) {
        Offset stored = (Offset) world().stored(table);
        world().store(table, OffsetFormat.write(stored.movedTo(new Position.Before(Lsns.lsn(commit)), null)));
        world().ledger(table).allowRepeats(commit, Long.MAX_VALUE);
    }

    private void roundsUntil(long commit, int records) {
        for (int round = 0; round < 50 && world().commits.of(commit).size() < records; round++) {
            rounds(1);
        }
        assertThat(world().commits.of(commit)).hasSizeGreaterThanOrEqualTo(records);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void aStartThatAnUnfencedTaskStoresBetweenTwoReadsIsNotTheNewTasks(int readsBefore) {
        world().start();
        unacknowledgedRounds(1);
        world().rebalance(false);
        put(1);
        AtomicInteger reads = new AtomicInteger();
        world().interleaving = (step, task) -> {
            if (step == Step.STORED_OFFSETS && reads.getAndIncrement() == readsBefore) {
                world().lingering().producer.acknowledge(Integer.MAX_VALUE);
                world().lingering().producer.storeOffset(0);
            }
        };
        rounds(3);
        put(2);
        world().settle();
        assertThat(topic()).endsWith("2=2");
    }
}
