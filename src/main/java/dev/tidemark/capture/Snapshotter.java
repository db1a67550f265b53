package dev.tidemark.capture;

import dev.tidemark.capture.port.Chunk;
import dev.tidemark.capture.port.Report;
import dev.tidemark.capture.port.RowSource;
import dev.tidemark.capture.port.SnapshotProgress;
import dev.tidemark.capture.port.TableState;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.IncompleteSnapshotException;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Rule 8, snapshot beside the stream: one table at a time, a chunk a round, released at once. Every change that was
 * released before a chunk was read had committed by then, and every other one follows it, so each key converges.
 */
final class Snapshotter {
    static final class State {
        private @Nullable Tally tally;
    }

    private final Ports ports;
    private final CaptureSettings settings;
    private final TableErrorPolicy errorPolicy;
    private final Reporter reporter;

    private @Nullable Open open;

    private record Open(TableStream stream, CaptureInstance instance, RowSource source) {}

    private static final class Tally {
        final OptionalLong estimatedRows;
        final Instant since;
        long rowsDone;

        Tally(OptionalLong estimatedRows, Instant since) {
            this.estimatedRows = estimatedRows;
            this.since = since;
        }
    }

    Snapshotter(Ports ports, CaptureSettings settings, TableErrorPolicy errorPolicy, Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.errorPolicy = errorPolicy;
        this.reporter = reporter;
    }

    boolean isSnapshotting(TableStream stream) {
        return open != null && open.stream() == stream;
    }

    /** Whether a restart now would send some snapshot rows again from the first. */
    boolean isInSinglePass() {
        return open != null
                && open.stream().hasOffset()
                && !(open.stream().offset().snapshot() instanceof Snapshot.Running running && running.isResumable());
    }

    boolean holdsStream(TableStream stream) {
        return open != null && open.stream() == stream && open.source().holdsStream();
    }

    /** Reads a chunk if one is due, and returns when the next may be. */
    Optional<Instant> snapshotOneChunk(List<Route> routes) {
        Optional<Route> next = pick(routes);
        if (next.isEmpty()
                || !ports.snapshotPermit().tryAcquire(next.get().stream().table())) {
            return Optional.empty();
        }
        if (ports.now().isBefore(ports.snapshotPermit().nextChunkAt())) {
            if (open == null) {
                ports.snapshotPermit().release(next.get().stream().table());
            }
            return Optional.of(ports.snapshotPermit().nextChunkAt());
        }
        TableStream stream = next.get().stream();
        boolean goesOn = false;
        try {
            goesOn =
                    errorPolicy.attempt(stream, stream.snapshotBackoff(), () -> snapshotChunkUnlessFiltered(next.get()))
                            && stream.needsSnapshot();
        } finally {
            if (!goesOn) {
                close();
                ports.snapshotPermit().release(stream.table());
            }
        }
        return Optional.of(ports.snapshotPermit().nextChunkAt());
    }

    /** A table that starts afresh is read from its first row. */
    void abandon(TableStream stream) {
        if (isSnapshotting(stream)) {
            close();
        }
    }

    void close() {
        if (open != null) {
            ports.snapshotPermit().release(open.stream().table());
            closeSource();
        }
    }

    private void closeSource() {
        if (open != null) {
            open.source().close();
            open = null;
        }
    }

    /** The table whose snapshot is open, else one whose snapshot was under way, else the first that waits. */
    private Optional<Route> pick(List<Route> routes) {
        Open current = open;
        if (current != null) {
            TableStream stream = current.stream();
            Optional<Route> route =
                    routes.stream().filter(r -> r.stream() == stream).findFirst();
            boolean sameSnapshot = stream.hasOffset()
                    && !stream.is(TableState.PARKED)
                    && !stream.entry.handsOver()
                    && stream.entry.objectId().isPresent();
            if (sameSnapshot
                    && route.isEmpty()
                    && stream.is(TableState.RETRYING)
                    && lastKey(stream).isEmpty()) {
                // Closing a single pass would repeat it from the top, and the stream's trouble may be brief.
                return Optional.empty();
            }
            if (sameSnapshot && route.isPresent() && route.get().instance().isSameAs(current.instance())) {
                return route;
            }
            close();
        }
        return routes.stream()
                .filter(route -> isDue(route.stream()))
                .min(Comparator.comparing(route -> route.stream().offset().snapshot() instanceof Snapshot.Requested));
    }

