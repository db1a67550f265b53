package dev.tidemark.task;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Share;
import dev.tidemark.config.Assignment;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.metrics.CaptureMetrics;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.records.PatternStart;
import dev.tidemark.sqlserver.DatabaseList;
import dev.tidemark.sqlserver.Logins;
import dev.tidemark.sqlserver.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows {@code database.names.pattern}, on a connection to master that it keeps. A task takes on those of the new
 * databases that their names deal to it, and restarts nobody.
 */
final class DatabaseWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DatabaseWatch.class);
    private static final Duration LONGEST_FIRST_WAIT = Duration.ofSeconds(10);
    private static final Duration WARN_EVERY = Duration.ofMinutes(1);

    private final DatabaseReader.Shared shared;
    private final ConnectorConfig config;
    private final Assignment assignment;
    private final ReaderPool pool;
    private final Logins logins;
    private final CaptureMetrics metrics;
    private final Thread thread;
    private volatile boolean stopping;
    private volatile boolean hasLooked;
    private volatile @Nullable Session master;
    private @Nullable PatternStart firstStart;
    private long warnAtNanos = System.nanoTime();

    DatabaseWatch(DatabaseReader.Shared shared, Assignment assignment, ReaderPool pool) {
        this.shared = shared;
        this.config = shared.config();
        this.assignment = assignment;
        this.pool = pool;
        this.logins = Logins.primary();
        this.metrics = new CaptureMetrics(
                new CaptureMetrics.Settings(config.connectorName(), shared.task(), config.assumedRetention()),
                DatabaseList.MASTER,
                report -> {});
        this.thread = Threads.create(config.connectorName() + "-" + shared.task() + "-databases", this::run);
    }

    void start() {
        thread.start();
    }

    boolean hasLooked() {
        return hasLooked;
    }

    @Override
    public void close() {
        stopping = true;
        thread.interrupt();
        disconnect();
        metrics.close();
    }

    private void run() {
        long started = System.nanoTime();
        try {
            while (!stopping) {
                long began = System.nanoTime();
                Optional<List<String>> listed = list(Duration.ofNanos(began - started));
                metrics.attempted(began, listed.isPresent());
                if (listed.isPresent()) {
                    follow(listed.get());
                }
                hasLooked = true;
                Duration interval = config.discoveryInterval();
                Threads.pause(firstStart != null ? interval : Collections.min(List.of(interval, LONGEST_FIRST_WAIT)));
            }
        } catch (InterruptedException | RuntimeException | Error failure) {
            if (!stopping) {
                shared.queue().fail(failure);
            }
        } finally {
            disconnect();
        }
    }

    /** Once there are databases to read, they go on whatever becomes of the list. */
    private Optional<List<String>> list(Duration running) {
        try {
            Session session = master;
            if (session == null) {
                session = logins.attempt(() -> Session.open(config.database().connection(), DatabaseList.MASTER));
                master = session;
            }
            metrics.statementSent();
            return Optional.of(config.databaseList().refresh(session));
        } catch (DatabaseException error) {
            disconnect();
            String problem = config.databaseList().cannotList(error);
            boolean hopeless =
                    error.kind() == DatabaseException.Kind.PERMANENT || running.compareTo(config.retryTimeout()) > 0;
            if (hopeless && firstStart == null && !config.parks()) {
                throw new UndeliverableException(problem + " Remove the cause and restart the task.", error);
            }
            metrics.retried();
            if (!stopping && System.nanoTime() - warnAtNanos >= 0) {
                warnAtNanos = System.nanoTime() + WARN_EVERY.toNanos();
                LOG.warn("{} Trying again. No new database is taken on meanwhile.", problem);
            }
            return Optional.empty();
        }
    }

    private void follow(List<String> listed) throws InterruptedException {
        if (firstStart == null) {
            firstStart = firstStart(listed);
        }
        Set<String> first = firstStart.databases();
        DatabaseReader.Shared withFirstStart = shared.where(database -> !first.contains(database));
        for (String name : listed) {
            if (assignment.holdsByName(name) && !pool.has(name) && !stopping) {
                LOG.info("Taking on database {}.", name);
                pool.add(new DatabaseReader(
                        withFirstStart, name, Share.WHOLE, new Neighbours(name, pool, 0, true, config.parks())));
            }
        }
        Set<String> present = Set.copyOf(listed);
        for (DatabaseReader reader : pool.readers()) {
            // One that can still be read has only been hidden from the list.
            if (!present.contains(reader.name()) && reader.isUnavailable()) {
                pool.remove(reader);
                LOG.warn(
                        "Database {} is gone from the server, and is no longer read. Changes that had not been read by then cannot be delivered. Its offsets stay, and are used if it comes back.",
                        reader.name());
            }
        }
    }

    /** One task stores it. The others go by their own first look, which can differ only by what appears as they start. */
    private PatternStart firstStart(List<String> listed) throws InterruptedException {
        String pattern = config.databaseList().pattern().orElseThrow();
        Optional<PatternStart> stored = shared.offsets().patternStart(pattern);
        PatternStart start = stored.orElseGet(() -> new PatternStart(pattern, Set.copyOf(listed)));
        if (stored.isEmpty() && assignment.task() == 0) {
            shared.queue()
                    .put(
                            new ArrayList<>(List.of(start.in(config.recordFactory(shared.version(), shared.task())
                                    .heartbeats()))),
                            0);
        }
        return start;
    }

    private void disconnect() {
        Session session = master;
        master = null;
        if (session != null) {
            session.abort();
        }
    }
}
