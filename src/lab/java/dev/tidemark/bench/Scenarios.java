package dev.tidemark.bench;

import static dev.tidemark.bench.Contender.BARE_READ;
import static dev.tidemark.bench.Contender.DEBEZIUM_AVRO;
import static dev.tidemark.bench.Contender.DEBEZIUM_DEFAULTS;
import static dev.tidemark.bench.Contender.DEBEZIUM_JSON;
import static dev.tidemark.bench.Contender.READY_MADE;
import static dev.tidemark.bench.Contender.TIDEMARK_AVRO;
import static dev.tidemark.bench.Contender.TIDEMARK_JSON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cluster.Worker;
import dev.tidemark.testing.Relay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.assertj.core.util.Throwables;

/** What is measured, and who takes part. Neighbours in the list share their rows. */
final class Scenarios {
    static final String BACKLOG = "backlog";
    static final String DELAY = "delay";
    static final String LONE_CHANGE = "lone-change";
    static final String SNAPSHOT = "snapshot";
    static final String ALL_BUSY = "all-busy";
    static final String SLOW_LINK = "slow-link";
    static final String ORDERED = "ordered";
    static final String ONE_TABLE_LOAD = "one-table-load";
    static final Set<String> WITH_TARGETS =
            Set.of(BACKLOG, ALL_BUSY, DELAY, LONE_CHANGE, SLOW_LINK, ORDERED, SNAPSHOT, ONE_TABLE_LOAD);

    private static final Duration NEAR = Duration.ofMillis(2);
    private static final Duration FAR = Duration.ofMillis(10);
    private static final List<Contender> RIVALS = List.of(TIDEMARK_AVRO, DEBEZIUM_AVRO);

    private record Scenario(String name, BiConsumer<Scenarios, Race> body) {}

    private static final List<Scenario> ALL = List.of(
            new Scenario(BACKLOG, Scenarios::backlog),
            new Scenario("growth", Scenarios::growth),
            new Scenario("exactly-once", Scenarios::exactlyOnce),
            new Scenario(ALL_BUSY, Scenarios::allBusy),
            new Scenario(DELAY, Scenarios::delay),
            new Scenario(LONE_CHANGE, Scenarios::loneChange),
            new Scenario(SLOW_LINK, Scenarios::slowLink),
            new Scenario("tasks", Scenarios::tasks),
            new Scenario(ORDERED, Scenarios::ordered),
            new Scenario(SNAPSHOT, Scenarios::snapshot),
            new Scenario(ONE_TABLE_LOAD, Scenarios::oneTableLoad));

    private final Rig rig;
    private final Options options;

    Scenarios(Rig rig) {
        this.rig = rig;
        this.options = rig.options();
    }

    static List<String> names() {
        return ALL.stream().map(Scenario::name).toList();
    }

    /** Returns the names of the scenarios that failed. The others still run, since a run is long. */
    List<String> runInto(Results results) {
        List<String> failed = new ArrayList<>();
        Set<Worker> warmWorkers = new HashSet<>();
        for (Scenario scenario : ALL) {
            if (options.only().isEmpty() || options.only().contains(scenario.name())) {
                try {
                    scenario.body()
                            .accept(this, new Race(rig, results, scenario.name(), effort(scenario), warmWorkers));
                } catch (RuntimeException | AssertionError failure) {
                    Progress.say(scenario.name() + " failed: " + Throwables.getStackTrace(failure));
                    results.byScenario().remove(scenario.name());
                    rig.dropWorkers();
                    failed.add(scenario.name());
                }
            }
        }
        return failed;
    }

    /** The backlog comes first, on new workers, and four targets rest on it. A small run warms up less. */
    private Race.Effort effort(Scenario scenario) {
        boolean isBacklog = scenario.name().equals(BACKLOG);
        int seconds = isBacklog ? 120 : 40;
        return new Race.Effort(
                Duration.ofSeconds(Math.max(seconds / 5, Math.min(seconds, options.scaled(seconds)))),
                options.runs().orElse(isBacklog ? 5 : 3));
    }

    private void backlog(Race race) {
        drain(
                race,
                oneTable().allChanges(),
                List.of(
                        TIDEMARK_AVRO,
                        TIDEMARK_JSON,
                        DEBEZIUM_AVRO,
                        DEBEZIUM_JSON,
                        DEBEZIUM_DEFAULTS,
                        BARE_READ,
                        READY_MADE));
    }

