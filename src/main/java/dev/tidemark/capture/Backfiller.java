package dev.tidemark.capture;

import dev.tidemark.capture.port.BackfillSource;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Report;
import dev.tidemark.capture.port.TableState;
import dev.tidemark.model.Backfill;
import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rule 8 for the rows that the settings ask for again: a part a round, released at once, while no snapshot is due. A key
 * that was gone when it was looked up converges just as a row does, since any later change to it follows.
 */
final class Backfiller {
    private static final Duration LONGEST_RETRY_WAIT = Duration.ofSeconds(30);

    static final class State {
        private @Nullable List<Backfill> wanted;
        /** It outlives an offset that is replaced after a gap. */
        private BackfillLog log = BackfillLog.NONE;

        private final Set<String> givenUp = new HashSet<>();
        private final Backoff backoff = new Backoff(LONGEST_RETRY_WAIT);
    }

    private record Job(Route route, Backfill backfill) {}

    private record Open(Job job, String version, BackfillSource source) {}

    private final Ports ports;
    private final CaptureSettings settings;
    private final Instances instances;
    private final Reporter reporter;
    private @Nullable Open open;
    private long read;

    Backfiller(Ports ports, CaptureSettings settings, Instances instances, Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.instances = instances;
        this.reporter = reporter;
    }

    /** Brings the tables in line with the settings, so it comes first in each round. */
    boolean hasWork(List<Route> routes) {
        learnWanted(routes);
        routes.stream().map(Route::stream).filter(TableStream::hasOffset).forEach(this::forgetUnwanted);
        return pick(routes).isPresent();
    }

    /** Sends a part if one is due, and returns when the next may be. */
    Optional<Instant> sendOnePart(List<Route> routes) {
        Job job = pick(routes).orElse(null);
        if (job == null) {
            close();
            return Optional.empty();
        }
        SnapshotPermit permit = ports.snapshotPermit();
        Table table = job.route().stream().table();
        if (!permit.tryAcquire(table)) {
            return Optional.empty();
        }
        try {
            if (!ports.now().isBefore(permit.nextChunkAt())) {
                attempt(job);
            }
        } finally {
            // Between two parts, a snapshot in another database may take over.
            permit.release(table);
        }
        return Optional.of(permit.nextChunkAt());
    }

    void close() {
        if (open != null) {
            open.source().close();
            open = null;
        }
    }

    private void learnWanted(List<Route> routes) {
        if (routes.stream().anyMatch(route -> route.stream().backfilling.wanted == null)) {
            Set<Table> names = new HashSet<>(instances.names().values());
            routes.forEach(route -> names.add(route.stream().table()));
            Map<Table, List<Backfill>> wanted = ports.rules().backfills(names);
            routes.forEach(route -> route.stream().backfilling.wanted =
                    wanted.getOrDefault(route.stream().table(), List.of()));
        }
    }

    /** Removing a backfill's settings cancels it, and keeps offsets small. A new snapshot does a rotation's job. */
    private void forgetUnwanted(TableStream stream) {
        BackfillLog stored = stream.offset().backfills();
        BackfillLog log = stored.equals(BackfillLog.NONE) ? stream.backfilling.log : stored;
        if (!log.equals(BackfillLog.NONE)) {
            note(
                    stream,
                    log.keeping(name -> name.equals(Backfill.ADDED_COLUMNS)
                            ? !stream.offset().snapshot().equals(Snapshot.REQUESTED)
                            : configured(stream)
                                    .anyMatch(backfill -> backfill.name().equals(name))));
        }
    }

    /** One that is under way goes first. */
    private Optional<Job> pick(List<Route> routes) {
        return routes.stream()
                .filter(route -> isDue(route.stream()))
                .flatMap(route -> wanted(route.stream())
                        .filter(backfill ->
                                !route.stream().offset().backfills().done().contains(backfill.name())
                                        && !route.stream().backfilling.givenUp.contains(backfill.name()))
                        .map(backfill -> new Job(route, backfill)))
                .min(Comparator.comparing(job -> progress(job).isEmpty()));
    }

    private boolean isDue(TableStream stream) {
        return stream.hasOffset()
                && !stream.needsSnapshot()
                && !stream.entry.handsOver()
                && !stream.is(TableState.PARKED)
                && !ports.now().isBefore(stream.backfilling.backoff.retryAt());
    }

