package dev.tidemark.testing;

import dev.tidemark.model.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.storage.Converter;

/**
 * Runs the real connector and its tasks in this JVM, with no Kafka. Records are acknowledged, and their offsets stored,
 * as soon as they are polled. "Records" here are changes, snapshot rows and tombstones; heartbeats are kept apart.
 *
 * <pre>{@code
 * try (TestDatabase db = TestDatabase.create()) {
 *     Table orders = db.createCaptured("Orders", "id int PRIMARY KEY");
 *     try (ConnectorRig rig = ConnectorRig.start(db.connectorSettings())) {
 *         rig.awaitStarted(orders);
 *         db.execute("INSERT INTO Orders VALUES (1), (2)");
 *         List<SourceRecord> inserts = rig.take(2);
 *     }
 * }
 * }</pre>
 *
 * Every wait ends at once, with the cause, if the connector or a task fails.
 */
public final class ConnectorRig implements AutoCloseable {
    private final Journal journal = new Journal();
    private final RigBoundaries boundaries = new RigBoundaries();
    private volatile ToIntFunction<SourceRecord> valueSize = record -> 0;
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private Map<String, String> settings;
    private RigContext context;
    private SourceConnector connector;
    private List<Map<String, String>> taskSettings = List.of();
    private List<RigTask> tasks = List.of();
    private int taken;

    private ConnectorRig(Map<String, String> settings) {
        this.settings = settings;
    }

    public static ConnectorRig start(Map<String, String> settings) {
        ConnectorRig rig = stopped(settings);
        rig.restart();
        return rig;
    }

    /** For a test that writes offsets first. {@link #restart} starts it. */
    public static ConnectorRig stopped(Map<String, String> settings) {
        return new ConnectorRig(settings);
    }

    /** Connect's validate call: the messages of each setting that has any. */
    public static Map<String, List<String>> validate(Map<String, String> settings) {
        Map<String, List<String>> problems = new TreeMap<>();
        for (ConfigValue value : newConnector().validate(settings).configValues()) {
            if (!value.errorMessages().isEmpty()) {
                problems.put(value.name(), value.errorMessages());
            }
        }
        return problems;
    }

    public static Map<String, String> partition(Table table) {
        return Map.of("table", table.toString());
    }

    /** Waits for the next records that no earlier call has returned. */
    public List<SourceRecord> take(int count) {
        await(count + " more records after the first " + taken, () -> journal.dataCount() >= taken + count);
        taken += count;
        return journal.data(taken - count, taken);
    }

    /** Waits until at least this many records were sent, and returns all of them. */
    public List<SourceRecord> awaitRecords(int total) {
        await(total + " records", () -> journal.dataCount() >= total);
        return records();
    }

    /** Every record so far, across restarts. */
    public List<SourceRecord> records() {
        return journal.data(0, Integer.MAX_VALUE);
    }

    /** The records of each Kafka transaction that a task has ended, under {@code exactly.once.support=required}. */
    public List<List<SourceRecord>> transactions() {
        return boundaries.split(journal.all());
    }

    public List<SourceRecord> heartbeats() {
        return journal.heartbeats();
    }

    /** Waits until each table's start is stored: changes made from then on must be delivered. */
    public void awaitStarted(Table... tables) {
        for (Table table : tables) {
            awaitOffset(table, offset -> true);
        }
    }

    public Map<String, Object> awaitOffset(Table table, Predicate<Map<String, Object>> condition) {
        AtomicReference<Map<String, Object>> seen = new AtomicReference<>();
        await("an offset of " + table, () -> {
            seen.set(offset(table));
            return seen.get() != null && condition.test(seen.get());
        });
        return seen.get();
    }

    /** The stored offset, or null. */
    public Map<String, Object> offset(Table table) {
        return journal.offset(partition(table));
    }

    public Map<String, Object> offset(Map<String, ?> partition) {
        return journal.offset(partition);
    }

    /** The partitions that have had an offset, the notes' too. */
    public List<Map<String, Object>> partitions() {
        return journal.partitions();
    }

    public void await(String what, BooleanSupplier condition) {
        try {
            Wait.briskly(what).until(() -> failure.get() != null || condition.getAsBoolean());
        } catch (RuntimeException e) {
            throw new AssertionError("Waited in vain for " + what + "; records so far: " + journal.dataCount(), e);
        }
        if (failure.get() != null && !condition.getAsBoolean()) {
            throw new AssertionError("The connector failed before " + what, failure.get());
        }
    }

    /** Waits for the connector or a task to fail, and returns what it threw. */
    public Throwable awaitFailure() {
        return Wait.briskly("a failure").until(failure::get, Objects::nonNull);
    }

