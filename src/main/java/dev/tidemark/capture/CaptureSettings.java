package dev.tidemark.capture;

import dev.tidemark.capture.port.Share;
import dev.tidemark.model.Offset;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.util.function.BiFunction;

/**
 * @param maxBytes the most that a page is planned to hold, and that a lone page does, give or take one change
 * @param batchBytes the most that the pages of several tables hold together
 * @param pollInterval the longest wait between two looks at an idle database
 * @param listInterval how often instances are listed when nothing suggests that they changed
 * @param retryTimeout how long failures that may pass are retried
 * @param parkOnError whether an error in one table stops only that table
 * @param gapRemedies tells an operator how to move a table on to the given offset, before the oldest LSN that is left
 */
public record CaptureSettings(
        String database,
        Share share,
        StartFrom startFrom,
        SnapshotMode snapshotMode,
        ReadMode readMode,
        int pageRows,
        int chunkRows,
        long maxBytes,
        long batchBytes,
        Duration pollInterval,
        Duration heartbeatInterval,
        Duration listInterval,
        Duration retryTimeout,
        boolean parkOnError,
        BiFunction<Table, Offset, String> gapRemedies,
        CommitOrder order) {
    boolean merges() {
        return order != CommitOrder.TABLE && streams();
    }

    boolean streams() {
        return snapshotMode != SnapshotMode.INITIAL_ONLY;
    }

    /** Whether a topic that has none of the table's rows gets them without being asked. */
    boolean snapshots(TableStream stream) {
        return snapshotMode != SnapshotMode.NO_DATA && stream.entry.snapshotAllowed();
    }

    /** For one of several databases whose pages must fit in memory together. */
    public CaptureSettings withPagesOfAtMost(long bytes) {
        return new CaptureSettings(
                database,
                share,
                startFrom,
                snapshotMode,
                readMode,
                pageRows,
                chunkRows,
                Math.max(1, Math.min(maxBytes, bytes)),
                Math.max(1, Math.min(batchBytes, bytes)),
                pollInterval,
                heartbeatInterval,
                listInterval,
                retryTimeout,
                parkOnError,
                gapRemedies,
                order);
    }
}
