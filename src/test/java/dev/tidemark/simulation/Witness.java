package dev.tidemark.simulation;

import dev.tidemark.capture.GapException;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.capture.port.CaptureListener;
import dev.tidemark.capture.port.Report;
import dev.tidemark.capture.port.TableState;
import dev.tidemark.model.Change;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.simulation.Violation.Check;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Holds what one task says and sends against the state of its server at that moment. */
final class Witness implements CaptureListener {
    /** What is known of the task's work on one table. */
    private static final class Notes {
        boolean onRoster;
        Offset offset;
        Instant requestedTime;
        int startChosenBy;
        boolean awaitsSkip;
        boolean snapshotsAfterGap;
        long oldestAtGap;
        Offset afterGap;
        StoredOffset lastRead;
        final Set<StoredOffset> everRead = Collections.newSetFromMap(new IdentityHashMap<>());
        Lsn wayOut;
        int run;
    }

    private final World world;
    private final Task task;
    private final ReadMode mode;
    private final List<Notes> notes = new ArrayList<>();
    private boolean metBadValue;
    private boolean metAmbiguity;
    private boolean metFilter;

    Witness(World world, Task task, ReadMode mode) {
        this.world = world;
        this.task = task;
        this.mode = mode;
        while (notes.size() < world.scenario.tables) {
            notes.add(new Notes());
        }
    }

    /** A table begins with the last offset that was read before it joined the roster. */
    void read(int table, StoredOffset offset) {
        Notes known = notes.get(table);
        known.lastRead = offset;
        if (known.onRoster) {
            return;
        }
        known.everRead.add(offset);
        known.startChosenBy = offset instanceof Offset ? world.startChosenBy(table) : task.id;
        known.run = world.scenario.exactlyOnce
                ? world.ledger(table).run()
                : world.ledger(table).newRun();
        if (offset instanceof StoredOffset.AtTime at) {
            known.requestedTime = at.time();
        } else if (offset == null && world.scenario.startFrom instanceof StartFrom.AtTime at) {
            known.requestedTime = at.time();
        }
    }

    int run(int table) {
        return notes.get(table).run;
    }

    int startChosenBy(int table) {
        return notes.get(table).startChosenBy;
    }

    boolean skipsGap(int table, Offset offset) {
        return offset.equals(notes.get(table).afterGap);
    }

    /** The LSN that the operator was told to move the table to, or null. */
    Lsn wayOut(int table) {
        return notes.get(table).wayOut;
    }

    Stream<Offset> positions() {
        return notes.stream().map(known -> known.offset).filter(Objects::nonNull);
    }

