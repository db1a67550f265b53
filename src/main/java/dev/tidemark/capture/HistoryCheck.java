package dev.tidemark.capture;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.History;
import dev.tidemark.capture.port.Report;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.Snapshot;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rule 10, same history: a restore reuses LSNs, so after each connect a table is not read until its position is known
 * to belong to the history that this server holds.
 */
final class HistoryCheck {
    static final class State {
        private @Nullable HistoryCheck passed;
    }

    private final Ports ports;
    private final Instances instances;
    private final Reporter reporter;
    private final History history;
    /** What the server has said in this round of commits up to its bound. */
    private final Map<Lsn, Optional<LocalDateTime>> commitTimes = new HashMap<>();

    private Collection<TableStream> streams = List.of();
    private Lsn roundBound = Lsn.ZERO;

    /** One object serves one connection. */
    HistoryCheck(Ports ports, Instances instances, Reporter reporter, History history) {
        this.ports = ports;
        this.instances = instances;
        this.reporter = reporter;
        this.history = history;
    }

    void newRound(Collection<TableStream> tables, Lsn bound) {
        streams = tables;
        roundBound = bound;
        commitTimes.clear();
    }

    /**
     * Whether the table stands where its instance was enabled. That the instance is listed then proves the history, even
     * before the capture job has recorded that commit, which bears the instance's creation time.
     */
    boolean isAtEnabling(TableStream stream) {
        CaptureInstance earliest = instances.earliest(stream);
        return stream.position().equals(new Position.Before(earliest.startLsn()))
                && earliest.createdAt().equals(stream.offset().commitTime());
    }

    /** An offset at a position that was chosen on this connection. */
    Offset stamp(TableStream stream, Position position, Snapshot snapshot) {
        CaptureInstance earliest = instances.earliest(stream);
        // A start that the job has yet to reach is the enabling. One that it has passed may be a mark that cleanup
        // left.
        boolean unreached = position.equals(new Position.Before(earliest.startLsn())) && !hasReached(position.lsn());
        LocalDateTime commitTime =
                unreached ? earliest.createdAt() : commitTime(position.lsn()).orElse(null);
        Offset offset = new Offset(
                position, earliest.sourceObjectId(), commitTime, history.recoveryFork(), null, null, snapshot);
        return instances.naming(stream, offset, instances.holding(stream, position.lsn()));
    }

    /**
     * Returns false while the server has yet to show that it holds the position.
     *
     * @throws GapException if the position belongs to another history
     */
    boolean passes(TableStream stream, Lsn bound) {
        Offset offset = stream.offset();
        int objectId = instances.earliest(stream).sourceObjectId();
        if (offset.position().lsn().isAbove(bound) && !isAtEnabling(stream)) {
            awaitServer(stream, bound);
            return false;
        }
        if (offset.sourceObjectId() != null && offset.sourceObjectId() != objectId) {
            throw otherHistory(
                    stream,
                    "another table has taken its name (object id " + objectId + ", not " + offset.sourceObjectId()
                            + ")");
        }
        if (!equals(stream.history.passed)) {
            checkCommit(stream);
            checkFork(stream);
            String fork = history.recoveryFork() == null ? offset.recoveryFork() : history.recoveryFork();
            stream.moveTo(offset.inHistory(objectId, fork));
            stream.history.passed = this;
        }
        return true;
    }

    private void awaitServer(TableStream stream, Lsn bound) {
        Offset offset = stream.offset();
        if (!history.readOnly() && hasReached(offset.position().lsn())) {
            // The task that this one replaced stored the offset after the round's bound was read.
            return;
        }
        boolean setByHand =
                offset.sourceObjectId() == null || (offset.commitTime() == null && offset.destination() == null);
        boolean neverReached = offset.position() instanceof Position.Before && setByHand;
        CaptureInstance earliest = instances.earliest(stream);
        if (!neverReached && earliest.startLsn().isAbove(offset.position().lsn())) {
            throw GapException.purged(stream.table(), offset.position(), earliest);
        }
        if (!history.readOnly() && !neverReached) {
            throw otherHistory(
                    stream, "the newest LSN of the database is only " + bound + ", which means that it was restored");
        }
        String reason = neverReached
                ? "Changes below that position are skipped, as was asked."
                : "This is a read-only replica, which may be lagging; if it was restored instead, reset the offset.";
        reporter.repeat(
                Report.Kind.AHEAD_OF_SERVER,
                stream,
                () -> "Waiting for the server, whose newest LSN is " + bound + ", to reach position "
                        + offset.position() + " of " + stream.table() + ". " + reason);
    }

