package dev.tidemark.simulation;

import dev.tidemark.capture.Capture;
import dev.tidemark.capture.CaptureSettings;
import dev.tidemark.capture.CommitOrder;
import dev.tidemark.capture.Ports;
import dev.tidemark.capture.SnapshotPermit;
import dev.tidemark.capture.port.OffsetStore;
import dev.tidemark.capture.port.Outbox;
import dev.tidemark.config.RecordRig;
import dev.tidemark.model.Change;
import dev.tidemark.model.Completeness;
import dev.tidemark.model.DatabaseNote;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.SnapshotRow;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.TableNote;
import dev.tidemark.model.TransactionMark;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.records.ControlRecord;
import dev.tidemark.records.NoteFormat;
import dev.tidemark.records.RecordFactory;
import dev.tidemark.records.Transactions;
import dev.tidemark.simulation.Violation.Check;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.connect.source.SourceRecord;

/** One run of the real {@link Capture} and {@link RecordFactory}, from a task's start to its end. */
final class Task implements Outbox, OffsetStore {
    private static final ThreadLocal<RecordFactory> FACTORY =
            ThreadLocal.withInitial(() -> new RecordRig("provide.transaction.metadata=true").factory());

    /** Unwinds the round of a task that has been killed. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final Error KILLED = new Error("killed");

    final int id;
    final Connection connection;
    final Producer producer;
    final Witness witness;

    private final World world;
    private final CaptureSettings settings;
    private final RecordFactory factory = FACTORY.get();
    private final Transactions transactions =
            new Transactions(factory, factory.markers().orElseThrow());
    private final List<SourceRecord> made = new ArrayList<>();
    private List<Sent> batch = new ArrayList<>();
    private List<Note> notes = new ArrayList<>();
    private Capture capture;
    private boolean inRound;
    private boolean ended;
    private boolean fenced;
    private boolean overlapped;

    Task(World world, int id) {
        this.world = world;
        this.id = id;
        this.connection = new Connection(world.server, world.scenario, world.scenario.readMode, this::step);
        connection.splitSnapshots(world.scenario.snapshotThreadsOf(id - 1), new Dice(world.scenario.rangeSeed + id));
        this.producer = new Producer(world);
        this.witness = new Witness(world, this, world.scenario.readMode);
        this.settings = world.scenario.settings(witness::toldWaysOut);
    }

    /** Returns how long capture asks to wait. A task cannot begin a round in the middle of its own. */
    Duration round() {
        if (ended || inRound) {
            return Duration.ZERO;
        }
        inRound = true;
        try {
            if (capture == null) {
                SnapshotPermit permit = new SnapshotPermit(world.scenario.snapshotRowsPerSecond);
                capture = new Capture(
                        settings,
                        new Ports(
                                connection, new Rules(world.scenario), this, this, witness, permit, world.server::now));
            }
            return capture.round();
        } catch (UndeliverableException failure) {
            witness.failed(failure);
            ended = true;
        } catch (Error error) {
            if (!KILLED.equals(error)) {
                throw error;
            }
        } finally {
            inRound = false;
        }
        return Duration.ZERO;
    }

    boolean hasEnded() {
        return ended;
    }

    void stop() {
        producer.drain();
        ended = true;
        fenced = true;
        world.trace.add(() -> this + " is stopped");
    }

    void crash(Predicate<Sent> survives) {
        world.trace.add(() -> this + " crashes");
        producer.crash(survives);
        ended = true;
        fenced = true;
    }

    /** The task runs on, but nothing more of it reaches Kafka. */
    void fence() {
        producer.crash(sent -> false);
        fenced = true;
    }

    boolean isFenced() {
        return fenced;
    }

    /** Whether it and another task wrote to Kafka in turns, which only exactly-once prevents. */
    boolean overlapped() {
        return overlapped;
    }

    void overlap() {
        overlapped = true;
    }

    @Override
    public boolean change(Change change, Offset current, Offset reached, long bytes) {
        int table = Schemas.indexOf(change.layout().table());
        witness.checkSource(table, change, current);
        if (settings.order() == CommitOrder.MARKED) {
            transactions.change(change, current, reached, made);
            gatherMarker();
        } else {
            factory.change(change, current, reached, made);
        }
        List<Change.Part> parts = change instanceof Change.Regrouped regrouped
                ? regrouped.parts()
                : List.of(new Change.Part(change, Change.Side.BOTH));
        boolean skipsGap = witness.skipsGap(table, reached);
        Iterator<SourceRecord> records = made.iterator();
        for (Change.Part part : parts) {
            Object[] row = part.change() instanceof Change.Insert insert
                    ? insert.after()
                    : part.change() instanceof Change.Update update
                            ? update.after()
                            : ((Change.Delete) part.change()).before();
            for (int number : recordsOf(part)) {
                batch.add(new Sent(
                        this,
                        table,
                        records.next(),
                        reached,
                        (Integer) row[2],
                        (Integer) row[3],
                        number,
                        witness.run(table),
                        skipsGap));
            }
        }
        if (records.hasNext()) {
            throw new Violation(Check.DUPLICATE, change.key() + " makes too many records");
        }
        made.clear();
        return true;
    }

