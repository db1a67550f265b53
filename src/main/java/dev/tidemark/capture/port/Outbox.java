package dev.tidemark.capture.port;

import dev.tidemark.model.Change;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.SnapshotRow;
import dev.tidemark.model.Table;
import dev.tidemark.model.TransactionMark;
import java.util.Optional;

/** Takes what is safe to deliver. For each table, records leave in the order of these calls. */
public interface Outbox {
    /**
     * Rule 3: the change's last record carries {@code reached}, and any earlier ones {@code current}.
     *
     * @return false if the change is skipped, so that no record carries its position
     * @throws UndeliverableException if a value cannot be delivered; then nothing of the change is
     */
    boolean change(Change change, Offset current, Offset reached, long bytes);

    /** @throws UndeliverableException if a value cannot be delivered */
    void snapshotRow(SnapshotRow row, Offset reached, long bytes);

    void heartbeat(Table table, Offset offset);

    /** Notes travel in heartbeats too. */
    void note(Note note);

    /** Rule 16: a change that was sent before takes its place in its transaction's counts. */
    default void recount(Change change) {}

    /** Rule 16: every table has passed the commit of the last change. */
    default void transactionEnded() {}

    /**
     * Rule 16: the counts start afresh. Returns the commit after which markers are owed.
     *
     * @param stored stands for the last marker until one is sent
     * @param furthest no table has sent a change of a later commit
     */
    default Lsn forgetCounts(Optional<TransactionMark> stored, Lsn furthest) {
        return Lsn.ZERO;
    }

    /** Rule 16: the last marker that was sent, by this task or one before it. */
    default Optional<TransactionMark> lastMark() {
        return Optional.empty();
    }

    /** Hands over what has gathered, as one batch. Waits while earlier batches fill the memory allowed. */
    void flush();
}
