package dev.tidemark.capture;

import dev.tidemark.model.Table;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Spares production: a task snapshots one table at a time, across all its databases, at a capped rate. */
public final class SnapshotPermit {
    private static final int CHUNKS_A_SECOND_WHEN_CAPPED = 4;

    private static final int CHUNKS_A_SECOND_AT_FULL_SPEED = 32;

    private final int rowsPerSecond;
    private final long mostBytes;
    private @Nullable Table holder;
    private Instant nextChunkAt = Instant.MIN;

    /** A rate of 0 is no cap. */
    public SnapshotPermit(int rowsPerSecond) {
        this(rowsPerSecond, Long.MAX_VALUE);
    }

    /** @param mostBytes the memory for chunks that are read at once */
    public SnapshotPermit(int rowsPerSecond, long mostBytes) {
        this.rowsPerSecond = rowsPerSecond;
        this.mostBytes = Math.max(1, mostBytes);
    }

    public synchronized boolean tryAcquire(Table table) {
        if (holder == null) {
            holder = table;
        }
        return holder.equals(table);
    }

    public synchronized void release(Table table) {
        if (table.equals(holder)) {
            holder = null;
        }
    }

    public synchronized boolean isHeldOutside(String database) {
        return holder != null && !holder.database().equals(database);
    }

    /** About a second's work. */
    public long rowsInAMoment(int chunkRows) {
        return rowsPerSecond == 0 ? (long) chunkRows * CHUNKS_A_SECOND_AT_FULL_SPEED : rowsPerSecond;
    }

    /** Under a cap, chunks shrink so that the load is even rather than in bursts. */
    public int chunkRows(int wanted) {
        return rowsPerSecond == 0 ? wanted : Math.min(wanted, Math.max(1, rowsPerSecond / CHUNKS_A_SECOND_WHEN_CAPPED));
    }

    long chunkBytes(long wanted) {
        return Math.min(wanted, mostBytes);
    }

    public synchronized Instant nextChunkAt() {
        return nextChunkAt;
    }

    public synchronized void spend(int rows, Instant readAt) {
        if (rowsPerSecond > 0) {
            nextChunkAt = readAt.plus(Duration.ofSeconds(rows).dividedBy(rowsPerSecond));
        }
    }
}