    private void growth(Race race) {
        Contender small = TIDEMARK_AVRO.named("Tidemark, Avro, a tenth of the backlog");
        Contender large = TIDEMARK_AVRO.named("Tidemark, Avro, the whole backlog");
        Map<Contender, Work> work = Map.of(
                small, oneTable().lastPartOfChanges(10), large, oneTable().allChanges());
        race.run(List.of(large, small), contender -> {
            try (GcLog log = new GcLog(rig.worker(contender).process())) {
                Map<Metric, Double> figures = new Drain(rig, contender, work.get(contender)).run();
                log.mostMegabytesHeld().ifPresent(held -> figures.put(Metric.HEAP_MB, (double) held));
                return figures;
            }
        });
    }

    private void exactlyOnce(Race race) {
        drain(race, oneTable().lastPartOfChanges(4), rivals(rival -> rival.under(Contender.Flushing.EXACTLY_ONCE)));
    }

    /** With this many tables, four rounds cost Debezium less CPU than one. */
    private void allBusy(Race race) {
        Contender inFourRounds = DEBEZIUM_AVRO.with("max.iteration.transactions", "20000");
        drainOverLink(race, manyTables().allChanges(), Duration.ZERO, List.of(TIDEMARK_AVRO, inFourRounds));
    }

    private void delay(Race race) {
        int inserts = Math.max(200, Math.min(500, options.scaled(500)));
        live(race, List.of(TIDEMARK_AVRO, DEBEZIUM_AVRO, DEBEZIUM_DEFAULTS), live -> live.timeSteadyInserts(inserts));
    }

    private void loneChange(Race race) {
        live(race, List.of(TIDEMARK_AVRO, DEBEZIUM_DEFAULTS), Live::countForLoneInsert);
    }

    private void slowLink(Race race) {
        drainOverLink(race, fortyTables().allChanges(), FAR, RIVALS);
    }

    private void tasks(Race race) {
        drainOverLink(race, fortyTables().allChanges(), FAR, rivals(rival -> rival.withReaders(4)));
    }

    private void ordered(Race race) {
        Work work = fortyTables().allChanges();
        race.run(rivals(rival -> rival.with("provide.transaction.metadata", "true")), contender -> {
            try (Topics markers = new Topics(rig, List.of(contender.side().label() + ".transaction"))) {
                Map<Metric, Double> figures = new Drain(rig, contender, work).run();
                // Debezium sends an END only when the next transaction begins.
                assertThat(markers.written()).as("markers").isGreaterThanOrEqualTo(2 * work.transactions() - 1);
                return figures;
            }
        });
    }

    private void snapshot(Race race) {
        Fixture fixture =
                rig.fixture("8 tables to snapshot", server -> Fixture.ofRows(server, 8, options.scaled(2_000_000)));
        drain(race, fixture.allRows(), rivals(rival -> rival.under(Contender.Flushing.CONNECTS_DEFAULT)));
    }

    private void oneTableLoad(Race race) {
        Fixture fixture =
                rig.fixture("one table to snapshot", server -> Fixture.ofRows(server, 1, options.scaled(2_000_000)));
        drainOverLink(
                race,
                fixture.allRows(),
                FAR,
                rivals(rival -> rival.under(Contender.Flushing.CONNECTS_DEFAULT).with("snapshot.max.threads", "4")));
    }

    private static List<Contender> rivals(UnaryOperator<Contender> variant) {
        return RIVALS.stream().map(variant).toList();
    }

    private Fixture fortyTables() {
        return rig.fixture("40 tables", server -> Fixture.ofChanges(server, 40, options.scaled(400_000)));
    }

    private Fixture oneTable() {
        return rig.fixture("one table", server -> Fixture.ofChanges(server, 1, options.changes()));
    }

    private Fixture manyTables() {
        return rig.fixture("400 tables", server -> Fixture.ofChanges(server, 400, options.scaled(800_000)));
    }

    private void drain(Race race, Work work, List<Contender> contenders) {
        race.run(contenders, contender -> new Drain(rig, contender, work).run());
    }

    private void drainOverLink(Race race, Work work, Duration delay, List<Contender> contenders) {
        race.run(contenders, contender -> {
            try (Relay relay = new Relay(work.server(), () -> Pause.of(delay))) {
                Map<Metric, Double> figures = new Drain(rig, contender, work.over(relay)).run();
                figures.put(Metric.ROUND_TRIPS, (double) relay.roundTrips());
                return figures;
            }
        });
    }

    /** One contender after another, since a connector that is merely idle would still load the server. */
    private void live(Race race, List<Contender> contenders, Function<Live, Map<Metric, Double>> once) {
        Fixture fixture = manyTables();
        for (Contender contender : race.chosen(contenders)) {
            try (Relay relay = new Relay(rig.server(), () -> Pause.of(NEAR));
                    Live live = new Live(rig, contender, fixture, relay)) {
                race.run(List.of(contender), unused -> once.apply(live));
            }
        }
    }
}