    @Override
    public void stateChanged(Table table, TableState state) {
        Notes known = notes.get(Schemas.indexOf(table));
        known.onRoster = true;
        // A table that goes before it has skipped its gap starts afresh when it is back.
        known.awaitsSkip &= state != TableState.MISSING;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A new start may equal the stored one.
    public void moved(Table table, Offset offset) {
        int index = Schemas.indexOf(table);
        Notes known = notes.get(index);
        if (known.offset == null && !known.everRead.contains(offset)) {
            // Another task's start was stored only after the read that counts.
            known.startChosenBy = task.id;
        }
        if (known.awaitsSkip && offset == known.lastRead) {
            // It was captured anew before it had skipped, so it is back at its stored offset, and meets its gap again.
            known.awaitsSkip = false;
        } else if (known.awaitsSkip) {
            known.awaitsSkip = false;
            known.afterGap = offset;
            if (known.snapshotsAfterGap) {
                checkNothingLeftIsSkipped(index, offset.position());
            }
        } else if (known.offset == null
                && world.stored(index) == null
                && world.scenario.startFrom instanceof StartFrom.Earliest) {
            checkNothingLeftIsSkipped(index, offset.position());
        }
        known.offset = offset;
    }

    @Override
    public void reported(Report report) {
        world.trace.add(() -> task + " reports " + report.kind() + ": " + report.message());
        world.reports.add(report);
        int table = report.table() == null ? -1 : Schemas.indexOf(report.table());
        switch (report.kind()) {
            case SNAPSHOT_AFTER_GAP -> {
                checkGap(table);
                notes.get(table).awaitsSkip = true;
                notes.get(table).snapshotsAfterGap = true;
                stepBack(table, 0, Long.MAX_VALUE);
            }
            case STARTS_LATER_THAN_ASKED -> {
                checkGap(table);
                notes.get(table).awaitsSkip = true;
            }
            case SAFE_TO_DROP -> require(!report.message().contains("T" + table + Instance.FOREIGN), report.message());
            case TRANSACTION_REPEATED -> checkRepeat(table);
            case TABLE_PARKED ->
                require(
                        wayOut(table) != null
                                || isBadValue(report.message())
                                || isAmbiguity(report.message())
                                || isFilter(report.message()),
                        report.message());
            case NEW_FORK -> require(world.server.restores() > 0, report.message());
            case NO_COMMAND_ID -> require(world.scenario.commandIdsFrom > 0, report.message());
            default -> {}
        }
    }

    String toldWaysOut(Table table, Offset skip) {
        Lsn oldest = skip.position().lsn();
        int index = Schemas.indexOf(table);
        checkGap(index);
        checkNothingLeftIsSkipped(index, new Position.Before(oldest));
        notes.get(index).wayOut = oldest;
        return "";
    }

    /** Every fault of a schedule passes in time, so only a gap, a bad value, a filter or an ambiguous instance may fail a task. */
    void failed(UndeliverableException failure) {
        world.trace.add(() -> task + " fails: " + failure.getMessage().strip());
        world.failures.add(failure);
        require(
                failure instanceof GapException
                        || isBadValue(failure.getMessage())
                        || isAmbiguity(failure.getMessage())
                        || isFilter(failure.getMessage()),
                failure.getMessage());
    }

    /** A change must continue the history that its position is in, and come from the newest instance that has it. */
    void checkSource(int table, Change change, Offset current) {
        // In commit order, rows that were read and checked before a restore may be released just after it.
        if (world.isUndone(current) && !task.connection.isCut()) {
            throw new Violation(
                    Check.WRONG_SOURCE,
                    "T" + table + " is read on from " + current.position() + ", which a restore undid");
        }
        long commit = Lsns.number(change.key().startLsn());
        Database database = task.connection.view();
        Instance used = database.named(change.layout().captureInstance());
        if (change.layout().captureInstance().endsWith(Instance.FOREIGN)) {
            throw new Violation(Check.WRONG_SOURCE, change.key() + " comes from another team's instance");
        }
        if (used == null) {
            // A change that its mark has vouched for may wait for other tables while its instance is dropped.
            return;
        }
        boolean finishesTransaction = current.position() instanceof Position.Inside inside
                && inside.lsn().equals(change.key().startLsn());
        for (Instance other : database.instancesOf(table)) {
            boolean newer = other.sourceObjectId() == used.sourceObjectId() && other.objectId() > used.objectId();
            if (newer && other.mark() <= commit && !finishesTransaction) {
                throw new Violation(
                        Check.WRONG_SOURCE,
                        change.key() + " comes from " + used.name() + ", though the newer " + other.name() + " has it");
            }
        }
    }

    boolean metBadValue() {
        return metBadValue;
    }

    boolean metFilter() {
        return metFilter;
    }

    private boolean isFilter(String message) {
        boolean found = message.contains(SourceRows.LACKS_ROWS);
        metFilter |= found;
        return found;
    }

    boolean metAmbiguity() {
        return metAmbiguity;
    }

    /** Only a table whose offset names no instance of it may be in doubt, and only beside another team's. */
    private boolean isAmbiguity(String message) {
        for (int table = 0; table < notes.size(); table++) {
            Offset offset = notes.get(table).offset;
            if (message.contains("T" + table + Instance.FOREIGN + " capture different columns")
                    && (offset == null || offset.instance() == null || world.wasReplaced(table))) {
                metAmbiguity = true;
                return true;
            }
        }
        return false;
    }

    private boolean isBadValue(String message) {
        boolean found = message.contains(Connection.UNREADABLE.reason());
        metBadValue |= found;
        return found;
    }

    private void checkNothingLeftIsSkipped(int table, Position position) {
        Database database = task.connection.view();
        if (Lsns.firstOpen(position) > database.oldestLeft(table) && !world.wasReplaced(table)) {
            throw new Violation(
                    Check.LOSS, "T" + table + " goes to " + position + ", past changes that are still there");
        }
    }

    private void checkGap(int table) {
        Notes known = notes.get(table);
        Database database = task.connection.view();
        long oldest = database.oldestLeft(table);
        if (known.awaitsSkip
                && known.snapshotsAfterGap
                && oldest > known.oldestAtGap) { // The gap has grown before the new start was chosen.
            return;
        }
        known.oldestAtGap = task.connection.lastListed().oldestLeft(table);
        Offset offset = known.offset;
        if (offset == null && world.cleanedLateInstance(table)) {
            return;
        }
        if (offset == null) {
            Commit first = database.commitAt(oldest);
            require(
                    known.requestedTime != null
                            && (first == null || !first.time().instant().isBefore(known.requestedTime)),
                    "a gap in T" + table + ", though the server holds all since " + known.requestedTime);
            return;
        }
        long lsn = Lsns.number(offset.position().lsn());
        boolean setBack = world.server.restores() > 0 && lsn > task.connection.lastBound();
        if (lsn >= oldest && !setBack && !world.isUndone(offset) && database.isSourceOf(table, offset)) {
            throw new Violation(
                    Check.FALSE_ALARM, "a gap in T" + table + ", though the server holds " + offset.position());
        }
    }

    private void checkRepeat(int table) {
        Position.Inside inside = (Position.Inside) notes.get(table).offset.position();
        Instance instance = task.connection.view().named(inside.captureInstance());
        long commit = Lsns.number(inside.lsn());
        require(
                inside.mode() != mode || instance == null || world.wasReplaced(table) || instance.mark() > commit,
                "T" + table + " repeats a transaction that it could have finished");
        stepBack(table, commit, commit);
    }

    private void stepBack(int table, long from, long to) {
        if (!task.isFenced()) {
            notes.get(table).run = world.ledger(table).allowRepeats(from, to);
        }
    }

    private static void require(boolean justified, String alarm) {
        if (!justified) {
            throw new Violation(Check.FALSE_ALARM, alarm);
        }
    }
}
