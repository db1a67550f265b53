package dev.tidemark.records;

import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of an offset that hold its {@link BackfillLog}: names and counts, and never any SQL. */
final class BackfillFields {
    private static final String DONE = "backfills_done";
    private static final String FAILED = "backfills_failed";
    private static final String NAME = "backfill";
    private static final String VERSION = "backfill_version";
    private static final String READ = "backfill_read";
    private static final String COLUMNS_AFTER = "backfill_columns_after";
    static final String KEY = "backfill_key";
    static final List<String> ALL = List.of(DONE, FAILED, NAME, VERSION, READ, KEY, COLUMNS_AFTER);

    private BackfillFields() {}

    static void write(BackfillLog log, Map<String, @Nullable Object> fields) {
        if (!log.done().isEmpty()) {
            fields.put(DONE, String.join(",", log.done()));
        }
        if (!log.failed().isEmpty()) {
            fields.put(FAILED, String.join(",", log.failed()));
        }
        Integer columnsAfter = log.columnsAfter();
        if (columnsAfter != null) {
            fields.put(COLUMNS_AFTER, columnsAfter.longValue());
        }
        BackfillLog.Running running = log.running();
        if (running != null) {
            fields.put(NAME, running.name());
            fields.put(VERSION, running.version());
            fields.put(READ, running.read());
            if (!running.key().isEmpty()) {
                fields.put(KEY, SnapshotKeys.write(running.key()));
            }
        }
    }

    static BackfillLog read(Map<String, ?> offset) {
        boolean runs = Stream.of(NAME, VERSION, READ, KEY).anyMatch(field -> offset.get(field) != null);
        return new BackfillLog(
                names(offset, DONE),
                names(offset, FAILED),
                runs ? running(offset) : null,
                offset.get(COLUMNS_AFTER) == null
                        ? null
                        : (int) Math.min(count(offset, COLUMNS_AFTER), Integer.MAX_VALUE));
    }

    private static BackfillLog.Running running(Map<String, ?> offset) {

        return new BackfillLog.Running(
                text(offset, NAME),
                text(offset, VERSION),
                count(offset, READ),
                offset.get(KEY) == null ? List.of() : key(text(offset, KEY)));
    }

    private static List<Snapshot.KeyPart> key(String text) {
        try {
            return SnapshotKeys.read(text);
        } catch (IllegalArgumentException namesAnotherField) {
            throw malformed(KEY);
        }
    }

    private static long count(Map<String, ?> offset, String field) {
        if (offset.get(field) instanceof Number number && number.longValue() >= 0) {
            return number.longValue();
        }
        throw malformed(field);
    }

    private static List<String> names(Map<String, ?> offset, String field) {
        return offset.get(field) == null
                ? List.of()
                : List.of(text(offset, field).split(",", -1));
    }

    private static String text(Map<String, ?> offset, String field) {
        if (offset.get(field) instanceof String text && !text.isEmpty()) {
            return text;
        }
        throw malformed(field);
    }

    private static IllegalArgumentException malformed(String field) {
        return new IllegalArgumentException(
                "'" + field
                        + "' is not as the connector wrote it. Leave the backfill fields unchanged, or remove them all to start the backfills again.");
    }
}
