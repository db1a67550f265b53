package dev.tidemark.capture;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.Page;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fills the lanes of a {@link Merge}. Rule 11, bounded work: the busy ones share the bytes of half a batch, and one
 * statement asks about all the quiet ones, when the merge has come as far as they are known to be quiet.
 */
final class LaneReader {
    /** Every page holds at least one change, however large. Past this many times the shared bytes, a lane keeps only its head's key. */
    private static final int SHARES_OF_ROOM = 2;

    private final Ports ports;
    private final CaptureSettings settings;
    private final Instances instances;
    private final TableErrorPolicy errorPolicy;
    private final Reporter reporter;
    private final KeyOrder keyOrder;
    private final long sharedBytes;

    LaneReader(
            Ports ports,
            CaptureSettings settings,
            Instances instances,
            TableErrorPolicy errorPolicy,
            Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.instances = instances;
        this.errorPolicy = errorPolicy;
        this.reporter = reporter;
        this.keyOrder = new KeyOrder(ports.database(), settings);
        this.sharedBytes = Math.max(settings.maxBytes(), settings.batchBytes() / SHARES_OF_ROOM);
    }

    void reconnected() {
        keyOrder.reconnected();
    }

    /**
     * Returns whether anything new is known.
     *
     * @param awaited a lane that was shed, and whose turn has come
     */
    boolean fill(List<Lane> lanes, @Nullable Lane awaited, Bound bound) {
        List<Lane> busy = new ArrayList<>();
        List<Lane> quiet = new ArrayList<>();
        sort(lanes, awaited, bound, busy, quiet);
        long share = share(lanes.stream()
                        .filter(lane -> !lane.hasHead())
                        .filter(Set.copyOf(busy)::contains)
                        .count()
                + lanes.stream().filter(Lane::hasHead).count());
        List<Lane> low = busy.stream().filter(lane -> lane.isLow(share)).toList();
        PageFeed feed = new PageFeed(
                ports, settings, low.stream().map(LaneReader::wanted).toList(), share, sharedBytes);
        Map<Lane, Optional<Lsn>> read = new LinkedHashMap<>();
        quiet.forEach(lane -> read.put(lane, Optional.empty()));
        long held = bytesOf(lanes);
        for (Lane lane : low) {
            held -= lane.bytes();
            boolean wasRead = errorPolicy.attempt(
                    lane.stream, lane.stream.readBackoff(), () -> read.put(lane, read(lane, feed, bound, share)));
            if (wasRead && lane != awaited && isTooMuch(held + lane.bytes())) {
                lane.shed();
            }
            held += lane.bytes();
        }
        return vouch(read);
    }

    /** For a lane that was let past the limit, once it has had its turn. */
    void shedIfFull(List<Lane> lanes, Lane lane) {
        if (isTooMuch(bytesOf(lanes))) {
            lane.shed();
        }
    }

    private void sort(List<Lane> lanes, @Nullable Lane awaited, Bound bound, List<Lane> busy, List<Lane> quiet) {
        Lsn needed = lanes.stream()
                .filter(lane -> lane.hasHead() || lane.backlogPageRows() > 0)
                .map(lane -> lane.floor().lsn())
                .min(Comparator.naturalOrder())
                .orElse(bound.lsn());
        List<Lane> unknown = new ArrayList<>();
        for (Lane lane : lanes) {
            if (lane.isReadToItsEnd()) {
                lane.stream.readBackoff().succeeded();
            } else if (lane.isShed()) {
                if (lane == awaited) {
                    busy.add(lane);
                }
            } else if (lane.backlogPageRows() > 0
                    || !lane.route().endsAt(bound)
                    || lane.stream.readBackoff().isFailing()) {
                busy.add(lane);
            } else if (!lane.hasHead() && !lane.readTo().hasPassed(needed)) {
                unknown.add(lane);
            }
        }
        Map<CaptureInstance, Position> positions = new LinkedHashMap<>();
        unknown.forEach(lane -> positions.put(lane.route().instance(), lane.readTo()));
        Set<CaptureInstance> changed = Streamer.probe(ports, instances, positions, bound);
        for (Lane lane : unknown) {
            if (changed.contains(lane.route().instance())) {
                busy.add(lane);
            } else {
                lane.add(Changes.of(Page.EMPTY, 1), bound.localCommitTime(), 0);
                quiet.add(lane);
            }
        }
    }

    private static PageFeed.Wanted wanted(Lane lane) {
        return new PageFeed.Wanted(lane.route(), lane.readTo(), lane.backlogPageRows());
    }

    /** Returns the low-water mark, if one came with the page. */
    private Optional<Lsn> read(Lane lane, PageFeed feed, Bound bound, long share) {
        Route route = lane.route();
        PageFeed.Fetched fetched = feed.next(0);
        Page page = fetched.page();
        int rows = fetched.pageRows();
        Changes asRead = Changes.of(page, rows);
        Changes changes = keyOrder.arrange(route, lane.readTo(), asRead);
        changes.changes()
                .forEach(sized -> RetentionGuard.warnIfUnordered(
                        reporter, settings, lane.stream, sized.change().key()));
        lane.add(
                changes,
                route.endTime(ports.database(), bound, changes),
                changes.rangeFinished() ? 0 : Changes.nextPageRows(page, rows, settings.pageRows(), share));
        return fetched.markFor(asRead, bound);
    }

    /** Rule 5, for the quiet tables too: a transaction is whole only if no table has lost a part of it. */
    private boolean vouch(Map<Lane, Optional<Lsn>> read) {
        Map<CaptureInstance, Optional<Lsn>> known = new LinkedHashMap<>();
        read.forEach((lane, mark) -> known.put(lane.route().instance(), mark));
        Map<CaptureInstance, Lsn> marks = RetentionGuard.complete(ports.database(), known);
        boolean any = false;
        for (Lane lane : read.keySet()) {
            Lsn mark = marks.get(lane.route().instance());
            if (mark == null) {
                lane.forget();
                errorPolicy.attempt(lane.stream, lane.stream.readBackoff(), () -> {
                    throw RetentionGuard.unknownMark(lane.route().instance());
                });
            } else if (lane.vouch(mark)) {
                lane.stream.readBackoff().succeeded();
                any = true;
            } else {
                instances.markStale();
            }
        }
        return any;
    }

    private long share(long lanes) {
        return Math.max(1, Math.min(settings.maxBytes(), sharedBytes / Math.max(1, lanes)));
    }

    private boolean isTooMuch(long bytes) {
        return bytes > SHARES_OF_ROOM * sharedBytes;
    }

    private static long bytesOf(List<Lane> lanes) {
        return lanes.stream().mapToLong(Lane::bytes).sum();
    }
}
