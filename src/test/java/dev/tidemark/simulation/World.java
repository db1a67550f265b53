package dev.tidemark.simulation;

import dev.tidemark.capture.CommitOrder;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.capture.port.Report;
import dev.tidemark.model.DatabaseNote;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.records.NoteFormat;
import dev.tidemark.records.OffsetFormat;
import dev.tidemark.simulation.Violation.Check;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A server, a Connect cluster with its topics and offset storage, and the tasks between them. */
final class World {
    /** Longer than any backoff. */
    private static final Duration CALM_ROUND = Duration.ofSeconds(31);

    private static final int SPARE_ROUNDS = 60;

    final Scenario scenario;
    final Trace trace;
    final Server server;
    final List<Report> reports = new ArrayList<>();
    final List<UndeliverableException> failures = new ArrayList<>();
    final Operator operator = new Operator(this);
    final Map<Map<String, String>, Note> notes = new HashMap<>();
    final CommitLedger commits = new CommitLedger(this);
    Interleaving interleaving = Interleaving.NONE;

    private final List<Ledger> ledgers = new ArrayList<>();
    private final StoredOffset[] offsets;
    private final Sent[] storedFrom;
    private final boolean[] replaced;
    private int editsBeforeStart;
    private List<Commit> capturedBeforeStart;
    private Task task;
    private Task lingering;

    World(Scenario scenario, Trace trace) {
        this.scenario = scenario;
        this.trace = trace;
        this.server = new Server(scenario, trace);
        this.offsets = new StoredOffset[scenario.tables];
        this.storedFrom = new Sent[scenario.tables];
        this.replaced = new boolean[scenario.tables];
        for (int table = 0; table < scenario.tables; table++) {
            ledgers.add(new Ledger(table, scenario, server));
        }
    }

    /** Creates the connector. */
    void start() {
        server.replicate(Integer.MAX_VALUE);
        editsBeforeStart = server.edits();
        capturedBeforeStart = server.primary().capturedLog();
        for (int table = 0; table < scenario.tables; table++) {
            if (scenario.snapshotsAtFirst(table)) {
                ledger(table).oweSnapshot();
            }
        }
        task = new Task(this, 1);
    }

    Task task() {
        return task;
    }

    /** Null unless the task before this one still runs. */
    Task lingering() {
        return lingering;
    }

    Ledger ledger(int table) {
        return ledgers.get(table);
    }

    /** Replaces a task that has ended. */
    void startTask() {
        task = new Task(this, task.id + 1);
        trace.add(() -> task + " starts, with " + scenario.readMode + " reads");
    }

    /** The new task starts while the old one runs. Only exactly-once is sure to fence the old one. */
    void rebalance(boolean fences) {
        endLingering();
        lingering = task;
        if (fences || scenario.exactlyOnce) {
            lingering.fence();
        }
        trace.add(() -> lingering + " lingers" + (lingering.isFenced() ? ", fenced" : ""));
        startTask();
    }

    void endLingering() {
        if (lingering != null) {
            lingering.crash(sent -> false);
            lingering = null;
        }
    }

    void append(Sent sent) {
        noteOverlap(sent.task());
        if (!sent.isHeartbeat()) {
            trace.add(() -> "topic gets " + sent + " from " + sent.task());
            commits.append(sent);
            if (!sent.isMarker()) {
                ledger(sent.table()).append(sent);
            }
        }
    }

    StoredOffset stored(int table) {
        return offsets[table];
    }

    /** The task that chose the start which the stored offset continues, or 0 for the operator. */
    int startChosenBy(int table) {
        return storedFrom[table] == null ? 0 : storedFrom[table].task().witness.startChosenBy(table);
    }

    void store(Sent sent) {
        int table = sent.table();
        noteOverlap(sent.task());
        Sent previous = storedFrom[table];
        boolean goesBack = sent.skipsGap() && offsets[table] != null;
        store(table, sent.record().sourceOffset());
        storedFrom[table] = sent;
        Offset offset = (Offset) offsets[table];
        if (previous != null
                && sent.task().witness.startChosenBy(table)
                        != previous.task().witness.startChosenBy(table)) {
            // Two unfenced tasks each chose a start, and Connect's offset storage has no compare-and-set.
            ledger(table).excuseBelow(offset.position());
        }
        if (scenario.hiddenKey != 0 && offset.snapshot().equals(Snapshot.REQUESTED)) {
            // A snapshot that lacked rows starts again.
            ledger(table).newRun();
        }
        if (sent.skipsGap()) {
            ledger(table).skipTo(offset);
        }
        if (sent.skipsGap()
                && offset.snapshot().equals(Snapshot.REQUESTED)
                && !sent.task().overlapped()) {
            ledger(table).forgetDoubts();
        }
        // A lingering task that goes back promises nothing from before the start: its successor never sees that offset.
        if (goesBack ? sent.task() == task : previous == null) {
            ledger(table).oweFrom(Lsns.firstOpen(offset.position()));
        }
    }

