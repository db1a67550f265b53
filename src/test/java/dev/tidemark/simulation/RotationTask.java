package dev.tidemark.simulation;

import dev.tidemark.capture.Capture;
import dev.tidemark.capture.Ports;
import dev.tidemark.capture.SnapshotPermit;
import dev.tidemark.capture.port.CaptureListener;
import dev.tidemark.capture.port.OffsetStore;
import dev.tidemark.capture.port.Outbox;
import dev.tidemark.capture.port.Report;
import dev.tidemark.model.Change;
import dev.tidemark.model.DatabaseNote;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.SnapshotRow;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.TableNote;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.records.NoteFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** One run of the real {@link Capture} under automatic management. A record's offset is stored some time after it. */
final class RotationTask implements Outbox, OffsetStore, CaptureListener {
    /** Unwinds the round of a task that has been killed. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final Error KILLED = new Error("killed");

    private final RotationWorld world;
    private final ManagingConnection connection;
    private final Capture capture;
    private final List<Runnable> batch = new ArrayList<>();
    private final Deque<Runnable> unacknowledged = new ArrayDeque<>();
    private final Map<Object, Runnable> unstored = new LinkedHashMap<>();
    private final Map<String, Integer> lastColumnOfListed = new HashMap<>();
    private boolean killed;

    RotationTask(RotationWorld world) {
        this.world = world;
        this.connection = new ManagingConnection(world, this::step);
        this.capture = new Capture(
                world.scenario.settings((table, oldest) -> ""),
                new Ports(
                        connection,
                        new Rules(world.scenario),
                        this,
                        this,
                        this,
                        new SnapshotPermit(0),
                        world.server::now,
                        Optional.of(connection)));
    }

    /** Nothing on this side gives a task cause to fail. */
    void round() {
        try {
            capture.round();
        } catch (UndeliverableException failure) {
            throw new Violation(Violation.Check.LOSS, String.valueOf(failure.getMessage()));
        } catch (Error error) {
            if (!KILLED.equals(error)) {
                throw error;
            }
        }
    }

    void kill() {
        killed = true;
    }

    void acknowledge(int count) {
        for (int i = 0; i < count && !unacknowledged.isEmpty(); i++) {
            unacknowledged.remove().run();
        }
    }

    /** Each source partition is stored apart from the others. */
    void store(BooleanSupplier which) {
        for (Object partition : List.copyOf(unstored.keySet())) {
            if (which.getAsBoolean()) {
                unstored.remove(partition).run();
            }
        }
    }

    void drain() {
        acknowledge(Integer.MAX_VALUE);
        store(() -> true);
    }

    @Override
    public boolean change(Change change, Offset current, Offset reached, long bytes) {
        Object[] row = change instanceof Change.Insert insert
                ? insert.after()
                : change instanceof Change.Update update ? update.after() : ((Change.Delete) change).before();
        send(
                change.layout(),
                (Integer) row[0],
                change instanceof Change.Delete ? 0 : (Integer) row[1],
                (Integer) row[2],
                reached);
        return true;
    }

    @Override
    public void snapshotRow(SnapshotRow row, Offset reached, long bytes) {
        send(row.layout(), (Integer) row.values()[0], (Integer) row.values()[1], 0, reached);
    }

    @Override
    public void heartbeat(Table table, Offset offset) {
        batch.add(() -> unstored.put(table, () -> world.store(table, offset)));
    }

    @Override
    public void note(Note note) {
        Map<String, String> partition = NoteFormat.partition(note);
        batch.add(() -> unstored.put(partition, () -> world.store(partition, note)));
    }

    @Override
    public void flush() {
        unacknowledged.addAll(batch);
        batch.clear();
    }

    @Override
    public Map<Table, StoredOffset> read(Collection<Table> tables) {
        step(Step.STORED_OFFSETS);
        Map<Table, StoredOffset> stored = new HashMap<>(world.offsets);
        stored.keySet().retainAll(tables);
        return stored;
    }

    @Override
    public Map<Integer, TableNote> tableNotes(String database, Collection<Integer> objectIds) {
        step(Step.STORED_OFFSETS);
        return objectIds.stream()
                .distinct()
                .map(id -> (TableNote) world.notes.get(NoteFormat.partition(database, id)))
                .filter(Objects::nonNull)
                .collect(Collectors.toMap(TableNote::objectId, note -> note));
    }

    @Override
    public Optional<DatabaseNote> databaseNote(String database) {
        step(Step.STORED_OFFSETS);
        return Optional.ofNullable((DatabaseNote) world.notes.get(NoteFormat.partition(database)));
    }

    @Override
    public boolean hasDebeziumOffset(String database) {
        return false;
    }

    @Override
    public Position whereDebeziumStopped(String database) {
        throw new UndeliverableException("Debezium has left no offset.");
    }

    @Override
    public void reported(Report report) {
        world.reported(report);
    }

    private void send(Layout layout, int key, int value, int edit, Offset reached) {
        int lastColumn = lastColumnOfListed.get(layout.captureInstance());
        world.trace.add(() -> "the task sends key " + key + " = " + value + " from " + layout.captureInstance());
        batch.add(() -> world.append(Schemas.indexOf(layout.table()), key, value, lastColumn, edit));
        heartbeat(layout.table(), reached);
    }

    private void step(Step step) {
        world.interleaving.accept(step);
        if (killed) {
            throw KILLED;
        }
        if (step == Step.INSTANCES) {
            world.server
                    .primary()
                    .instances()
                    .forEach(instance ->
                            lastColumnOfListed.put(instance.name(), world.lastColumnOf(instance.objectId())));
        }
    }
}
