package dev.tidemark.bench;

import static dev.tidemark.bench.Contender.BARE_READ;
import static dev.tidemark.bench.Contender.DEBEZIUM_AVRO;
import static dev.tidemark.bench.Contender.DEBEZIUM_JSON;
import static dev.tidemark.bench.Contender.READY_MADE;
import static dev.tidemark.bench.Contender.TIDEMARK_AVRO;
import static dev.tidemark.bench.Contender.TIDEMARK_JSON;

import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The figures that the project has set itself, each from the medians of one run of the benchmark. */
enum Target {
    CPU_AVRO(4, false, results -> cpu(results, cheapestDebezium(results)) / cpu(results, TIDEMARK_AVRO)),
    CPU_JSON(2.5, false, results -> cpu(results, DEBEZIUM_JSON) / cpu(results, TIDEMARK_JSON)),
    RATE(3, false, results -> rateOverFastestDebezium(results, Scenarios.BACKLOG)),
    OVER_FLOOR(
            1.25, true, results -> cpu(results, TIDEMARK_AVRO) / (cpu(results, BARE_READ) + cpu(results, READY_MADE))),
    DELAY_P99(
            30,
            false,
            results -> results.median(Scenarios.DELAY, DEBEZIUM_AVRO, Metric.DELAY_P99_MS)
                    / results.median(Scenarios.DELAY, TIDEMARK_AVRO, Metric.DELAY_P99_MS)),
    STATEMENTS_PER_CHANGE(6, true, results -> results.median(Scenarios.LONE_CHANGE, TIDEMARK_AVRO, Metric.ROUND_TRIPS)),
    SNAPSHOT_RATE(2, false, results -> rateOverFastestDebezium(results, Scenarios.SNAPSHOT)),
    BUSY_TABLES_CPU(
            3,
            false,
            results -> results.median(Scenarios.ALL_BUSY, DEBEZIUM_AVRO, Metric.WORKER_CPU_SECONDS)
                    / results.median(Scenarios.ALL_BUSY, TIDEMARK_AVRO, Metric.WORKER_CPU_SECONDS)),
    BUSY_TABLES_RATE(3, false, results -> rateOverFastestDebezium(results, Scenarios.ALL_BUSY)),
    SLOW_LINK_RATE(3, false, results -> rateOverFastestDebezium(results, Scenarios.SLOW_LINK)),
    ONE_TABLE_LOAD_RATE(2.5, false, results -> rateOverFastestDebezium(results, Scenarios.ONE_TABLE_LOAD)),
    ORDERED_RATE(2.5, false, results -> rateOverFastestDebezium(results, Scenarios.ORDERED));

    private final double limit;
    private final boolean atMost;

    @SuppressWarnings("ImmutableEnumChecker")
    private final ToDoubleFunction<Results> formula;

    Target(double limit, boolean atMost, ToDoubleFunction<Results> formula) {
        this.limit = limit;
        this.atMost = atMost;
        this.formula = formula;
    }

    String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** NaN if something that it needs was not measured. */
    double of(Results results) {
        return formula.applyAsDouble(results);
    }

    boolean isMetBy(double figure) {
        return atMost ? figure <= limit : figure >= limit;
    }

    String wording() {
        return (atMost ? "at most " : "at least ") + Spread.rounded(limit);
    }

    private static double cpu(Results results, Contender contender) {
        return results.median(Scenarios.BACKLOG, contender, Metric.WORKER_CPU_SECONDS);
    }

    private static Contender cheapestDebezium(Results results) {
        return cpu(results, DEBEZIUM_JSON) < cpu(results, DEBEZIUM_AVRO) ? DEBEZIUM_JSON : DEBEZIUM_AVRO;
    }

    private static double rateOverFastestDebezium(Results results, String scenario) {
        ToDoubleFunction<Contender> rate = contender -> results.median(scenario, contender, Metric.RECORDS_PER_SECOND);
        double withAvro = rate.applyAsDouble(DEBEZIUM_AVRO);
        double withJson = rate.applyAsDouble(DEBEZIUM_JSON);
        return rate.applyAsDouble(TIDEMARK_AVRO) / (withJson > withAvro ? withJson : withAvro);
    }
}