    /** A backfill that cannot go on stops alone: the table's changes matter more. */
    private void attempt(Job job) {
        TableStream stream = job.route().stream();
        Instant attemptedAt = ports.now();
        try {
            sendPart(job);
            stream.backfilling.backoff.succeeded();
        } catch (UndeliverableException error) {
            giveUp(job, error);
        } catch (DatabaseException error) {
            close();
            if (error.kind() == DatabaseException.Kind.CONNECTION) {
                throw error;
            }
            if (error.kind() == DatabaseException.Kind.MISSING) {
                instances.listSoon();
            }
            Duration failingFor = stream.backfilling.backoff.failed(attemptedAt, ports.now());
            if (error.kind() == DatabaseException.Kind.PERMANENT || failingFor.compareTo(settings.retryTimeout()) > 0) {
                giveUp(job, error);
            } else {
                reporter.repeat(
                        Report.Kind.RETRYING,
                        stream,
                        () -> title(job) + " is held up. " + error.getMessage() + " Trying again.");
            }
        }
    }

    private void sendPart(Job job) {
        TableStream stream = job.route().stream();
        String name = job.backfill().name();
        Open current = open(job);
        Instant readAt = ports.now();
        BackfillSource.Part part =
                current.source().next(ports.snapshotPermit().chunkRows(settings.chunkRows()), settings.maxBytes());
        ports.snapshotPermit().spend(part.read(), readAt);
        // Rule 3: only the heartbeat behind the rows says that they are sent.
        part.rows().forEach(row -> ports.outbox().snapshotRow(row.row().ofBackfill(), stream.offset(), row.bytes()));
        read += part.read();
        List<Snapshot.KeyPart> key = stream.destination.hidesAny(part.lastKey()) ? List.of() : part.lastKey();
        BackfillLog log = stream.offset().backfills();
        note(
                stream,
                part.last() ? log.withDone(name) : log.at(new BackfillLog.Running(name, current.version(), read, key)));
        if (part.last() || !part.rows().isEmpty()) {
            stream.heartbeat();
            ports.outbox().flush();
        }
        String soFar = read + (job.backfill().rows() instanceof Backfill.Keys ? " keys looked up." : " rows tested.");
        if (part.last()) {
            close();
            reporter.say(Report.Kind.BACKFILL_PROGRESS, stream, title(job) + " is done: " + soFar);
        } else {
            reporter.repeat(Report.Kind.BACKFILL_PROGRESS, stream, () -> title(job) + " is under way: " + soFar);
        }
    }

    private Open open(Job job) {
        CaptureInstance instance = job.route().instance();
        String version = job.backfill().version() + " " + ports.database().snapshotOrder(instance);
        Open current = open;
        if (current != null
                && current.job().route().instance().isSameAs(instance)
                && progress(job).isPresent()
                && current.job().backfill().name().equals(job.backfill().name())
                && current.version().equals(version)) {
            return current;
        }
        close();
        BackfillLog.Running from = progress(job)
                .filter(running -> running.version().equals(version))
                .filter(running -> job.backfill().rows() instanceof Backfill.Keys
                        || !running.key().isEmpty())
                .orElse(new BackfillLog.Running(job.backfill().name(), version, 0, List.of()));
        read = from.read();
        open = new Open(job, version, ports.database().backfill(instance, job.backfill(), from));
        return open;
    }

    private void giveUp(Job job, RuntimeException error) {
        close();
        TableStream stream = job.route().stream();
        stream.backfilling.givenUp.add(job.backfill().name());
        stream.backfilling.backoff.succeeded();
        note(stream, stream.offset().backfills().withFailed(job.backfill().name()));
        stream.heartbeat();
        ports.outbox().flush();
        reporter.say(
                Report.Kind.BACKFILL_FAILED,
                stream,
                title(job) + " has failed. " + error.getMessage() + " The table's changes are still sent. "
                        + (job.backfill().rows() instanceof Backfill.WithColumnsAfter
                                ? "Ask for a snapshot"
                                : "Correct " + job.backfill().setting())
                        + ", or remove the cause and restart the task.");
    }

    private static void note(TableStream stream, BackfillLog log) {
        stream.backfilling.log = log;
        if (!log.equals(stream.offset().backfills())) {
            stream.moveTo(stream.offset().withBackfills(log));
        }
    }

    /** Like a snapshot, a rotation's backfill waits for a switch that would start it again. */
    private Stream<Backfill> wanted(TableStream stream) {
        Optional<Backfill> owed = stream.offset().backfills().owed();
        return owed.isPresent() && ports.rules().runsBackfills() && !stream.rotation.holdsSnapshot()
                ? Stream.concat(owed.stream(), configured(stream))
                : configured(stream);
    }

    private static Stream<Backfill> configured(TableStream stream) {
        return Objects.requireNonNull(stream.backfilling.wanted).stream();
    }

    private static Optional<BackfillLog.Running> progress(Job job) {
        return Optional.ofNullable(job.route().stream().offset().backfills().running())
                .filter(running -> running.name().equals(job.backfill().name()));
    }

    private static String title(Job job) {
        return "Backfill " + job.backfill().name() + " of "
                + job.route().stream().table();
    }
}
