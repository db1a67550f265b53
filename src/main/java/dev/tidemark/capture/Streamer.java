package dev.tidemark.capture;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Page;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Position;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each table that is behind one page a round, so that none starves. Rule 11, bounded work: one statement finds
 * which tables changed, and no more than about one batch's bytes are held at a time.
 */
final class Streamer {
    /** Up to this many quiet tables are checked along with the busy ones. More are checked apart, and less often. */
    private static final int FEW_TABLES = 32;

    private static final Duration SWEEP_EVERY = Duration.ofSeconds(1);

    static final class State {
        boolean warnedOfOrder;
        /** The finding that the table has no change, until the mark has vouched for it. */
        private @Nullable Read quiet;
        /** The size of its next page, or 0 if it has no backlog. */
        private int backlogPageRows;
    }

    private final Ports ports;
    private final CaptureSettings settings;
    private final Instances instances;
    private final TableErrorPolicy errorPolicy;
    private final RetentionGuard retentionGuard;
    private final KeyOrder keyOrder;
    private final List<TableStream> quiet = new ArrayList<>();
    private Instant nextSweepAt = Instant.MIN;

    Streamer(
            Ports ports,
            CaptureSettings settings,
            Instances instances,
            TableErrorPolicy errorPolicy,
            Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.instances = instances;
        this.errorPolicy = errorPolicy;
        this.retentionGuard = new RetentionGuard(ports, settings, instances, errorPolicy, reporter);
        this.keyOrder = new KeyOrder(ports.database(), settings);
    }

    /** What one server said about a range is not to be checked against another's marks. */
    void reconnected() {
        keyOrder.reconnected();
        takeQuiet();
    }

    /** Returns whether any table had a change. */
    boolean readOnePageEach(List<Route> routes, Bound bound) {
        List<Route> busy = findBusy(routes, bound);
        PageFeed feed = new PageFeed(
                ports,
                settings,
                busy.stream().map(Streamer::wanted).toList(),
                settings.maxBytes(),
                settings.batchBytes());
        List<Read> unchecked = new ArrayList<>();
        Held held = new Held();
        boolean anyChange = false;
        for (Route route : busy) {
            TableStream stream = route.stream();
            errorPolicy.attempt(stream, stream.readBackoff(), () -> unchecked.add(read(feed, bound, held)));
            anyChange |= held.rows > 0;
            boolean worthReleasing = held.rows >= settings.pageRows() || held.bytes > settings.maxBytes() / 2;
            if (feed.holdsPages() ? held.bytes >= settings.maxBytes() : worthReleasing) {
                retentionGuard.checkAndRelease(unchecked);
                unchecked.clear();
                held.clear();
            }
        }
        if (quiet.size() <= FEW_TABLES) {
            unchecked.addAll(takeQuiet());
        }
        retentionGuard.checkAndRelease(unchecked);
        if (!quiet.isEmpty() && !ports.now().isBefore(nextSweepAt)) {
            nextSweepAt = ports.now().plus(SWEEP_EVERY);
            retentionGuard.checkAndRelease(takeQuiet());
        }
        return anyChange;
    }

    boolean hasBacklog(List<Route> routes) {
        return routes.stream()
                .map(Route::stream)
                .anyMatch(stream -> stream.reading.backlogPageRows > 0
                        && !stream.readBackoff().isFailing());
    }

    private List<Route> findBusy(List<Route> routes, Bound bound) {
        List<Read> stillQuiet = new ArrayList<>();
        List<Route> busy = new ArrayList<>();
        List<Route> unknown = new ArrayList<>();
        for (Route route : routes) {
            TableStream stream = route.stream();
            Read found = stream.reading.quiet;
            if (route.isDone()) {
                stream.reading.backlogPageRows = 0;
                stream.readBackoff().succeeded();
            } else if (found != null
                    && found.route().equals(route)
                    && found.from().equals(stream.position())) {
                stillQuiet.add(found);
            } else if (!route.endsAt(bound)
                    || stream.reading.backlogPageRows > 0
                    || stream.readBackoff().isFailing()) {
                busy.add(route);
            } else {
                unknown.add(route);
            }
        }
        takeQuiet();
        stillQuiet.forEach(this::keepQuiet);
        Map<CaptureInstance, Position> positions = new LinkedHashMap<>();
        unknown.forEach(route -> positions.put(route.instance(), route.stream().position()));
        Set<CaptureInstance> changed = probe(ports, instances, positions, bound);
        for (Route route : unknown) {
            if (changed.contains(route.instance())) {
                busy.add(route);
            } else {
                keepQuiet(Read.nothing(route, bound));
            }
        }
        return busy;
    }

    /** At least the instances that have a change after their position. */
    static Set<CaptureInstance> probe(
            Ports ports, Instances instances, Map<CaptureInstance, Position> positions, Bound bound) {
        if (positions.size() <= 1) {
            return positions.keySet();
        }
        try {
            return ports.database().mayHaveChanges(positions, bound.lsn());
        } catch (DatabaseException error) {
            if (error.kind() == DatabaseException.Kind.CONNECTION) {
                throw error;
            }
            // One table spoils the question for all. Reading each in turn finds it, and spares the rest.
            instances.listSoon();
            ports.listener().retried();
            return positions.keySet();
        }
    }

    private static PageFeed.Wanted wanted(Route route) {
        return new PageFeed.Wanted(route, route.stream().position(), route.stream().reading.backlogPageRows);
    }

    private Read read(PageFeed feed, Bound bound, Held held) {
        PageFeed.Fetched fetched = feed.next(held.bytes);
        Route route = fetched.route();
        TableStream stream = route.stream();
        Page page = fetched.page();
        Changes asRead = Changes.of(page, fetched.pageRows());
        Changes changes = keyOrder.arrange(route, stream.position(), asRead);
        LocalDateTime endTime = route.endTime(ports.database(), bound, changes);
        stream.reading.backlogPageRows = changes.rangeFinished()
                ? 0
                : Changes.nextPageRows(page, fetched.pageRows(), settings.pageRows(), settings.maxBytes());
        held.rows += page.rows().size();
        held.bytes += changes.bytes();
        return new Read(route, stream.position(), changes, endTime, fetched.markFor(asRead, bound));
    }

    private void keepQuiet(Read finding) {
        finding.stream().reading.quiet = finding;
        quiet.add(finding.stream());
    }

    private List<Read> takeQuiet() {
        List<Read> reads = new ArrayList<>(quiet.size());
        for (TableStream stream : quiet) {
            reads.add(Objects.requireNonNull(stream.reading.quiet));
            stream.reading.quiet = null;
        }
        quiet.clear();
        return reads;
    }

    private static final class Held {
        int rows;
        long bytes;

        void clear() {
            rows = 0;
            bytes = 0;
        }
    }
}
