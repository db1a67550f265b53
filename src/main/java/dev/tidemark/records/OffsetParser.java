package dev.tidemark.records;

import static dev.tidemark.records.OffsetFormat.BOUNDARY;
import static dev.tidemark.records.OffsetFormat.CAPTURE_INSTANCE;
import static dev.tidemark.records.OffsetFormat.COLUMNS;
import static dev.tidemark.records.OffsetFormat.COMMAND_ID;
import static dev.tidemark.records.OffsetFormat.COMMIT_TIME;
import static dev.tidemark.records.OffsetFormat.COUNTED_AFTER;
import static dev.tidemark.records.OffsetFormat.DATA_QUERY_MODE;
import static dev.tidemark.records.OffsetFormat.INSTANCE_COLUMNS;
import static dev.tidemark.records.OffsetFormat.INSTANCE_LAST_COLUMN;
import static dev.tidemark.records.OffsetFormat.INSTANCE_NAME;
import static dev.tidemark.records.OffsetFormat.KEY;
import static dev.tidemark.records.OffsetFormat.OPERATION;
import static dev.tidemark.records.OffsetFormat.RECOVERY_FORK;
import static dev.tidemark.records.OffsetFormat.SEQVAL;
import static dev.tidemark.records.OffsetFormat.SNAPSHOT;
import static dev.tidemark.records.OffsetFormat.SNAPSHOT_KEY;
import static dev.tidemark.records.OffsetFormat.SNAPSHOT_ORDER;
import static dev.tidemark.records.OffsetFormat.SOURCE_OBJECT_ID;
import static dev.tidemark.records.OffsetFormat.START_LSN;
import static dev.tidemark.records.OffsetFormat.TIMESTAMP;
import static dev.tidemark.records.OffsetFormat.TOPIC;

import dev.tidemark.model.ChangeKey;
import dev.tidemark.model.Destination;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Operation;
import dev.tidemark.model.OwnInstance;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Text;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads one offset strictly: operators type these, and a key that is ignored could skip changes. */
final class OffsetParser {
    private static final List<String> OF_ANY = List.of(SNAPSHOT, SNAPSHOT_KEY, SNAPSHOT_ORDER, OffsetFormat.ALONE);
    private static final List<String> OF_POSITION = List.of(
            START_LSN,
            SOURCE_OBJECT_ID,
            COMMIT_TIME,
            RECOVERY_FORK,
            INSTANCE_NAME,
            INSTANCE_COLUMNS,
            INSTANCE_LAST_COLUMN,
            TOPIC,
            KEY,
            COLUMNS,
            COUNTED_AFTER);
    private static final List<String> OF_ROW =
            List.of(SEQVAL, COMMAND_ID, OPERATION, CAPTURE_INSTANCE, DATA_QUERY_MODE);
    private static final Instant EARLIEST = Instant.parse("1753-01-02T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-30T00:00:00Z");
    private static final String FORMS = " Write {\"start_lsn\": \"0000002a:00000899:0004\", \"boundary\": \"before\"}"
            + " (or \"through\"), or {\"timestamp\": \"2026-01-31T12:00:00Z\"}.";

    private final Map<String, ?> offset;

    OffsetParser(Map<String, ?> offset) {
        this.offset = new HashMap<>(offset);
    }

    StoredOffset read() {
        refuseKeysOutside(
                List.of(OF_ANY, OF_POSITION, BackfillFields.ALL, OF_ROW, List.of(BOUNDARY, TIMESTAMP)),
                "is not a key of an offset.");
        if (has(OffsetFormat.ALONE) && !(offset.get(OffsetFormat.ALONE) instanceof Boolean)) {
            throw invalid(OffsetFormat.ALONE, "true or false, without quotes");
        }
        if (has(TIMESTAMP)) {
            refuseKeysOutside(List.of(OF_ANY, List.of(TIMESTAMP)), "cannot stand beside 'timestamp'.");
            return new StoredOffset.AtTime(timestamp(), snapshot());
        }
        if (!has(START_LSN)) {
            throw new IllegalArgumentException(
                    has(SNAPSHOT)
                            ? "A snapshot needs a position, or changes could be lost: the new offset replaces the whole"
                                    + " stored one. Send the stored offset with \"snapshot\": \"requested\" added."
                            : "The offset has no position." + FORMS);
        }
        return new Offset(
                position(),
                has(SOURCE_OBJECT_ID) ? integer(SOURCE_OBJECT_ID) : null,
                has(COMMIT_TIME) ? commitTime() : null,
                has(RECOVERY_FORK) ? text(RECOVERY_FORK) : null,
                has(TOPIC) || has(KEY) ? destination() : null,
                instance(),
                snapshot(),
                has(COUNTED_AFTER) ? lsn(COUNTED_AFTER) : null,
                BackfillFields.read(offset));
    }

    private Destination destination() {
        return new Destination(
                text(TOPIC), "".equals(offset.get(KEY)) ? "" : text(KEY), has(COLUMNS) ? text(COLUMNS) : null);
    }

    @Nullable
    OwnInstance instance() {
        if (!has(INSTANCE_NAME) && !has(INSTANCE_COLUMNS) && !has(INSTANCE_LAST_COLUMN)) {
            return null;
        }
        return new OwnInstance(
                text(INSTANCE_NAME),
                ColumnIds.read(text(INSTANCE_COLUMNS))
                        .orElseThrow(() -> invalid(INSTANCE_COLUMNS, "rising column ids, such as \"1-4,7\"")),
                integer(INSTANCE_LAST_COLUMN));
    }

