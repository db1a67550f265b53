package dev.tidemark.simulation;

import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.Snapshot;
import dev.tidemark.simulation.Violation.Check;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One table's topic, and what is owed to it. It knows the server's log and capture's reports, not capture's state. */
final class Ledger {
    private static final int MOST_PARTS = 4;

    final BackfillLedger backfill = new BackfillLedger();
    private final int table;
    private final Scenario scenario;
    private final Server server;
    private final List<Sent> topic = new ArrayList<>();
    private final Sent[] lastOfKey = new Sent[Source.KEYS + 1];
    private final BitSet delivered = new BitSet();
    private final BitSet excused = new BitSet();
    private final BitSet mayRepeat = new BitSet();
    private final BitSet snapshotRowsInRun = new BitSet();
    private final Map<Integer, Integer> lastPartInRun = new HashMap<>();

    /** For a key that a restore or a rename changed behind the log's back, the first edit that can set it right. */
    private final int[] unknownUntilEdit = new int[Source.KEYS + 1];

    /** Those of them that no copy has read since. */
    private final BitSet doubtful = new BitSet();

    private long owedFrom = Long.MAX_VALUE;
    private boolean snapshotOwed;
    private boolean hadGap;
    private int run;
    private final int firstObjectId;
    private long promised;

    Ledger(int table, Scenario scenario, Server server) {
        this.table = table;
        this.scenario = scenario;
        this.server = server;
        this.firstObjectId = server.primary().sources().get(table).objectId();
    }

    List<Sent> topic() {
        return topic;
    }

    int run() {
        return run;
    }

    boolean hadGap() {
        return hadGap;
    }

    int newRun() {
        return ++run;
    }

    void oweFrom(long commit) {
        owedFrom = Math.min(owedFrom, commit);
    }

    void oweNothingYet() {
        owedFrom = Long.MAX_VALUE;
    }

    void oweSnapshot() {
        snapshotOwed = true;
    }

    /** Returns the run in which the edits of those commits may come again. */
    int allowRepeats(long from, long to) {
        promised = to == Long.MAX_VALUE ? 0 : promised;
        forEachEdit(server.primary(), edit -> {
            if (edit.commit() >= from && edit.commit() <= to) {
                mayRepeat.set(edit.id());
            }
        });
        return newRun();
    }

    /** The table has gone on from there after a gap that was reported. */
    void skipTo(Offset offset) {
        excuseBelow(offset.position());
        snapshotOwed = !offset.snapshot().equals(Snapshot.NONE);
    }

    void excuseBelow(Position position) {
        long first = Lsns.firstOpen(position);
        int objectId = server.primary().sources().get(table).objectId();
        forEachEdit(server.primary(), edit -> {
            if (edit.commit() < first || edit.objectId() != objectId) {
                excused.set(edit.id());
            }
        });
        hadGap = true;
        backfill.lostSince();
    }

    /** A copy that begins now sets right every row that exists. */
    void forgetDoubts() {
        doubtful.clear();
    }

    /** The server has left that state other than by an edit. */
    void jumpedFrom(Database before) {
        Database now = server.primary();
        if (before.sources().get(table).objectId() != now.sources().get(table).objectId()) {
            IntStream.rangeClosed(1, Source.KEYS).forEach(this::doubt);
        }
        forEachEdit(before, edit -> {
            if (edit.commit() >= server.nextLsn()) {
                doubt(edit.key());
                doubt(edit.newKey());
            }
        });
    }

