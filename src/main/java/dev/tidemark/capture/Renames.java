package dev.tidemark.capture;

import dev.tidemark.capture.port.Report;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.TableNote;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Rule 14 for a renamed table. The server does not record when a table was renamed, so the task that reads the former
 * name chooses a commit, and sends the changes through it under that name. Once they are stored, it says so in the
 * table's note, and the new name, which may be another task's, starts there.
 */
final class Renames {
    static final class State {
        /** The last commit that goes out under the former name. */
        private @Nullable Lsn through;

        private boolean announcedEnd;
    }

    private final Ports ports;
    private final CaptureSettings settings;
    private final Instances instances;
    private final Notes notes;
    private final Reporter reporter;
    /** The name under which each table was first seen, which stands in for a note that is not stored yet. */
    private final Map<Integer, Table> firstSeenAs = new HashMap<>();

    Renames(Ports ports, CaptureSettings settings, Instances instances, Notes notes, Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.instances = instances;
        this.notes = notes;
        this.reporter = reporter;
    }

    void noticeNames(Map<Integer, Table> listed) {
        firstSeenAs.keySet().retainAll(listed.keySet());
        listed.forEach((objectId, present) -> {
            Table first = firstSeenAs.computeIfAbsent(objectId, unseen -> present);
            // The task of the first name may never have seen the table under it, and then no note would ever come.
            if (notes.of(objectId).isEmpty()
                    && !settings.share().holds(first)
                    && settings.share().holds(present)) {
                notes.send(noteOf(objectId).renamed(present, null));
            }
        });
    }

    TableNote noteOf(int objectId) {
        return notes.of(objectId)
                .orElseGet(() -> TableNote.first(objectId, Objects.requireNonNull(firstSeenAs.get(objectId)), false));
    }

    /** Whether changes of that renamed table are still to go out under its former name. */
    boolean isOwed(Table former, int objectId, Census census, boolean isBeingRead) {
        Table present = Objects.requireNonNull(instances.names().get(objectId));
        Optional<StoredOffset> offset = census.offset(former);
        boolean wanted = settings.streams()
                && (census.isChosen(former) || census.isChosen(present))
                && !census.isExcluded(former)
                && !census.isExcluded(present)
                && !census.inheritsExclusion(former, objectId);
        if (!wanted || offset.isEmpty()) {
            return false;
        }
        if (notes.of(objectId).isEmpty()) {
            firstSeenAs.put(objectId, former);
        }
        TableNote note = noteOf(objectId);
        // Until the note is stored, only the former name's offset says where the new one starts.
        return note.name().equals(former)
                || (isBeingRead
                        && note.handover() != null
                        && note.handover().from().equals(former)
                        && notes.isUnstored(objectId));
    }

    /** Brings the notes that this task keeps up to the list. A stream that hands over writes its own. */
    void updateNotes(Census census, Map<Table, TableStream> streams) {
        Set<Integer> expected = new TreeSet<>();
        instances.names().forEach((objectId, present) -> {
            TableNote known = noteOf(objectId);
            TableStream reader = streams.get(known.name());
            boolean renamed = !known.name().equals(present);
            if (!settings.share().holds(known.name())) {
                if (renamed) {
                    expected.add(objectId);
                }
            } else if (renamed) {
                if (reader == null
                        || !reader.entry.handsOver()
                        || !reader.entry.objectId().equals(Optional.of(objectId))) {
                    notes.send(withoutHandover(known, present, census));
                } else if (notes.of(objectId).isEmpty()) {
                    // A crash has stored the start without its note, which the stream waits for.
                    notes.send(known);
                }
            } else {
                TableNote wanted = known.settled() ? known : settledIfDue(known, census);
                if (!notes.of(objectId).equals(Optional.of(wanted))) {
                    notes.send(wanted);
                }
            }
        });
        notes.expect(expected);
    }

    /** How far the stream may be read. One that hands over fixes that here, at the first bound it could read to. */
    Lsn limit(TableStream stream, Lsn bound) {
        State state = stream.entry.renaming;
        if (!stream.entry.handsOver()) {
            return bound;
        }
        if (state.through == null) {
            state.through = bound;

            reporter.say(
                    Report.Kind.TABLE_RENAMED,
                    stream,
                    stream.table() + " has been renamed to " + presentName(stream) + ". Its changes through " + bound
                            + " go out under the former name. Later ones go to the new name's topic, if the table lists choose it.");
        }
        return Collections.min(List.of(bound, state.through));
    }

    /** Passes the table on to its new name, once Connect has stored the last of what goes out under this one. */
    void handOverIfDelivered(TableStream stream) {
        Lsn through = stream.entry.renaming.through;
        if (!stream.entry.handsOver()
                || through == null
                || !stream.hasOffset()
                || !stream.position().hasPassed(through)) {
            return;
        }
        TableNote note = noteOf(stream.entry.objectId().orElseThrow());
        if (!stream.entry.renaming.announcedEnd) {
            stream.entry.renaming.announcedEnd = true;
            stream.heartbeat();
        } else if (note.name().equals(stream.table())
                && ports.offsets().read(List.of(stream.table())).get(stream.table()) instanceof Offset stored
                && stored.isOf(note.objectId())
                && stored.position().hasPassed(through)) {
            notes.send(note.renamed(presentName(stream), new TableNote.Handover(stream.table(), through)));
        }
    }

    private Table presentName(TableStream stream) {
        return Objects.requireNonNull(
                instances.names().get(stream.entry.objectId().orElseThrow()));
    }

    private static TableNote settledIfDue(TableNote note, Census census) {
        if (census.storedOffset(note.name()).orElse(null) instanceof Offset started && note.isSettledBy(started)) {
            return note.asSettled().readFrom(started.instance());
        }
        return census.isChosen(note.name()) ? note : note.passedOver();
    }

    /** A name that never started passes on what was handed to it. One that was being read is missed from now on. */
    private TableNote withoutHandover(TableNote known, Table present, Census census) {
        TableNote renamed = known.renamed(present, known.settled() ? null : known.handover());
        boolean strands =
                settings.streams() && census.isChosen(known.name()) && census.wasReadAs(known.name(), known.objectId());
        return strands ? renamed.stranding(known.name()) : renamed;
    }
}
