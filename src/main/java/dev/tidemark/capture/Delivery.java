package dev.tidemark.capture;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.TableState;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The tables' part of a round: each one that may be read gets a page, and one of them a chunk of its snapshot. */
final class Delivery {
    private static final Duration WAIT_FOR_STARTS = Duration.ofMillis(200);

    private final Ports ports;
    private final CaptureSettings settings;
    private final Instances instances;
    private final Renames renames;
    private final Clearance clearance;
    private final Destinations destinations;
    private final StartChooser chooser;
    private final StartGuard starts;
    private final Roster roster;
    private final TableErrorPolicy errorPolicy;
    private final Enabler enabler;
    private final Rotation rotation;
    private final Router router;
    private final Streamer streamer;
    private final Merge merge;
    private final Snapshotter snapshotter;
    private final Backfiller backfiller;
    private final KeylessSnapshots keyless;
    private final InstanceSwitches switches;
    private final PollInterval pollInterval;
    private boolean awaitsStore;
    private boolean hasWork;

    Delivery(Ports ports, CaptureSettings settings, Instances instances, Notes notes, Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.instances = instances;
        FirstStart firstStart = new FirstStart(ports, settings, instances, notes);
        this.renames = new Renames(ports, settings, instances, notes, reporter);
        this.clearance = new Clearance(ports);
        this.destinations = new Destinations(ports, settings, instances, clearance, reporter);
        this.chooser = new StartChooser(ports, settings, instances, notes, firstStart, renames, reporter);
        this.starts = new StartGuard(ports, notes, chooser, destinations, reporter);
        this.roster = new Roster(ports, settings, instances, notes, renames, firstStart, starts, reporter);
        this.errorPolicy = new TableErrorPolicy(ports, settings, instances, starts, reporter);
        this.enabler = new Enabler(ports, settings, instances, notes, reporter);
        this.rotation = new Rotation(ports, settings, instances, reporter);
        this.router = new Router(instances, settings, starts, rotation, reporter);
        this.streamer = new Streamer(ports, settings, instances, errorPolicy, reporter);
        this.merge = new Merge(ports, settings, instances, errorPolicy, reporter);
        this.snapshotter = new Snapshotter(ports, settings, errorPolicy, reporter);
        this.backfiller = new Backfiller(ports, settings, instances, reporter);
        this.keyless = new KeylessSnapshots(ports, settings, instances, reporter);
        this.switches = new InstanceSwitches(ports, instances, reporter);
        this.pollInterval = new PollInterval(settings.pollInterval());
    }

    Collection<TableStream> streams() {
        return roster.streams();
    }

    boolean awaitsStore() {
        return awaitsStore;
    }

    /** Whether the last round left a backlog or a snapshot, which need no newer bound. */
    boolean hasWork() {
        return hasWork;
    }

    boolean isInSinglePass() {
        return snapshotter.isInSinglePass();
    }

    void disconnected() {
        streamer.reconnected();
        merge.reconnected();
        snapshotter.close();
        backfiller.close();
    }

    /** Returns how long to wait before the next round. */
    Duration upTo(Optional<Bound> newest, Instant boundReadAt, HistoryCheck connection) {
        Bound bound = newest.orElseGet(() -> Bound.beforeAnyCommit(boundReadAt));
        clearance.newRound();
        roster.update(newest, awaitsStore);
        instances.announce(streams());
        starts.readBack(streams());
        connection.newRound(streams(), bound.lsn());
        List<Route> routes = new ArrayList<>();
        for (TableStream stream : streams()) {
            prepare(stream, bound, connection, routes);
            if (roster.isOutdated()) {
                // A history check has listed the instances again, and a table may have taken a name that hides it.
                return Duration.ZERO;
            }
        }
        awaitsStore = streams().stream().anyMatch(starts::isAwaited);
        Duration wait = deliver(routes, bound, boundReadAt);
        enabler.check();
        return keyless.giveTurns(streams()) ? Duration.ZERO : wait;
    }

    /** Adds the table's route if it can be read in this round. */
    private void prepare(TableStream stream, Bound bound, HistoryCheck connection, List<Route> routes) {
        errorPolicy.repeatIfParked(stream);
        if (stream.is(TableState.PARKED)
                || ports.now().isBefore(stream.readBackoff().retryAt())) {
            return;
        }
        if (!stream.hasOffset()) {
            snapshotter.abandon(stream);
        }
        boolean hasItsSnapshot = stream.hasOffset() && !stream.needsSnapshot();
        if (!instances.isCaptured(stream)) {
            if (!settings.streams() && hasItsSnapshot) {
                stream.enter(TableState.COMPLETED);
            } else {
                errorPolicy.missing(stream);
            }
        } else {
            errorPolicy.attempt(
                    stream,
                    stream.readBackoff(),
                    () -> route(stream, bound, connection).ifPresent(routes::add));
        }
    }

    private boolean canDoWithoutBound(TableStream stream, HistoryCheck connection) {
        return stream.hasOffset()
                ? connection.isAtEnabling(stream)
                : !instances.earliest(stream).startLsn().equals(Lsn.ZERO);
    }

