package dev.tidemark.records;

import dev.tidemark.model.Destination;
import dev.tidemark.model.Offset;
import dev.tidemark.model.OwnInstance;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Source partitions and offsets as Connect stores them. What one release writes, every later one must read. */
public final class OffsetFormat {
    static final String START_LSN = "start_lsn";
    static final String SEQVAL = "seqval";
    static final String COMMAND_ID = "command_id";
    static final String OPERATION = "operation";
    static final String CAPTURE_INSTANCE = "capture_instance";
    static final String DATA_QUERY_MODE = "data_query_mode";
    static final String BOUNDARY = "boundary";
    static final String SOURCE_OBJECT_ID = "source_object_id";
    static final String COMMIT_TIME = "commit_time";
    static final String RECOVERY_FORK = "recovery_fork";
    static final String SNAPSHOT = "snapshot";
    static final String SNAPSHOT_KEY = "snapshot_key";
    static final String SNAPSHOT_ORDER = "snapshot_order";
    static final String TOPIC = "topic";
    static final String KEY = "key";
    static final String COLUMNS = "columns";
    static final String INSTANCE_NAME = "instance";
    static final String INSTANCE_COLUMNS = "instance_columns";
    static final String INSTANCE_LAST_COLUMN = "instance_last_column";
    static final String COUNTED_AFTER = "counted_after";
    static final String TIMESTAMP = "timestamp";
    static final String ALONE = "alone";

    private static final String TABLE = "table";

    private OffsetFormat() {}

    /** It has one key, because Connect matches partitions as JSON bytes. */
    public static Map<String, String> partition(Table table) {
        return Map.of(TABLE, table.toString());
    }

    /** @throws IllegalArgumentException if it is not one of our partitions */
    public static Table table(@Nullable Map<String, ?> partition) {
        if (partition != null && partition.size() == 1 && partition.get(TABLE) instanceof String name) {
            return Table.parse(name);
        }
        throw new IllegalArgumentException(
                "A partition has the one key 'table', as in {\"table\": \"[shop].[dbo].[Orders]\"}.");
    }

    /** Numbers are Longs, as they are when Connect reads them back. */
    public static Map<String, ?> write(Offset offset) {
        return new LazyOffset(offset);
    }

    /** @throws IllegalArgumentException with the reason, if anything in it is missing, malformed or unknown */
    public static StoredOffset read(Map<String, ?> offset) {
        return new OffsetParser(offset).read();
    }

    /** For Connect's offsets API. With {@code alone}, the table may move without the others that share its commit order. */
    public static Map<String, Object> request(Offset offset, boolean alone) {
        Map<String, Object> fields = new LinkedHashMap<>(write(offset));
        if (alone) {
            fields.put(ALONE, true);
        }
        return fields;
    }

    public static boolean movesAlone(Map<String, ?> request) {
        return Boolean.TRUE.equals(request.get(ALONE));
    }

    private static Map<String, @Nullable Object> fieldsOf(Offset offset) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        putPosition(fields, offset.position());
        putIfKnown(fields, SOURCE_OBJECT_ID, asLong(offset.sourceObjectId()));
        LocalDateTime commitTime = offset.commitTime();
        putIfKnown(fields, COMMIT_TIME, commitTime == null ? null : DateTimeFormatter.ISO_DATE_TIME.format(commitTime));
        putIfKnown(fields, RECOVERY_FORK, offset.recoveryFork());
        putIfKnown(fields, COUNTED_AFTER, Objects.toString(offset.countedAfter(), null));
        Destination destination = offset.destination();
        if (destination != null) {
            fields.put(TOPIC, destination.topic());
            fields.put(KEY, destination.key());
            putIfKnown(fields, COLUMNS, destination.columns());
        }
        put(fields, offset.instance());
        if (offset.snapshot() instanceof Snapshot.Requested) {
            fields.put(SNAPSHOT, "requested");
        } else if (offset.snapshot() instanceof Snapshot.Running running) {
            fields.put(SNAPSHOT, "running");
            putIfKnown(fields, SNAPSHOT_KEY, running.isResumable() ? SnapshotKeys.write(running.key()) : null);
            putIfKnown(fields, SNAPSHOT_ORDER, running.order());
        }
        BackfillFields.write(offset.backfills(), fields);
        return Collections.unmodifiableMap(fields);
    }

    private static void putPosition(Map<String, @Nullable Object> fields, Position position) {
        fields.put(START_LSN, position.lsn().toString());
        if (position instanceof Position.Inside inside) {
            fields.put(SEQVAL, inside.row().seqval().toString());
            fields.put(COMMAND_ID, asLong(inside.row().commandId()));
            fields.put(OPERATION, (long) inside.row().operation().code());
            fields.put(CAPTURE_INSTANCE, inside.captureInstance());
            putIfKnown(fields, DATA_QUERY_MODE, inside.mode() == ReadMode.FUNCTION ? "function" : null);
        } else {
            fields.put(BOUNDARY, position instanceof Position.Through ? "through" : "before");
        }
    }

    private static void putIfKnown(Map<String, @Nullable Object> fields, String key, @Nullable Object value) {
        if (value != null) {
            fields.put(key, value);
        }
    }

    private static @Nullable Long asLong(@Nullable Integer number) {
        return number == null ? null : number.longValue();
    }

    /** Every record has an offset, and the worker reads only the last one of each table at a commit. */
    private static final class LazyOffset extends AbstractMap<String, @Nullable Object> {
        private final Offset offset;

        LazyOffset(Offset offset) {
            this.offset = offset;
        }

        @Override
        public Set<Entry<String, @Nullable Object>> entrySet() {
            return fieldsOf(offset).entrySet();
        }

        /** For logs, so without the snapshot's key, which is a row value. */
        @Override
        public String toString() {
            Map<String, @Nullable Object> shown = new LinkedHashMap<>(fieldsOf(offset));
            shown.replace(SNAPSHOT_KEY, "[hidden]");
            shown.replace(BackfillFields.KEY, "[hidden]");
            return shown.toString();
        }
    }

    static void put(Map<String, Object> fields, @Nullable OwnInstance instance) {
        if (instance != null) {
            fields.put(INSTANCE_NAME, instance.name());
            fields.put(INSTANCE_COLUMNS, ColumnIds.write(instance.columnIds()));
            fields.put(INSTANCE_LAST_COLUMN, (long) instance.lastColumnId());
        }
    }
}
