package dev.tidemark.capture;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.model.Lsn;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Rule 4, bound first: reads the newest commit, then the list of instances if it may have changed. Both can meet locks,
 * of the capture job's open batch and of uncommitted DDL. What lies below the last bound needs neither, so it goes on.
 */
final class Bounds {
    /** A read that takes longer than this has waited for something. */
    private static final Duration PROMPT = Duration.ofMillis(100);

    /** While there is work, at most a fifth of the time goes on waiting for a newer bound. */
    private static final int WORK_PER_WAIT = 4;

    /** And a tenth on the way to a distant server, as long as that holds no change up for more than {@link #PROMPT}. */
    private static final int WORK_PER_TRIP = 9;

    /** The list of instances is complete up to this bound, which is empty until the job has captured anything. */
    record Known(Optional<Bound> bound, Instant readAt) {
        Lsn lsn() {
            return bound.map(Bound::lsn).orElse(Lsn.ZERO);
        }
    }

    private final Ports ports;
    private final Instances instances;
    private final CaptureJobWatch captureJob;
    private @Nullable Known known;
    private Instant workUntil = Instant.MIN;

    Bounds(Ports ports, Instances instances, CaptureJobWatch captureJob) {
        this.ports = ports;
        this.instances = instances;
        this.captureJob = captureJob;
    }

    /** What one connection showed says nothing of the next. */
    void forget() {
        known = null;
        instances.markStale();
    }

    /** Empty if the bound has fallen, so that this is no longer the history that was checked. */
    Optional<Known> next(Delivery tables) {
        Known last = known;
        if (last == null || !tables.hasWork()) {
            return read(tables);
        }
        Instant began = ports.now();
        if (began.isAfter(workUntil)) {
            try {
                Optional<Known> newer = read(tables);
                newer.ifPresent(found -> waited(began, found.readAt()));
                return newer;
            } catch (DatabaseException error) {
                if (error.kind() != DatabaseException.Kind.CONTENTION) {
                    throw error;
                }
                waited(began, ports.now());
                ports.listener().retried();
            }
        }
        instances.refreshIfStale();
        return Optional.of(last);
    }

    private Optional<Known> read(Delivery tables) {
        Lsn previous = known == null ? Lsn.ZERO : known.lsn();
        Known found = new Known(ports.database().bound(previous), ports.now());
        if (found.lsn().isBelow(previous)) {
            return Optional.empty();
        }
        Optional<Bound> bound = found.bound();
        if (bound.isPresent()
                && (bound.get().instancesMayHaveChanged() || reachesAPosition(tables, previous, found.lsn()))) {
            instances.refresh();
        } else {
            instances.refreshIfStale();
        }
        known = found;
        bound.ifPresentOrElse(captureJob::observe, captureJob::observeNoBound);
        return Optional.of(found);
    }

    private void waited(Instant from, Instant to) {
        Duration wait = Duration.between(from, to);
        Duration afterTrip = Collections.min(List.of(wait.multipliedBy(WORK_PER_TRIP), PROMPT));
        Duration afterLock = wait.minus(PROMPT).multipliedBy(WORK_PER_WAIT);
        workUntil = ports.now().plus(Collections.max(List.of(afterTrip, afterLock)));
    }

    /**
     * Cleanup may have pruned the commit that enabled an instance before the bound could show it. A table that was being
     * read finds that out from its low-water mark, but one that waited for the server to reach it does not.
     */
    private static boolean reachesAPosition(Delivery tables, Lsn previous, Lsn bound) {
        return tables.streams().stream()
                .filter(TableStream::hasOffset)
                .map(stream -> stream.position().lsn())
                .anyMatch(at -> at.isAbove(previous) && !at.isAbove(bound));
    }
}
