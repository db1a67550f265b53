package dev.tidemark.config;

import static dev.tidemark.config.EnumSettings.choice;
import static dev.tidemark.config.EnumSettings.oneOf;
import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Range.between;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LONG;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.tidemark.capture.CaptureSettings;
import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.capture.port.Share;
import dev.tidemark.checks.SettingNames;
import dev.tidemark.model.Offset;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Table;
import dev.tidemark.sqlserver.ServerFiltering;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** The settings that say where reading starts, how it is paced and what happens when it cannot go on. */
final class CaptureOptions {
    static final String START_FROM = "start.from";
    static final String READ_MODE = SettingNames.READ_MODE;
    static final String ACCEPT_LOSS = "errors.tolerance.accept.loss";

    private static final String SNAPSHOT_MODE = "snapshot.mode";
    private static final String CHUNK_ROWS = "snapshot.fetch.size";
    private static final String SNAPSHOT_RATE = "snapshot.max.rows.per.second";
    private static final String SNAPSHOT_THREADS = "snapshot.max.threads";
    private static final String PAGE_ROWS = "max.batch.size";
    private static final String QUEUE_BYTES = "max.queue.size.in.bytes";
    private static final String POLL_INTERVAL = "poll.interval.ms";
    private static final String HEARTBEAT_INTERVAL = "heartbeat.interval.ms";
    private static final String DISCOVERY_INTERVAL = "table.discovery.interval.ms";
    private static final String ON_TABLE_ERROR = "on.table.error";
    private static final String RETRY_TIMEOUT = "database.retry.timeout.ms";
    private static final String RETENTION = SettingNames.RETENTION;
    private static final String FROM_DEBEZIUM = "debezium";
    private static final int MOST_ROWS = 1_000_000;
    private static final int MOST_THREADS = 64;

    /** A page is read while others wait in the queue, so it gets a share of the queue's bytes. */
    private static final int PAGES_IN_QUEUE = 4;

    private enum OnTableError {
        FAIL,
        PARK
    }

    private enum OnServerFiltering {
        FAIL,
        WARN
    }

    private CaptureOptions() {}

    static void define(ConfigDef def) {
        defineStart(new OptionGroup(def, "Start and snapshot"));
        definePace(new OptionGroup(def, "Reading"));
        defineErrors(new OptionGroup(def, "Errors"));
    }

    private static void defineStart(OptionGroup group) {
        group.add(SNAPSHOT_MODE, STRING, "initial", oneOf(SnapshotMode.class), HIGH, """
                When a table gets a snapshot of its rows: when it has no offset (initial), the same with no changes sent \
                (initial_only), never (no_data), or also after a gap (when_needed).""");
        ConfigDef.Validator start =
                OptionGroup.parsedBy(CaptureOptions::startFrom, "latest, earliest, debezium, an LSN or a timestamp");
        group.add(START_FROM, STRING, "latest", start, MEDIUM, """
                Where the changes of a table with no offset start: after the newest captured commit (latest), at the \
                oldest one kept (earliest), with the commit at an LSN such as 0000002a:00000899:0004, at a time such as \
                2026-03-01T09:00:00Z, or where Debezium stopped under the same connector name (debezium). \
                It does not apply to a table whose CDC is enabled after the connector's first start: that starts with its \
                first change.""");
        group.add(
                CHUNK_ROWS,
                INT,
                4096,
                between(1, MOST_ROWS),
                LOW,
                "The most rows that a snapshot reads in one statement.");
        group.add(SNAPSHOT_THREADS, INT, 1, between(1, MOST_THREADS), MEDIUM, """
                On how many connections at once a task reads the table that it snapshots, if that has a key. It may \
                change in the middle of a snapshot.""");
        group.add(
                SNAPSHOT_RATE,
                INT,
                0,
                atLeast(0),
                MEDIUM,
                "The most rows a second that one task snapshots. 0 is no cap.");
    }

    private static void definePace(OptionGroup group) {
        group.add(READ_MODE, STRING, "direct", oneOf(ReadMode.class), MEDIUM, """
                Whether to read the change tables (direct), or the change functions (function), which need no grant \
                beyond the gating role but hide the order of rows inside a transaction.""");
        group.add(PAGE_ROWS, INT, 4096, between(1, MOST_ROWS), LOW, """
                The most change rows of a table that are read at once. An update's two rows always stay together.""");
        group.add(QUEUE_BYTES, LONG, 16L << 20, between(1, 1L << 40), LOW, """
                About how much heap a task's records may take while they wait for the worker. Reading also stops while \
                those and the ones that Kafka has yet to acknowledge take twice as much. The rows of one round trip may \
                take as much again as this.""");
        group.add(POLL_INTERVAL, INT, 500, atLeast(1), LOW, """
                The wait between two looks at an idle database. The wait is shorter while changes keep coming.""");
        group.add(HEARTBEAT_INTERVAL, INT, 60_000, atLeast(1), LOW, """
                How often each table's position is sent in a heartbeat. Heartbeats cannot be switched off: without \
                them cleanup overtakes the offset of a table that is idle or filtered.""");
        group.add(DISCOVERY_INTERVAL, INT, 20_000, atLeast(1), LOW, """
                How often the catalog is read for tables and columns that have come or gone.""");
        group.add(RETENTION, INT, 4320, atLeast(1), LOW, """
                How long the server's cleanup job keeps changes, which a plain login cannot read. It is used only to \
                show the time left before cleanup overtakes a table.""");
    }