    void store(Note note) {
        Map<String, String> partition = NoteFormat.partition(note);
        Note previous = notes.put(partition, NoteFormat.read(partition, NoteFormat.write(note)));
        if (previous == null && note instanceof DatabaseNote first) {
            // Of a table that was not captured just then, the connector cannot know that it ever was.
            IntStream.range(0, scenario.tables)
                    .filter(table -> first.firstTables()
                            .contains(server.primary().sources().get(table).objectId()))
                    .forEach(this::oweWhatSettingsAskFor);
        } else if (previous instanceof DatabaseNote lost
                && note instanceof DatabaseNote kept
                && !lost.firstTables().equals(kept.firstTables())) {
            // Two unfenced tasks each made a first start, and the one that stays did not see these tables.
            IntStream.range(0, scenario.tables)
                    .filter(table -> offsets[table] == null
                            && !kept.firstTables()
                                    .contains(server.primary()
                                            .sources()
                                            .get(table)
                                            .objectId()))
                    .forEach(table -> ledger(table).oweNothingYet());
        }
        trace.add(() -> "note is stored: " + note);
    }

    /** What tasks read back has been through the real offset map. */
    void store(int table, Map<String, ?> offset) {
        offsets[table] = OffsetFormat.read(offset);
        storedFrom[table] = null;
        trace.add(() -> "offset of T" + table + " is stored: " + offset);
    }

    void restore(int moment) {
        Database before = server.primary();
        server.restore(moment);
        ledgers.forEach(ledger -> ledger.jumpedFrom(before));
    }

    void replaceTable(int table) {
        Database before = server.primary();
        server.replaceTable(table);
        replaced[table] = true;
        ledger(table).jumpedFrom(before);
    }

    /** Whether cleanup has touched an instance that the capture job showed only after the connector was created. */
    boolean cleanedLateInstance(int table) {
        return server.everCleaned(table).anyMatch(instance -> !capturedBeforeStart.contains(instance.enabling()));
    }

    boolean wasReplaced(int table) {
        return replaced[table];
    }

    boolean isUndone(Offset offset) {
        if (server.restores() == 0 || offset.commitTime() == null) {
            return false;
        }
        Commit commit = server.primary().commitAt(Lsns.number(offset.position().lsn()));
        return commit == null || !commit.time().local().equals(offset.commitTime());
    }

    /** Ends all faults, lets capture catch up, and checks the topics. */
    void settle() {
        trace.add(() -> "faults end");
        interleaving = Interleaving.NONE;
        endLingering();
        if (task.overlapped() && !scenario.streams()) {
            // A finished copy sends nothing more that would replace an offset which the other task set back.
            operator.restart(scenario.readMode);
        }
        for (int table = 0; table < scenario.tables; table++) {
            if (server.primary().instancesOf(table).isEmpty()) {
                server.enable(table);
            }
        }
        server.outgrowUndoneLog();
        server.idleRow();
        server.captureAll();
        server.replicate(Integer.MAX_VALUE);
        int roundsLeft = SPARE_ROUNDS + (scenario.order == CommitOrder.TABLE ? 2 : 6) * server.edits();
        Duration wait;
        do {
            if (roundsLeft-- == 0) {
                throw new Violation(Check.PROGRESS, "the stored offsets stay at " + Arrays.toString(offsets));
            }
            server.pass(CALM_ROUND);
            operator.attend(true);
            wait = task.round();
            task.producer.drain();
        } while (!hasCaughtUp(wait));
        ledgers.forEach(ledger -> ledger.checkComplete(editsBeforeStart));
        commits.checkMarkers();
    }

    private boolean hasCaughtUp(Duration wait) {
        if (scenario.order == CommitOrder.MARKED && wait.isZero()) {
            // The tables' offsets do not show a recount.
            return false;
        }
        Position end = new Position.Through(Lsns.lsn(server.primary().bound()));
        for (int table = 0; table < scenario.tables; table++) {
            if (!(offsets[table] instanceof Offset offset) || !offset.snapshot().equals(Snapshot.NONE)) {
                return false;
            }
            boolean atEnd = offset.position().equals(end)
                    && !isUndone(offset)
                    && server.primary().isSourceOf(table, offset);
            if ((scenario.streams() && !atEnd) || !ledger(table).backfill.isDone(offset)) {
                return false;
            }
        }
        return true;
    }

    private void oweWhatSettingsAskFor(int table) {
        Ledger ledger = ledger(table);

        if (scenario.startFrom instanceof StartFrom.Debezium) {
            ledger.oweFrom(Lsns.firstOpen(scenario.debeziumStoppedAt));
        } else if (scenario.startFrom instanceof StartFrom.AtLsn at) {
            ledger.oweFrom(Lsns.number(at.lsn()));
        } else if (scenario.startFrom instanceof StartFrom.AtTime at) {
            server.primary().log().stream()
                    .filter(commit -> !commit.time().instant().isBefore(at.time()))
                    .forEach(commit -> ledger.oweFrom(commit.lsn()));
        }
    }

    private void noteOverlap(Task writer) {
        if (writer != task) {
            writer.overlap();
            task.overlap();
            ledgers.forEach(Ledger::forgetPromise);
        }
    }
}
