package dev.tidemark.cli.status;

import dev.tidemark.cli.connector.WorkerOffsets;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.util.Comparator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code status}. What is not known is null.
 *
 * @param connectorDelayMs from the oldest waiting change to the newest commit that the capture job has recorded
 * @param captureDelayMs from that commit to now
 * @param safeToDrop the advice to drop its older capture instance
 */
record TableStatus(
        Table table,
        State state,
        @Nullable String position,
        @Nullable Long changesWaiting,
        @Nullable Long connectorDelayMs,
        @Nullable Long captureDelayMs,
        @Nullable Long timeBeforeCleanupMs,
        @Nullable String problem,
        @Nullable String safeToDrop) {

    static final int MOST_COUNTED = 1_000_000;

    static final Comparator<TableStatus> WORST_FIRST = Comparator.comparing(TableStatus::state)
            .thenComparing(TableStatus::connectorDelayMs, Comparator.nullsLast(Comparator.reverseOrder()))
            .thenComparing(TableStatus::timeBeforeCleanupMs, Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(TableStatus::table);

    static TableStatus unmeasured(Table table, State state, @Nullable StoredOffset offset, @Nullable String problem) {
        return new TableStatus(
                table,
                state,
                offset == null ? null : WorkerOffsets.describe(offset),
                null,
                null,
                null,
                null,
                problem,
                null);
    }

    TableStatus with(State newState, String newProblem) {
        return new TableStatus(
                table,
                newState,
                position,
                changesWaiting,
                connectorDelayMs,
                captureDelayMs,
                timeBeforeCleanupMs,
                newProblem,
                safeToDrop);
    }

    /** The worst first. */
    enum State {
        GAP,
        MISSING,
        BLOCKED,
        UNAVAILABLE,
        FAILED,
        NO_TASK,
        STOPPED,
        PAUSED,
        CAPTURE_STALLED,
        BEHIND,
        WAITING,
        STARTING,
        SNAPSHOTTING,
        STREAMING,
        COMPLETED;

        String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
