package dev.tidemark.bench;

import dev.tidemark.model.Table;
import dev.tidemark.testing.Settings;
import java.util.Map;

/**
 * One way to run a side.
 *
 * @param tuned false only for Debezium at its defaults: Tidemark always runs at its own
 * @param readers Tidemark's tasks, or Debezium connectors with disjoint tables, which is how its users scale it
 * @param settings what a scenario adds to the side's own
 */
record Contender(
        String name,
        Side side,
        Format format,
        boolean tuned,
        int readers,
        Flushing flushing,
        Map<String, String> settings) {
    /** How its worker stores offsets. */
    enum Flushing {
        EVERY_SECOND,
        CONNECTS_DEFAULT,
        EXACTLY_ONCE
    }

    static final Contender TIDEMARK_AVRO = of("Tidemark, Avro", Side.TIDEMARK, Format.AVRO, true);
    static final Contender TIDEMARK_JSON = of("Tidemark, JSON", Side.TIDEMARK, Format.JSON, true);
    static final Contender DEBEZIUM_AVRO = of("Debezium tuned, Tidemark's Avro", Side.DEBEZIUM, Format.AVRO, true);
    static final Contender DEBEZIUM_JSON = of("Debezium tuned, JSON", Side.DEBEZIUM, Format.JSON, true);
    static final Contender DEBEZIUM_DEFAULTS = of("Debezium defaults, JSON", Side.DEBEZIUM, Format.JSON, false);
    static final Contender BARE_READ = of("Floor: bare JDBC read", Side.FLOOR, Format.AVRO, true);
    static final Contender READY_MADE = of("Floor: ready-made records, Avro", Side.FLOOR, Format.AVRO, true);

    /** One round over the tables, larger batches and packets, little waiting, and none of the extras that Tidemark does not send. */
    static final Map<String, String> DEBEZIUM_TUNING = Settings.of(
            "max.iteration.transactions", "0",
            "max.batch.size", "8192",
            "max.queue.size", "32768",
            "poll.interval.ms", "20",
            "driver.packetSize", "16000",
            "statistics.metrics.enabled", "false",
            "extended.headers.enabled", "false",
            "include.schema.changes", "false",
            "snapshot.isolation.mode", "read_committed");

    private static Contender of(String name, Side side, Format format, boolean tuned) {
        return new Contender(name, side, format, tuned, 1, Flushing.EVERY_SECOND, Map.of());
    }

    Contender withReaders(int count) {
        return new Contender(name + ", " + count + " tasks", side, format, tuned, count, flushing, settings);
    }

    Contender named(String other) {
        return new Contender(other, side, format, tuned, readers, flushing, settings);
    }

    Contender under(Flushing other) {
        return new Contender(name, side, format, tuned, readers, other, settings);
    }

    Contender with(String setting, String value) {
        return new Contender(name, side, format, tuned, readers, flushing, Map.of(setting, value));
    }

    boolean exactlyOnce() {
        return flushing == Flushing.EXACTLY_ONCE;
    }

    /** Contenders with equal paths differ only in settings, so one warm-up serves them all. */
    String codePath() {
        return side == Side.FLOOR ? name : side + " " + format + " " + flushing;
    }

    String topic(Table table) {
        // The bare read's one record has a schema of its own.
        String prefix = equals(BARE_READ) ? "count" : side.label();
        return String.join(".", prefix, table.database(), table.schema(), table.name());
    }
}
