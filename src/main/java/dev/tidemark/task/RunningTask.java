package dev.tidemark.task;

import dev.tidemark.capture.SnapshotPermit;
import dev.tidemark.capture.port.Share;
import dev.tidemark.config.Assignment;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.sqlserver.Logins;
import dev.tidemark.task.worker.RecordLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** A started task: a reader for each database, and the queue that {@code poll} empties. */
public final class RunningTask implements AutoCloseable {
    /** Rule 11. The worker can neither stop a task nor note its acknowledged offsets while it is inside poll. */
    private static final Duration POLL_WAIT = Duration.ofMillis(100);

    private final int restarts;
    private final int pollRecords;
    private final RecordQueue queue;
    private final LargeRecords largeRecords;
    private final SendWatchdog watchdog;
    private final Thread watchdogThread;
    private final StoredOffsetWatch storedOffsets;
    private final ReaderPool readers;
    private volatile Optional<DatabaseWatch> databaseWatch = Optional.empty();
    private volatile @Nullable Thread pollingThread;
    private volatile boolean exactlyOnce;

    private RunningTask(ConnectorConfig config, Assignment assignment, OffsetStorageReader offsets) {
        this.restarts = assignment.restarts();
        this.pollRecords = config.pageRows();
        this.largeRecords = new LargeRecords(RecordLimit.of(config));
        this.queue = new RecordQueue(config.queueBytes());
        this.watchdog = new SendWatchdog(queue::flow);
        this.watchdogThread = Threads.create(config.connectorName() + "-" + assignment.task() + "-watchdog", watchdog);
        this.readers = new ReaderPool(config.connectorName() + "-" + assignment.task());
        this.storedOffsets = new StoredOffsetWatch(
                config.connectorName() + "-" + assignment.task() + "-offsets",
                offsets,
                readers,
                config.heartbeatInterval());
    }

    public static RunningTask start(
            ConnectorConfig config, String version, Assignment assignment, OffsetStorageReader offsets) {
        Logins.begin(config.database(), config.databaseList());
        RunningTask task = new RunningTask(config, assignment, offsets);
        boolean byPattern = config.databaseList().pattern().isPresent();
        Map<String, Share> shares = byPattern
                ? Map.of()
                : config.keepsCommitOrder()
                        ? assignment.wholeShares(config.databases())
                        : assignment.shares(config.databases());
        int atOnce =
                byPattern ? ReaderPool.MOST_ROUNDS_AT_ONCE : Math.min(shares.size(), ReaderPool.MOST_ROUNDS_AT_ONCE);
        long pageBytes = config.queueBytes() / Math.max(1, atOnce);
        DatabaseReader.Shared shared = new DatabaseReader.Shared(
                config,
                version,
                assignment.task(),
                new ConnectOffsetStore(offsets, config.topicPrefix()),
                task.queue,
                task.largeRecords,
                new SnapshotPermit(config.snapshotRate(), pageBytes),
                pageBytes,
                config.wholeTransactions().map(HeldTransaction.Room::new));
        try {
            shares.forEach((name, share) -> task.readers.add(new DatabaseReader(
                    shared, name, share, new Neighbours(name, task.readers, shares.size(), false, config.parks()))));
            if (byPattern) {
                task.databaseWatch = Optional.of(new DatabaseWatch(shared, assignment, task.readers));
            }
            task.databaseWatch.ifPresent(DatabaseWatch::start);
            task.watchdogThread.start();
            task.storedOffsets.start();
            LocalTasks.add(config.connectorName(), task);
            return task;
        } catch (RuntimeException | Error failure) {
            task.close();
            throw failure;
        }
    }

    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        pollingThread = Thread.currentThread();
        List<SourceRecord> records = queue.take(pollRecords, POLL_WAIT);
        watchdog.polled(records);
        largeRecords.handedOver(records);
        return records.isEmpty() ? null : records;
    }

    public void acknowledged(SourceRecord record, @Nullable RecordMetadata metadata) {
        queue.acknowledgeOne();
        watchdog.acknowledged(record);
        largeRecords.acknowledged(record, metadata);
    }

    /**
     * Only an exactly-once worker commits between two polls, and is then done with every record. It acknowledges none
     * of a transaction whose records a transform has all dropped, which would otherwise stop the reads for ever.
     */
    public void committed() {
        if (Thread.currentThread().equals(pollingThread)) {
            exactlyOnce = true;
            queue.acknowledgeAll();
        }
    }

    int restarts() {
        return restarts;
    }

    /** An exactly-once worker stores each start as it sends it. Only the other kind acknowledges without a commit. */
    StartPhase phase() {
        if (exactlyOnce) {
            return StartPhase.EXACTLY_ONCE;
        }
        StartPhase phase =
                databaseWatch.map(DatabaseWatch::hasLooked).orElse(true) ? readers.phase() : StartPhase.CONNECTING;
        if (phase != StartPhase.AWAITS_FLUSH) {
            return phase;
        }

        return queue.flow().acknowledged() == 0 ? StartPhase.CONNECTING : phase;
    }

    @Override
    public void close() {
        LocalTasks.remove(this);
        watchdogThread.interrupt();
        storedOffsets.close();
        databaseWatch.ifPresent(DatabaseWatch::close);
        readers.close();
        queue.clear();
        largeRecords.reportAtStop();
    }
}
