package dev.tidemark.simulation;

import dev.tidemark.capture.StartFrom;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import java.time.Duration;

/** One seeded life of a connector: a database with a past, a spell of faults, then calm and the final checks. */
final class Schedule {

    private final Dice dice;
    private final Scenario scenario;
    private final World world;

    Schedule(long seed, Trace trace) {

        this.dice = new Dice(seed);
        this.scenario = Scenario.draw(dice);
        scenario.orderBy(seed);
        scenario.splitBy(seed);
        scenario.batchBy(seed);
        scenario.filterBy(seed);
        this.world = new World(scenario, trace);
    }

    void run(Tally tally) {
        writePast();
        scenario.startFrom = drawStart();
        world.trace.add(() -> "connector is created: " + scenario);
        world.start();
        suffer(new Chaos(world, dice, tally));
        world.settle();
        tally.add(world);
    }

    private void writePast() {
        Server server = world.server;
        for (int table = 0; table < scenario.tables; table++) {
            write(dice.below(2));
            server.enable(table);
        }
        write(dice.below(4));
        server.capture(dice.oneIn(4) ? dice.below(4) : Integer.MAX_VALUE);
    }

    private void write(int transactions) {
        for (int i = 0; i < transactions; i++) {
            Workload.transaction(world.server, scenario, dice);
        }
    }

    private StartFrom drawStart() {
        Database database = world.server.primary();
        Commit commit = dice.pick(database.log());
        Lsn lsn = Lsns.lsn(commit.lsn());
        return switch (scenario.streams() ? dice.below(12) : -1) {
            case 0, 1 -> new StartFrom.Earliest();
            case 2 -> new StartFrom.AtLsn(dice.oneIn(2) ? lsn : Lsns.lsn(commit.lsn() + 1));
            case 3 -> new StartFrom.AtTime(commit.time().instant());
            case 4 -> {
                scenario.debeziumStoppedAt = new Position.Through(lsn);
                yield database.maps(commit) ? new StartFrom.Debezium() : new StartFrom.Latest();
            }
            default -> new StartFrom.Latest();
        };
    }

    private void suffer(Chaos chaos) {
        world.interleaving = chaos;
        for (int rounds = dice.between(4, 18); rounds > 0; rounds--) {
            Duration wait = world.task().round();
            world.server.pass(wait.plusMillis(dice.below(1000)));
            chaos.betweenRounds();
        }
    }
}
