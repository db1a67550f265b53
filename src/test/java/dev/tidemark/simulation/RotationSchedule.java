package dev.tidemark.simulation;

import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.model.Offset;
import dev.tidemark.model.ReadMode;
import java.time.Duration;
import java.util.List;

/** Interleaves migrations, writes, cleanup, deadlocks and crashes with every statement of a task that manages instances. */
final class RotationSchedule {
    private final Dice dice;
    private final Tally tally;
    private final RotationWorld world;
    private final Server server;

    RotationSchedule(long seed, Trace trace, Tally tally) {
        this.dice = new Dice(seed);
        this.tally = tally;
        Scenario scenario = new Scenario();
        scenario.tables = dice.between(1, 2);
        scenario.snapshotMode = dice.oneIn(3) ? SnapshotMode.NO_DATA : SnapshotMode.INITIAL;
        scenario.readMode = dice.pick(List.of(ReadMode.values()));
        scenario.pageRows = dice.pick(List.of(1, 2, 100));
        scenario.chunkRows = dice.pick(List.of(1, 2, 100));
        scenario.listInterval = Duration.ofSeconds(dice.between(1, 4));
        scenario.newInstance = dice.pick(List.of(Scenario.NewInstance.values()));
        this.world = new RotationWorld(scenario, Duration.ofSeconds(dice.below(4)), trace);
        this.server = world.server;
    }

    void run() {
        for (int table = 0; table < world.scenario.tables; table++) {
            write(table);
            if (dice.oneIn(2)) {
                world.enable(table);
            }
        }
        int eventOneInSteps = dice.between(4, 20);
        world.interleaving = step -> {
            tally.step();
            if (step != Step.STORED_OFFSETS && dice.oneIn(10 * eventOneInSteps)) {
                throw Connection.DEADLOCK;
            }
            for (boolean more = dice.oneIn(eventOneInSteps); more; more = dice.oneIn(2)) {
                event();
            }
        };
        // Most are short: a rotation takes about ten rounds, and a long schedule mainly repeats them.
        for (int rounds = dice.between(10, dice.oneIn(5) ? 60 : 22); rounds > 0; rounds--) {
            world.task.round();
            event();
            if (dice.oneIn(2)) {
                world.task.drain();
            }
            if (dice.oneIn(2)) {
                server.captureAll();
            }
            server.pass(Duration.ofMillis(dice.between(100, 3_000)));
        }
        server.primary().instances().stream().filter(Instance::isForeign).forEach(server::disable);
        world.settle();
        world.check();
        tally.add(world);
    }

    private void event() {
        int table = dice.below(world.scenario.tables);
        switch (dice.below(14)) {
            case 0, 1, 2, 3 -> write(table);
            case 4 -> world.addColumn(table);
            case 5, 6 -> server.capture(dice.between(1, 4));
            case 7, 8 -> world.task.acknowledge(dice.between(1, 4));
            case 9 -> world.task.store(() -> dice.oneIn(2));
            case 10 -> world.crash();
            case 11 -> world.dropWhatIsSafe(table);
            case 12 -> cleanUp();
            default -> addOrDropForeign(table);
        }
    }

    private void write(int table) {
        Transaction transaction = new Transaction(server);
        for (int statements = dice.between(1, 3); statements > 0; statements--) {
            int key = dice.between(1, Source.KEYS);
            if (transaction.has(table, key) && dice.oneIn(3)) {
                transaction.delete(table, key);
            } else {
                transaction.put(table, key);
            }
        }
        transaction.commit();
    }

    /** Of what every stored offset has passed. */
    private void cleanUp() {
        if (world.offsets.size() == world.scenario.tables) {
            long lowest = world.offsets.values().stream()
                    .mapToLong(
                            stored -> Lsns.number(((Offset) stored).position().lsn()))
                    .min()
                    .orElseThrow();
            if (lowest <= server.primary().bound()) {
                server.cleanUp(lowest);
            }
        }
    }

    /** Until an offset names the connector's instance, a second one would rightly stop the table. */
    private void addOrDropForeign(int table) {
        Instance foreign = server.primary().foreignOf(table);
        if (foreign != null) {
            server.disable(foreign);
        } else if (dice.oneIn(3)
                && server.primary().instancesOf(table).size() == 1
                && world.offsets.get(Schemas.TABLES.get(table)) instanceof Offset stored
                && stored.instance() != null) {
            server.enableForeign(table);
        }
    }
}