    /** Their places among the records of the whole edit. */
    private static List<Integer> recordsOf(Change.Part part) {
        if (part.change() instanceof Change.Update update && !update.before()[0].equals(update.after()[0])) {
            return switch (part.side()) {
                case OLD_KEY -> List.of(0, 1);
                case NEW_KEY -> List.of(2);
                case BOTH -> List.of(0, 1, 2);
            };
        }
        return part.change() instanceof Change.Delete ? List.of(0, 1) : List.of(0);
    }

    @Override
    public void snapshotRow(SnapshotRow row, Offset reached, long bytes) {
        factory.snapshotRow(row, reached, made);
        gather(Schemas.indexOf(row.layout().table()), reached, (Integer) row.values()[2]);
    }

    @Override
    public void heartbeat(Table table, Offset offset) {
        int index = Schemas.indexOf(table);
        Completeness complete = Completeness.of(
                offset, world.stored(index) instanceof Offset stored ? stored : null, any -> Optional.empty());
        if (complete.through() != null && !overlapped && !fenced) {
            world.ledger(index).checkPromise(Lsns.number(complete.through()));
            if (world.lingering() == this) {
                // Its successor may have gone back already, and is not bound by what this one says.
                world.ledger(index).forgetPromise();
            }
        }
        made.add(factory.heartbeat(table, offset, complete));
        gather(index, offset, 0);
    }

    @Override
    public void note(Note note) {
        notes.add(note);
    }

    @Override
    public void recount(Change change) {
        transactions.recount(change, made);
        gatherMarker();
    }

    @Override
    public void transactionEnded() {
        transactions.end(made);
        gatherMarker();
    }

    @Override
    public Lsn forgetCounts(Optional<TransactionMark> stored, Lsn furthest) {
        return transactions.forgetCounts(stored, furthest);
    }

    @Override
    public Optional<TransactionMark> transactionMark(String database) {
        step(Step.STORED_OFFSETS);
        return world.commits.stored();
    }

    @Override
    public void flush() {
        if (!(batch.isEmpty() && notes.isEmpty()) && !fenced) {
            List<Sent> sent = batch;
            world.trace.add(() -> this + " sends " + sent);
            producer.add(sent, notes);
            notes = new ArrayList<>();
            batch = new ArrayList<>();
        }
    }

    @Override
    public String toString() {
        return "task " + id;
    }

    private void gatherMarker() {
        if (!made.isEmpty() && made.get(0) instanceof ControlRecord) {
            batch.add(Sent.marker(this, made.remove(0)));
        }
    }

    private void gather(int table, Offset offset, int edit) {
        boolean skipsGap = witness.skipsGap(table, offset);
        for (int part = 0; part < made.size(); part++) {
            batch.add(new Sent(this, table, made.get(part), offset, edit, 0, part, witness.run(table), skipsGap));
        }
        made.clear();
    }

    @Override
    public Map<Table, StoredOffset> read(Collection<Table> tables) {
        step(Step.STORED_OFFSETS);
        Map<Table, StoredOffset> stored = new HashMap<>();
        for (Table table : tables) {
            int index = Schemas.indexOf(table);
            StoredOffset offset = index < 0 ? null : world.stored(index);
            if (offset != null) {
                stored.put(table, offset);
            }
            if (index >= 0) {
                witness.read(index, offset);
            }
        }
        return stored;
    }

    @Override
    public Map<Integer, TableNote> tableNotes(String database, Collection<Integer> objectIds) {
        step(Step.STORED_OFFSETS);
        Map<Integer, TableNote> stored = new HashMap<>();
        for (int objectId : objectIds) {
            if (world.notes.get(NoteFormat.partition(database, objectId)) instanceof TableNote note) {
                stored.put(objectId, note);
            }
        }
        return stored;
    }

    @Override
    public Optional<DatabaseNote> databaseNote(String database) {
        step(Step.STORED_OFFSETS);
        return Optional.ofNullable((DatabaseNote) world.notes.get(NoteFormat.partition(database)));
    }

    @Override
    public boolean hasDebeziumOffset(String database) {
        return world.scenario.debeziumStoppedAt != null;
    }

    @Override
    public Position whereDebeziumStopped(String database) {
        return world.scenario.debeziumStoppedAt;
    }

    private void step(Step step) {
        world.interleaving.before(step, this);
        if (ended) {
            throw KILLED;
        }
        if (step != Step.NEXT_ROW) {
            world.trace.add(() -> this + " reads " + step);
        }
    }
}