    void append(Sent sent) {
        int key = sent.key();
        int keyInRun = sent.run() * (Source.KEYS + 1) + key;
        topic.add(sent);
        lastOfKey[key] = sent;
        if (sent.edit() < 0) {
            backfill.append(sent, scenario.exactlyOnce);
            return;
        }
        if (sent.edit() == 0) {
            if (scenario.exactlyOnce && snapshotRowsInRun.get(keyInRun) && !scenario.isSnapshotInOnePass(table)) {
                throw new Violation(Check.DUPLICATE, sent + " comes twice in one snapshot");
            }
            snapshotRowsInRun.set(keyInRun);
            return;
        }
        int part = sent.edit() * MOST_PARTS + sent.part();
        if (scenario.exactlyOnce && delivered.get(part) && !mayRepeat.get(sent.edit())) {
            throw new Violation(Check.DUPLICATE, sent + " comes twice");
        }
        int rank = sent.turn() * MOST_PARTS + sent.part();
        Integer previous = lastPartInRun.put(keyInRun, rank);
        if (previous != null && previous >= rank) {
            throw new Violation(Check.ORDER, sent + " comes after edit " + previous / MOST_PARTS);
        }
        delivered.set(part);
        oweFrom(Lsns.number(sent.offset().position().lsn()) + 1);
    }

    /** For when capture has caught up. Edits up to {@code editsBeforeStart} were made before the first task ran. */
    void checkComplete(int editsBeforeStart) {
        Source source = server.primary().sources().get(table);
        backfill.checkComplete();
        Edit[] lastEdit = new Edit[Source.KEYS + 1];
        forEachEdit(server.primary(), edit -> {
            checkDelivered(edit);
            if (edit.objectId() == source.objectId()) {
                lastEdit[edit.key()] = edit;
                lastEdit[edit.newKey()] = edit;
            }
        });
        for (int key = 1; key <= Source.KEYS; key++) {
            int value = source.values()[key];
            int replayed = lastOfKey[key] == null ? 0 : lastOfKey[key].value();
            if (replayed != value && mustMatch(key, value, lastEdit[key], editsBeforeStart)) {
                throw new Violation(
                        Check.REPLAY,
                        "key " + key + " of T" + table + " is " + value + ", but " + replayed + " in the topic");
            }
        }
    }

    /**
     * A heartbeat says that the topic is complete through that commit. A restore makes any promise void, and a table
     * that is renamed into the name is seen only at the next listing.
     */
    void checkPromise(long through) {
        if (server.restores() > 0) {
            return;
        }
        if (through < promised) {
            throw new Violation(Check.PROMISE, "T" + table + " goes back to " + Lsns.lsn(through));
        }
        promised = through;
        forEachEdit(server.primary(), edit -> {
            if (edit.commit() <= through
                    && edit.objectId() == firstObjectId
                    && isOwed(edit)
                    && IntStream.range(0, edit.records())
                            .anyMatch(part -> !delivered.get(edit.id() * MOST_PARTS + part))) {
                throw new Violation(
                        Check.PROMISE,
                        "T" + table + " is called complete through " + Lsns.lsn(through) + " without " + edit);
            }
        });
    }

    /** Two tasks that store offsets in turns can set one back. */
    void forgetPromise() {
        promised = 0;
    }

    private void doubt(int key) {
        unknownUntilEdit[key] = server.edits() + 1;
        doubtful.set(key);
        backfill.lostSince();
    }

    private void checkDelivered(Edit edit) {
        for (int part = 0; part < edit.records(); part++) {
            if (isOwed(edit) && !delivered.get(edit.id() * MOST_PARTS + part)) {
                throw new Violation(Check.LOSS, "record " + part + " of " + edit + " never came");
            }
        }
    }

    private boolean isOwed(Edit edit) {
        return scenario.streams() && edit.commit() >= owedFrom && !excused.get(edit.id());
    }

    private boolean mustMatch(int key, int value, Edit last, int editsBeforeStart) {
        if (lastOfKey[key] != null && lastOfKey[key].task().overlapped()) {
            return false;
        }
        if (backfill.heals(key, value) || (last != null && isOwed(last) && last.id() >= unknownUntilEdit[key])) {
            return true;
        }
        boolean changedUnderSnapshot = !scenario.streams() && last != null && last.id() > editsBeforeStart;
        return !changedUnderSnapshot
                && (value == 0 ? !hadGap && unknownUntilEdit[key] == 0 : snapshotOwed && !doubtful.get(key));
    }

    private void forEachEdit(Database database, Consumer<Edit> action) {
        for (Commit commit : database.log()) {
            for (Edit edit : commit.edits()) {
                if (edit.table() == table) {
                    action.accept(edit);
                }
            }
        }
    }
}