    /** By now, which may be later than the round's bound. */
    private boolean hasReached(Lsn lsn) {
        return ports.database()
                .bound(Lsn.ZERO)
                .filter(newest -> !newest.lsn().isBelow(lsn))
                .isPresent();
    }

    private void checkCommit(TableStream stream) {
        LocalDateTime expected = stream.offset().commitTime();
        if (expected == null || isAtEnabling(stream)) {
            return;
        }
        Lsn lsn = stream.position().lsn();
        Optional<LocalDateTime> found = commitTime(lsn);
        if (found.isPresent() && !found.get().equals(expected)) {
            throw otherHistory(
                    stream,
                    "that LSN was committed at " + expected + " but now belongs to a commit at " + found.get()
                            + ", which means that the database was restored");
        }
        if (found.isEmpty() && isRetained(stream, lsn)) {
            throw otherHistory(stream, "the database has no commit at that LSN, which means that it was restored");
        }
    }

    /** Rule 11: the first table to ask does so for all that have yet to pass. */
    private Optional<LocalDateTime> commitTime(Lsn lsn) {
        if (lsn.isAbove(roundBound)) {
            return ports.database().commitTime(lsn);
        }
        if (!commitTimes.containsKey(lsn)) {
            Set<Lsn> asked = new LinkedHashSet<>(List.of(lsn));
            streams.stream()
                    .filter(stream -> stream.hasOffset() && !equals(stream.history.passed))
                    .map(stream -> stream.position().lsn())
                    .filter(at -> !at.isAbove(roundBound) && !commitTimes.containsKey(at))
                    .forEach(asked::add);
            Map<Lsn, LocalDateTime> found = ports.database().commitTimes(asked);
            asked.forEach(commit -> commitTimes.put(commit, Optional.ofNullable(found.get(commit))));
        }
        return Objects.requireNonNull(commitTimes.get(lsn));
    }

    /** Cleanup prunes commit times too. Where it has, the router reports the gap. */
    private boolean isRetained(TableStream stream, Lsn lsn) {
        if (instances.earliest(stream).startLsn().isAbove(lsn)) {
            return false;
        }
        instances.refresh();
        if (instances.of(stream).isEmpty()) {
            throw new DatabaseException(
                    DatabaseException.Kind.MISSING, stream.table() + " is no longer captured.", null);
        }
        return !instances.earliest(stream).startLsn().isAbove(lsn);
    }

    private void checkFork(TableStream stream) {
        String known = stream.offset().recoveryFork();
        if (known == null || history.recoveryFork() == null || known.equalsIgnoreCase(history.recoveryFork())) {
            return;
        }
        Lsn forkPoint = history.forkPoint();
        if (forkPoint != null && forkPoint.isBelow(stream.position().lsn())) {
            throw otherHistory(stream, "the database was restored, and its history forked at " + forkPoint);
        }
        reporter.say(
                Report.Kind.NEW_FORK,
                stream,
                "The database was restored or forced to fail over, at or after position " + stream.position() + " of "
                        + stream.table() + ". Reading goes on, but records that were sent past that position may"
                        + " describe changes that were undone. Ask for a new snapshot of the table if that matters.");
    }

    private GapException otherHistory(TableStream stream, String evidence) {
        return GapException.otherHistory(stream.table(), stream.position(), evidence, instances.earliest(stream));
    }
}
