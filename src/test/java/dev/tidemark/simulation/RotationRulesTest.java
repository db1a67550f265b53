package dev.tidemark.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.port.Report;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rule 9 under automatic management, with one table of three rows. */
class RotationRulesTest {
    private final RotationWorld world = world(SnapshotMode.INITIAL);

    @Test
    void rowsAreSentAgainWithAnAddedColumnWhereverTheTaskCrashes() {
        crashAtEachStep(SnapshotMode.INITIAL);
    }

    @Test
    void rowsOfATableThatGetsNoSnapshotAreSentWhereverTheTaskCrashes() {
        crashAtEachStep(SnapshotMode.NO_DATA);
    }

    private static void crashAtEachStep(SnapshotMode mode) {
        for (int fatalStep = 1, steps = Integer.MAX_VALUE; fatalStep <= steps; fatalStep++) {
            RotationWorld each = world(mode);
            each.settle();
            each.addColumn(0);
            new Transaction(each.server).put(0, 1).delete(0, 2).commit();
            AtomicInteger taken = new AtomicInteger();
            int fatal = fatalStep;
            each.interleaving = step -> {
                if (taken.incrementAndGet() == fatal) {
                    each.crash();
                }
            };
            IntStream.range(0, 10).forEach(round -> each.calmRound());
            steps = taken.get();
            each.settle();
            each.check();
        }
    }

    @Test
    void theOlderInstanceStaysUntilTheStoredOffsetHasLeftIt() {
        world.settle();
        world.addColumn(0);
        new Transaction(world.server).put(0, 1).commit();
        for (int round = 0; round < 20; round++) {
            world.task.round();
            world.server.captureAll();
            world.server.pass(Duration.ofSeconds(4));
        }

        assertThat(count(Report.Kind.INSTANCE_SWITCHED)).isOne();
        assertThat(world.server.primary().instances()).hasSize(2);
        world.crash();
        world.settle();
        world.check();
    }

    @Test
    void anInstanceThatADbaCreatedIsNeverDropped() {
        world.enable(0);
        world.settle();
        world.addColumn(0);
        IntStream.range(0, 20).forEach(round -> world.calmRound());

        assertThat(count(Report.Kind.SAFE_TO_DROP)).isOne();
        assertThat(world.server.primary().instances()).hasSize(2);
    }

    @Test
    void aColumnThatIsAddedDuringARotationCostsNoSecondSnapshot() {
        world.settle();
        world.addColumn(0);
        while (world.server.primary().instances().size() < 2) {
            world.calmRound();
        }
        world.addColumn(0);
        world.settle();

        world.check();
        assertThat(count(Report.Kind.INSTANCE_SWITCHED)).isEqualTo(2);
        assertThat(world.records).as("the first snapshot, and one more").isEqualTo(6);
    }

    @Test
    void migrationsThatFollowEachOtherCloselyShareOneSuccessor() {
        world.settle();
        for (int migration = 0; migration < 5; migration++) {
            world.addColumn(0);
            world.calmRound();
        }
        world.settle();

        world.check();
        assertThat(count(Report.Kind.INSTANCE_SWITCHED)).isOne();
        assertThat(world.records).as("the first snapshot, and one more").isEqualTo(6);
    }

    private long count(Report.Kind kind) {
        return world.reports.stream().filter(report -> report.kind() == kind).count();
    }

    private static RotationWorld world(SnapshotMode mode) {
        Scenario scenario = new Scenario();
        scenario.snapshotMode = mode;
        scenario.chunkRows = 2;
        scenario.listInterval = Duration.ofSeconds(3);
        RotationWorld world = new RotationWorld(scenario, Duration.ofSeconds(5), Trace.OFF);
        new Transaction(world.server).put(0, 1, 2, 3).commit();
        return world;
    }
}