    private Position position() {
        Lsn lsn = lsn(START_LSN);
        if (has(BOUNDARY)) {
            refuseKeysOutside(
                    List.of(OF_ANY, OF_POSITION, BackfillFields.ALL, List.of(BOUNDARY)),
                    "cannot stand beside 'boundary'.");
            return choice(BOUNDARY, "before", "through") ? new Position.Before(lsn) : new Position.Through(lsn);
        }
        if (!has(SEQVAL)) {
            throw new IllegalArgumentException(
                    "'start_lsn' alone does not say whether that commit is delivered." + FORMS);
        }
        ChangeKey row = new ChangeKey(lsn, has(COMMAND_ID) ? integer(COMMAND_ID) : null, lsn(SEQVAL), operation());
        boolean function = has(DATA_QUERY_MODE) && choice(DATA_QUERY_MODE, "function", "direct");
        return new Position.Inside(row, text(CAPTURE_INSTANCE), function ? ReadMode.FUNCTION : ReadMode.DIRECT);
    }

    /** Rule 2, a pair is one change: no position lies between its halves. */
    private Operation operation() {
        int code = integer(OPERATION);
        if (code != 1 && code != 2 && code != 4) {
            throw invalid(OPERATION, "1 (delete), 2 (insert) or 4 (update)");
        }
        return Operation.of(code);
    }

    private Snapshot snapshot() {
        if (!has(SNAPSHOT)) {
            if (has(SNAPSHOT_KEY)) {
                throw new IllegalArgumentException("'snapshot_key' needs 'snapshot'. Remove both to end a snapshot.");
            }
            return Snapshot.NONE;
        }
        if (choice(SNAPSHOT, "requested", "running")) {
            return Snapshot.REQUESTED;
        }
        return new Snapshot.Running(
                has(SNAPSHOT_KEY) ? SnapshotKeys.read(text(SNAPSHOT_KEY)) : List.of(),
                has(SNAPSHOT_ORDER) ? text(SNAPSHOT_ORDER) : null);
    }

    private Instant timestamp() {
        String expected = "a time with its offset, such as \"2026-01-31T12:00:00Z\", or a number of epoch milliseconds";
        Long millis = wholeNumber(TIMESTAMP);
        Instant time;
        try {
            time = millis != null
                    ? Instant.ofEpochMilli(millis)
                    : OffsetDateTime.parse(String.valueOf(offset.get(TIMESTAMP)))
                            .toInstant();
        } catch (DateTimeParseException e) {
            throw invalid(TIMESTAMP, expected);
        }
        if (time.isBefore(EARLIEST) || time.isAfter(LATEST)) {
            throw invalid(TIMESTAMP, expected + ", in the years 1753 to 9999");
        }
        return time;
    }

    private LocalDateTime commitTime() {
        try {
            return LocalDateTime.parse(text(COMMIT_TIME));
        } catch (DateTimeParseException e) {
            throw invalid(COMMIT_TIME, "left out, or the server's local time, such as \"2026-01-31T12:00:00.123\"");
        }
    }

    private Lsn lsn(String key) {
        if (offset.get(key) instanceof String text && Lsn.isLsn(text)) {
            return Lsn.parse(text);
        }
        throw invalid(key, "an LSN such as \"0000002a:00000899:0004\" or \"0x0000002A000008990004\"");
    }

    /** Whether the value is the first of its two choices. */
    private boolean choice(String key, String first, String second) {
        if (!first.equals(offset.get(key)) && !second.equals(offset.get(key))) {
            throw invalid(key, '"' + first + "\" or \"" + second + '"');
        }
        return first.equals(offset.get(key));
    }

    private String text(String key) {
        if (offset.get(key) instanceof String text && !text.isEmpty()) {
            return text;
        }
        throw new IllegalArgumentException("'" + key + "' must be given, as text.");
    }

    private int integer(String key) {
        Long number = wholeNumber(key);
        if (number == null || number != number.intValue()) {
            throw invalid(key, "a whole number of 32 bits");
        }
        return number.intValue();
    }

    private @Nullable Long wholeNumber(String key) {
        Object value = offset.get(key);
        boolean whole = value instanceof Long || value instanceof Integer || value instanceof Short;
        return whole && value instanceof Number number ? number.longValue() : null;
    }

    private boolean has(String key) {
        return offset.get(key) != null;
    }

    private void refuseKeysOutside(List<List<String>> allowed, String reason) {
        TreeSet<String> others = new TreeSet<>();
        offset.keySet().forEach(key -> others.add(String.valueOf(key)));
        allowed.forEach(keys -> keys.forEach(others::remove));
        if (!others.isEmpty()) {
            throw new IllegalArgumentException(Text.quote(others.first()) + " " + reason + FORMS);
        }
    }

    private IllegalArgumentException invalid(String key, String expected) {
        String found = has(key) ? "not " + Text.quote(String.valueOf(offset.get(key))) : "and is missing";
        return new IllegalArgumentException("'" + key + "' must be " + expected + ", " + found + ".");
    }
}