    /** What was thrown since the last start, or null. */
    public Throwable failure() {
        return failure.get();
    }

    public synchronized List<Map<String, String>> taskSettings() {
        return taskSettings;
    }

    /** Stores no more offsets, like a worker between two flushes, until released or crashed. */
    public void holdOffsets() {
        journal.hold(true);
    }

    public void releaseOffsets() {
        journal.hold(false);
    }

    /** Stops, and loses the offsets held since {@link #holdOffsets}. Their records stay. */
    public void crash() {
        stop();
        journal.loseHeldOffsets();
    }

    /** Stops as if the worker had died with only the first {@code kept} records, and their offsets, in Kafka. */
    public void crashAfter(int kept) {
        awaitRecords(kept);
        stop();
        journal.keepData(kept);
        taken = Math.min(taken, kept);
    }

    /** Stops if running, then starts from the stored offsets. Overrides are names and values in turn. */
    public synchronized void restart(String... overrides) {
        stop();
        failure.set(null);
        settings = Settings.with(settings, overrides);
        context = new RigContext(settings, journal, this::reconfigureSoon, this::fail, new Metrics(), null);
        connector = newConnector();
        try {
            connector.initialize(context);
            connector.start(settings);
            reconfigure();
        } catch (RetriableException notYet) {
            // A worker logs this and leaves the connector running, which asks for its tasks once it knows them.
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** They take effect at the next {@link #restart}. */
    public synchronized void replaceSettings(Map<String, String> all) {
        settings = all;
    }

    public synchronized void stop() {
        stopTasks();
        if (connector != null) {
            connector.stop();
            connector = null;
        }
    }

    /** Connect's PATCH of one offset: stops, asks a connector that was never started, then writes. Null resets. */
    public void alterOffset(Table table, Map<String, ?> offset) {
        Map<Map<String, ?>, Map<String, ?>> offsets = new HashMap<>();
        offsets.put(partition(table), offset);
        alterOffsets(offsets);
    }

    public synchronized void alterOffsets(Map<Map<String, ?>, Map<String, ?>> offsets) {
        stop();
        Map<Map<String, ?>, Map<String, ?>> normalised = new HashMap<>();
        offsets.forEach(
                (partition, offset) -> normalised.put(Journal.throughJson(partition), Journal.throughJson(offset)));
        newConnector().alterOffsets(settings, normalised);
        normalised.forEach(journal::write);
    }

    /** Connect's DELETE of all offsets. */
    public void resetOffsets() {
        stop();
        Map<Map<String, ?>, Map<String, ?>> offsets = new HashMap<>();
        journal.partitions().forEach(partition -> offsets.put(partition, null));
        alterOffsets(offsets);
    }

    /** Stores an offset unchecked, as another connector or a damaged topic would have left it. */
    public void plantOffset(Map<String, ?> partition, Map<String, ?> offset) {
        journal.write(partition, offset);
    }

    @Override
    public void close() {
        stop();
    }

    /** A worker reconfigures on a thread of its own, so the caller may hold any lock. */
    private void reconfigureSoon() {
        CompletableFuture<Void> unused = CompletableFuture.runAsync(this::reconfigure)
                .exceptionally(e -> {
                    fail(e);
                    return null;
                });
    }

    private synchronized void reconfigure() {
        if (connector == null) {
            return;
        }
        List<Map<String, String>> wanted =
                connector.taskConfigs(Integer.parseInt(settings.getOrDefault("tasks.max", "1")));
        if (!wanted.equals(taskSettings)) {
            stopTasks();
            taskSettings = wanted;
            tasks = wanted.stream().map(this::startTask).toList();
        }
    }

    private RigTask startTask(Map<String, String> ofTask) {
        return new RigTask(
                (SourceTask) Utils.newInstance(connector.taskClass()),
                context.forTask(ofTask, "required".equals(ofTask.get("exactly.once.support")) ? boundaries : null),
                journal,
                valueSize);
    }

    private void stopTasks() {
        tasks.forEach(RigTask::requestStop);
        tasks.forEach(RigTask::awaitStop);
        tasks = List.of();
        taskSettings = List.of();
    }

    private void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    private static SourceConnector newConnector() {
        try {
            return Utils.newInstance("dev.tidemark.SqlServerCdcConnector", SourceConnector.class);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    /** From the next start on, tasks are told the sizes that this, as the worker's own converter, gives their values. */
    public void useWorkerConverter(Converter converter) {
        valueSize = record -> record.value() == null
                ? -1
                : converter.fromConnectData(record.topic(), record.valueSchema(), record.value()).length;
    }
}