    private Optional<Route> route(TableStream stream, Bound bound, HistoryCheck connection) {
        if (!instances.choose(stream, bound.lsn())
                || (bound.lsn().equals(Lsn.ZERO) && !canDoWithoutBound(stream, connection))) {
            stream.enter(TableState.STARTING);
            return Optional.empty();
        }
        CaptureInstance earliest = instances.earliest(stream);
        if (!settings.streams() && stream.hasOffset() && !stream.needsSnapshot()) {
            destinations.check(stream, instances.holding(stream, bound.lsn()));
            if (!stream.needsSnapshot()) {
                stream.enter(TableState.COMPLETED);
                return Optional.empty();
            }
        }
        if (earliest.startLsn().equals(Lsn.ZERO)) {
            throw new DatabaseException(
                    DatabaseException.Kind.MISSING, "Capture instance " + earliest.name() + " has no start yet.", null);
        }
        if (!stream.hasOffset()) {
            starts.begin(stream, bound, connection);
            if (stream.hasOffset()) {
                // As in Bounds.reachesAPosition: no mark of this table has vouched for the list up to its start.
                instances.markStale();
            }
        }
        if (!stream.hasOffset()
                || starts.isAwaited(stream)
                || (bound.lsn().equals(Lsn.ZERO) && !connection.isAtEnabling(stream))) {
            stream.enter(stream.keyless.isWaiting() ? TableState.SNAPSHOT_QUEUED : TableState.STARTING);
            return Optional.empty();
        }
        if (!connection.passes(stream, bound.lsn())) {
            stream.enter(TableState.WAITING);
            return Optional.empty();
        }
        Optional<Route> route = isAhead(stream, bound)
                ? Optional.of(snapshotOnly(stream, earliest, bound))
                : router.route(stream, renames.limit(stream, bound.lsn()));
        if (route.isPresent()) {
            if (destinations.check(stream, route.get().instance())) {
                // Otherwise a crash would leave records in the new topic under a key that no offset names.
                starts.goBack(stream, stream.offset());
                return Optional.empty();
            }
            keyless.watch(stream);
        }
        return route;
    }

    private static boolean isAhead(TableStream stream, Bound bound) {
        return stream.hasOffset() && stream.position().lsn().isAbove(bound.lsn());
    }

    /** Rule 8: every change since CDC was enabled is still to come, so a snapshot need not wait for the capture job. */
    private Route snapshotOnly(TableStream stream, CaptureInstance instance, Bound bound) {
        chooser.awaitCapture(stream, instance.startLsn());
        return new Route(stream, instance, bound.lsn(), stream.position());
    }

    private Duration deliver(List<Route> routes, Bound bound, Instant boundReadAt) {
        List<Route> streaming = routes.stream()
                .filter(route -> !snapshotter.holdsStream(route.stream()))
                .toList();
        routes.forEach(route -> Recount.noteInOffset(route.stream(), settings.order() == CommitOrder.MARKED));
        if (settings.merges()
                ? merge.advance(streams(), streaming, bound)
                : streamer.readOnePageEach(streaming, bound)) {
            pollInterval.changeFound(ports.now());
        }
        List<Route> unheld = rotation.advance(routes, merge::hasStoredMarkersBelow);
        Optional<Instant> nextChunkAt = merge.defersSnapshot(unheld, backfiller.hasWork(routes))
                ? Optional.empty()
                : snapshotter.snapshotOneChunk(unheld).or(() -> backfiller.sendOnePart(routes));
        switches.check(routes, merge::hasStoredMarkersBelow);
        Instant now = ports.now();
        Instant serverNow = bound.now().instant().plus(Duration.between(boundReadAt, now));
        Instant heartbeatsDue = now.minus(settings.heartbeatInterval());
        for (Route route : routes) {
            TableStream stream = route.stream();
            if (!stream.is(TableState.PARKED)) {
                stream.enter(stateOf(stream, bound));
                stream.heartbeatIfNoneSince(heartbeatsDue);
                keyless.report(stream, bound, serverNow);
            }
        }
        boolean backlog = merge.hasBacklog() || streamer.hasBacklog(streaming);
        hasWork = backlog || nextChunkAt.isPresent();
        return backlog ? Duration.ZERO : idleWait(nextChunkAt);
    }

    private TableState stateOf(TableStream stream, Bound bound) {
        if (stream.readBackoff().isFailing() || stream.snapshotBackoff().isFailing()) {
            return TableState.RETRYING;
        }
        if (stream.needsSnapshot()) {
            return snapshotter.isSnapshotting(stream) ? TableState.SNAPSHOTTING : TableState.SNAPSHOT_QUEUED;
        }
        if (!settings.streams()) {
            return TableState.COMPLETED;
        }
        return isAhead(stream, bound) ? TableState.WAITING : TableState.STREAMING;
    }

    private Duration idleWait(Optional<Instant> nextChunkAt) {
        Instant now = ports.now();
        List<Duration> limits = new ArrayList<>(List.of(pollInterval.waitFrom(now), settings.heartbeatInterval()));
        nextChunkAt.ifPresent(at -> limits.add(at.isAfter(now) ? Duration.between(now, at) : Duration.ZERO));
        if (awaitsStore) {
            limits.add(WAIT_FOR_STARTS);
        }
        return Collections.min(limits);
    }
}