    private static void defineErrors(OptionGroup group) {
        group.add(ON_TABLE_ERROR, STRING, "fail", oneOf(OnTableError.class), MEDIUM, """
                Whether a gap or a bad value fails the task (fail), or stops only that table, with its position frozen \
                (park).""");
        group.add(ServerFiltering.SETTING, STRING, "fail", oneOf(OnServerFiltering.class), LOW, """
                Whether a dynamic data mask, or row-level security that hides rows from a snapshot, is an error for \
                that table (fail), or the connector sends what the login is shown (warn).""");
        group.add(RETRY_TIMEOUT, LONG, 3_600_000L, atLeast(-1), LOW, """
                How long lost connections, deadlocks, timeouts and the like are retried. -1 is for ever.""");
        group.add(ACCEPT_LOSS, BOOLEAN, false, new ConfigDef.NonNullValidator(), LOW, """
                Allows Connect's errors.tolerance=all, under which the worker drops records that it cannot convert or \
                send, and moves on.""");
    }

    static CaptureSettings settings(
            AbstractConfig config, String database, Share share, BiFunction<Table, Offset, String> gapRemedies) {
        return new CaptureSettings(
                database,
                share,
                startFrom(config),
                snapshotMode(config),
                readMode(config),
                pageRows(config),
                config.getInt(CHUNK_ROWS),
                Math.max(1, queueBytes(config) / PAGES_IN_QUEUE),
                queueBytes(config),
                Duration.ofMillis(config.getInt(POLL_INTERVAL)),
                heartbeatInterval(config),
                discoveryInterval(config),
                retryTimeout(config),
                parks(config),
                gapRemedies,
                TransactionOptions.order(config));
    }

    private static StartFrom startFrom(AbstractConfig config) {
        String text = config.getString(START_FROM);
        return text == null || config.originals().get(START_FROM) == null ? new StartFrom.Default() : startFrom(text);
    }

    static SnapshotMode snapshotMode(AbstractConfig config) {
        return choice(config, SNAPSHOT_MODE, SnapshotMode.class).orElse(SnapshotMode.INITIAL);
    }

    static boolean parks(AbstractConfig config) {
        return choice(config, ON_TABLE_ERROR, OnTableError.class).equals(Optional.of(OnTableError.PARK));
    }

    static boolean failsOnFiltering(AbstractConfig config) {
        return !choice(config, ServerFiltering.SETTING, OnServerFiltering.class)
                .equals(Optional.of(OnServerFiltering.WARN));
    }

    static ReadMode readMode(AbstractConfig config) {
        return choice(config, READ_MODE, ReadMode.class).orElse(ReadMode.DIRECT);
    }

    static int pageRows(AbstractConfig config) {
        return config.getInt(PAGE_ROWS);
    }

    static long queueBytes(AbstractConfig config) {
        return config.getLong(QUEUE_BYTES);
    }

    static int snapshotRate(AbstractConfig config) {
        return config.getInt(SNAPSHOT_RATE);
    }

    static int snapshotThreads(AbstractConfig config) {
        return config.getInt(SNAPSHOT_THREADS);
    }

    static Duration discoveryInterval(AbstractConfig config) {
        return Duration.ofMillis(config.getInt(DISCOVERY_INTERVAL));
    }

    static Duration retryTimeout(AbstractConfig config) {
        long millis = config.getLong(RETRY_TIMEOUT);
        return Duration.ofMillis(millis < 0 ? Long.MAX_VALUE : millis);
    }

    static Duration retention(AbstractConfig config) {
        return Duration.ofMinutes(config.getInt(RETENTION));
    }

    private static StartFrom startFrom(String text) {
        return text.equalsIgnoreCase(FROM_DEBEZIUM)
                ? new StartFrom.Debezium()
                : StartFrom.parse(text).orElseThrow(CaptureOptions::notAStart);
    }

    private static IllegalArgumentException notAStart() {
        return new IllegalArgumentException(
                "Give latest, earliest, debezium, an LSN such as 0000002a:00000899:0004, or a time with its offset from"
                        + " UTC, such as 2026-03-01T09:00:00Z.");
    }

    static Duration heartbeatInterval(AbstractConfig config) {
        return Duration.ofMillis(config.getInt(HEARTBEAT_INTERVAL));
    }
}
