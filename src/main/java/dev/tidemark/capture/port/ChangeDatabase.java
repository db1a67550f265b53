package dev.tidemark.capture.port;

import dev.tidemark.model.Backfill;
import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.InstanceColumns;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import dev.tidemark.model.Snapshot;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One database, over one connection. Every call reads committed data only, and all calls between two {@link #connect}s
 * reach the same server. Any call may throw {@link DatabaseException}.
 */
public interface ChangeDatabase {
    /** Opens a new connection in place of any old one. */
    History connect();

    /** In the server's own spelling. */
    String name();

    /** The newest commit that the capture job has finished, if there is one. */
    Optional<Bound> bound(Lsn previousBound);

    /** Every instance that the login may read. A start that the server does not show yet is {@link Lsn#ZERO}. */
    List<CaptureInstance> instances();

    /** Says that these are about to be read, so that their columns need not cost a round trip each. */
    void expect(Collection<CaptureInstance> instances);

    /** As of the last listing, or later. */
    InstanceColumns columns(CaptureInstance instance);

    /** What the instance's rows are made of. It is the same object until something changes. */
    Layout layout(CaptureInstance instance);

    /** How {@link #rows} sorts the table, as a text that changes whenever the order does. */
    String snapshotOrder(CaptureInstance instance);

    /** Of these, at least the instances that hold a row after their position and up to the bound. */
    Set<CaptureInstance> mayHaveChanges(Map<CaptureInstance, Position> positions, Lsn bound);

    /**
     * The first rows after a position and up to a commit, in the order of {@link ChangeKey}. A purged range is either
     * silently empty or {@link DatabaseException.Kind#MISSING}.
     *
     * @param maxBytes the page ends once it holds this much, though never on an update's first row
     */
    Page page(CaptureInstance instance, Position after, Lsn upTo, int maxRows, long maxBytes);

    /**
     * A {@link #page} for each request and then their {@link #lowWaterMarks}, in one round trip. They are still
     * separate reads, between which anything can happen. If one fails, all do, and the error may be any table's.
     *
     * @param maxBytes once the pages hold this much together, the rest is left unread, and the marks too
     */
    PageBatch pages(List<PageRequest> requests, long maxBytes);

    /**
     * Shows at least the source table's present rows whose record key a change of that commit, between those seqvals,
     * gave up. They have the instance's columns, and are not kept.
     */
    void readRowsAtOldKeys(
            CaptureInstance instance, Lsn commit, Lsn firstSeqval, Lsn lastSeqval, Consumer<@Nullable Object[]> rows);

    /** The oldest commit that each instance still holds. One is left out where the server says NULL or zeros. */
    Map<CaptureInstance, Lsn> lowWaterMarks(Collection<CaptureInstance> instances);

    /** The server's local time of exactly that commit, unless it is unknown or purged. */
    Optional<LocalDateTime> commitTime(Lsn commit);

    /** The {@link #commitTime} of those that have one, without a round trip for each. */
    Map<Lsn, LocalDateTime> commitTimes(Collection<Lsn> commits);

    Optional<Lsn> firstCommitAtOrAfter(Instant time);

    /**
     * The source table's rows above a key, or all of them if it is empty, with the instance's columns. A chunk fails
     * as {@link DatabaseException.Kind#MISSING} if the table's name no longer belongs to the instance's source object.
     */
    RowSource rows(CaptureInstance instance, List<Snapshot.KeyPart> afterKey);

    /** The rows that a backfill asks for, beyond those that it has sent. A part fails as a chunk of {@link #rows} does. */
    BackfillSource backfill(CaptureInstance instance, Backfill backfill, BackfillLog.Running from);
}
