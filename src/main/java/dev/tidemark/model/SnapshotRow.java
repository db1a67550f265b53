package dev.tidemark.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A row that a snapshot read from the source table, and whether it is the first or the last of that table's snapshot. */
public record SnapshotRow(
        Layout layout,
        @Nullable Object[] values,
        Instant readAt,
        boolean first,
        boolean last,
        boolean gone,
        boolean backfilled) {
    public SnapshotRow(Layout layout, @Nullable Object[] values, Instant readAt, boolean first, boolean last) {
        this(layout, values, readAt, first, last, false, false);
    }

    /** A key that a backfill looked for, and that no row has. Its other values are null. */
    public static SnapshotRow gone(Layout layout, @Nullable Object[] key, Instant readAt) {
        return new SnapshotRow(layout, key, readAt, false, false, true, true);
    }

    public SnapshotRow ofBackfill() {
        return new SnapshotRow(layout, values, readAt, false, false, gone, true);
    }
}
