package dev.tidemark.task;

import dev.tidemark.capture.Capture;
import dev.tidemark.capture.Endurance;
import dev.tidemark.capture.Ports;
import dev.tidemark.capture.SnapshotPermit;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.InstanceManager;
import dev.tidemark.capture.port.Report;
import dev.tidemark.capture.port.Share;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.metrics.CaptureMetrics;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.records.RecordFactory;
import dev.tidemark.sqlserver.SqlInstanceManager;
import dev.tidemark.sqlserver.SqlServerDatabase;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One database's capture and its connection. Every wait for the server happens in a round, and none in {@code poll}. */
final class DatabaseReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DatabaseReader.class);
    private static final InstantSource STEADY_CLOCK = () -> Instant.EPOCH.plusNanos(System.nanoTime());
    /** After this the other databases' starts no longer wait for this one's first round. */
    private static final Duration CONNECTS_WITHIN = Duration.ofSeconds(10);

    /**
     * What the readers of one task share.
     *
     * @param pageBytes a reader's part of the memory for pages that are being read
     */
    record Shared(
            ConnectorConfig config,
            String version,
            int task,
            ConnectOffsetStore offsets,
            RecordQueue queue,
            LargeRecords largeRecords,
            SnapshotPermit snapshotPermit,
            long pageBytes,
            Optional<HeldTransaction.Room> room) {
        Shared where(Predicate<String> appearedLater) {
            return new Shared(
                    config,
                    version,
                    task,
                    new ConnectOffsetStore(offsets.reader(), offsets.topicPrefix(), appearedLater),
                    queue,
                    largeRecords,
                    snapshotPermit,
                    pageBytes,
                    room);
        }
    }

    private final String name;
    private final RecordQueue queue;
    private final CaptureMetrics metrics;
    private final SqlServerDatabase database;
    private final StoredPositions stored;
    private final Optional<HeldTransaction> held;
    private final Optional<SqlInstanceManager> manager;
    private final Capture capture;
    private final long createdNanos = System.nanoTime();
    private volatile boolean stopping;
    private volatile StartPhase phase = StartPhase.CONNECTING;
    private volatile Optional<DatabaseException.Kind> outage = Optional.empty();
    private boolean inRound;

    DatabaseReader(Shared shared, String name, Share share, Endurance endurance) {
        ConnectorConfig config = shared.config();
        RecordFactory records = config.recordFactory(shared.version(), shared.task());
        this.name = name;
        this.queue = shared.queue();
        this.metrics = new CaptureMetrics(
                new CaptureMetrics.Settings(config.connectorName(), shared.task(), config.assumedRetention()),
                name,
                this::log);
        this.database = new SqlServerDatabase(
                config.database().forOneOf(config.databases().size()),
                config.snapshotFilters(),
                config.snapshotThreads(),
                name,
                metrics::statementSent);
        this.stored = new StoredPositions(database::instantOf);
        this.held = shared.room().map(room -> new HeldTransaction(room, STEADY_CLOCK, metrics::transactionSplit));
        this.manager = database.newManager();
        this.capture = new Capture(
                config.capture(name, share, new GapRemedies(config.connectorName(), config.keepsCommitOrder())::from)
                        .withPagesOfAtMost(shared.pageBytes()),
                new Ports(
                        database,
                        config.rules(records),
                        shared.offsets(),
                        new QueueOutbox(records, queue, shared.largeRecords(), stored, held.orElse(null)),
                        metrics,
                        shared.snapshotPermit(),
                        STEADY_CLOCK,
                        manager.map(InstanceManager.class::cast)),
                endurance);
    }

    String name() {
        return name;
    }

    CaptureMetrics metrics() {
        return metrics;
    }

    /** Any thread may call this. */
    void stored(Table table, StoredOffset offset) {
        metrics.stored(table, offset);
        stored.seen(table, offset);
    }

    StartPhase phase() {
        StartPhase now = phase;
        return now == StartPhase.CONNECTING && System.nanoTime() - createdNanos > CONNECTS_WITHIN.toNanos()
                ? StartPhase.RUNNING
                : now;
    }

    boolean isUnavailable() {
        return outage.isPresent();
    }

    boolean isRefused() {
        return outage.equals(Optional.of(DatabaseException.Kind.PERMANENT));
    }

    /** Any thread may run the next round. Returns the wait before it, or nothing if there is to be none. */
    Optional<Duration> round(int statementsKept) {
        if (!beginRound()) {
            return Optional.empty();
        }
        long began = System.nanoTime();
        try {
            Duration wait = capture.round();
            database.keepStatements(statementsKept);
            phase = StartPhase.of(capture);
            if (isUnavailable() && capture.outage().isEmpty()) {
                LOG.info("Database {} can be read again.", name);
            }
            outage = capture.outage();
            metrics.attempted(began, outage.isEmpty());
            return Optional.of(wait);
        } catch (RuntimeException | Error failure) {
            if (!stopping) {
                queue.fail(failure);
            }
            return Optional.empty();
        } finally {
            endRound();
        }
    }

    /** Returns at once. A round that is still logging in ends when that does. */
    @Override
    public synchronized void close() {
        stopping = true;
        database.abort();
        manager.ifPresent(SqlInstanceManager::close);
        metrics.close();
        if (!inRound) {
            capture.close();
            held.ifPresent(HeldTransaction::close);
        }
    }

    private synchronized boolean beginRound() {
        inRound = !stopping;
        return inRound;
    }

    private synchronized void endRound() {
        inRound = false;
        if (stopping) {
            close();
        }
    }

    private void log(Report report) {
        // Stopping breaks off the connection, which is no news.
        if (stopping) {
            return;
        }
        switch (report.kind().severity()) {
            case INFO -> LOG.info("{}", report.message());
            case WARNING -> LOG.warn("{}", report.message());
            case ERROR -> LOG.error("{}", report.message());
        }
    }
}