    private boolean isDue(TableStream stream) {
        return stream.needsSnapshot()
                && !stream.entry.handsOver()
                && !stream.is(TableState.PARKED)
                && !ports.now().isBefore(stream.snapshotBackoff().retryAt());
    }

    /** Hidden rows may lie before the last key, so the snapshot starts again, unless the settings now leave it out. */
    private void snapshotChunkUnlessFiltered(Route route) {
        TableStream stream = route.stream();
        try {
            snapshotChunk(route);
        } catch (IncompleteSnapshotException filtered) {
            boolean wanted = settings.snapshots(stream);
            stream.moveTo(stream.offset().withSnapshot(wanted ? Snapshot.REQUESTED : Snapshot.NONE));
            stream.heartbeat();
            ports.outbox().flush();
            if (wanted) {
                throw filtered;
            }
            reporter.say(
                    Report.Kind.SNAPSHOT_GIVEN_UP,
                    stream,
                    "Giving up the snapshot of " + stream.table()
                            + ", which the settings leave out. Its changes are still sent. " + filtered.getMessage());
        }
    }

    private void snapshotChunk(Route route) {
        TableStream stream = route.stream();
        String order = ports.database().snapshotOrder(route.instance());
        if (stream.offset().snapshot() instanceof Snapshot.Running running
                && running.order() != null
                && !running.order().equals(order)) {
            // Rule 14: in another order, rows that were not sent may lie before the last key.
            closeSource();
            stream.moveTo(stream.offset().withSnapshot(Snapshot.REQUESTED));
        }
        boolean resumes = !lastKey(stream).isEmpty();
        Open current = open != null ? open : open(route);
        Tally tally = tally(stream, current.source());
        Instant readAt = ports.now();
        Chunk chunk = read(current.source());
        ports.snapshotPermit().spend(chunk.rows().size(), readAt);
        stream.send(chunk, order, tally.rowsDone == 0 && !resumes, settings.maxBytes());
        if (chunk.last() || !chunk.rows().isEmpty()) {
            stream.snapshotBackoff().succeeded();
        }
        tally.rowsDone += chunk.rows().size();
        if (chunk.last()) {
            stream.moveTo(stream.offset().withSnapshot(Snapshot.NONE));
            stream.heartbeat();
            stream.snapshotting.tally = null;
        }
        ports.outbox().flush();
        report(
                stream,
                new SnapshotProgress(
                        tally.rowsDone, tally.estimatedRows, Duration.between(tally.since, ports.now()), chunk.last()));
    }

    private Chunk read(RowSource source) {
        SnapshotPermit permit = ports.snapshotPermit();
        return source.next(
                permit.chunkRows(settings.chunkRows() * source.width()),
                permit.chunkBytes(settings.maxBytes() * source.width()));
    }

    private Open open(Route route) {
        TableStream stream = route.stream();
        if (lastKey(stream).isEmpty()) {
            stream.snapshotting.tally = null;
        }
        RowSource source = ports.database().rows(route.instance(), lastKey(stream));
        open = new Open(stream, route.instance(), source);
        return open;
    }

    private Tally tally(TableStream stream, RowSource source) {
        if (stream.snapshotting.tally == null) {
            OptionalLong estimate = source.estimatedRows();
            reporter.say(
                    Report.Kind.SNAPSHOT_STARTED,
                    stream,
                    (lastKey(stream).isEmpty() ? "Starting" : "Resuming") + " the snapshot of " + stream.table()
                            + (estimate.isPresent() ? ", about " + estimate.getAsLong() + " rows." : "."));
            stream.snapshotting.tally = new Tally(estimate, ports.now());
        }
        return stream.snapshotting.tally;
    }

    private void report(TableStream stream, SnapshotProgress progress) {
        Table table = stream.table();
        ports.listener().snapshotProgressed(table, progress);
        if (progress.finished()) {
            reporter.say(
                    Report.Kind.SNAPSHOT_FINISHED,
                    stream,
                    "Finished the snapshot of " + table + ": " + progress.rowsDone() + " rows in "
                            + progress.elapsed().toSeconds() + " s.");
        } else if (progress.rowsDone() > 0) {
            reporter.repeat(
                    Report.Kind.SNAPSHOT_PROGRESS, stream, () -> "Snapshot of " + table + ": " + progress + ".");
        }
    }

    private static List<Snapshot.KeyPart> lastKey(TableStream stream) {
        return stream.offset().snapshot() instanceof Snapshot.Running running ? running.key() : List.of();
    }
}
