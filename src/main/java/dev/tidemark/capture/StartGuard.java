package dev.tidemark.capture;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.Report;
import dev.tidemark.capture.port.TableState;
import dev.tidemark.model.Destination;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.OwnInstance;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.TableNote;
import dev.tidemark.model.UndeliverableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Rule 7, store the start before using it: a table with no offset sends its start in a heartbeat, and sends data only
 * once that is read back, along with the table's note. Otherwise a crash would pick a later start and leave a hole.
 *
 * <p>A table that goes back to read changes again waits in the same way. Otherwise a crash would return to the later
 * offset, and the old values that were sent in between would stay the last word on their keys.
 */
final class StartGuard {
    private static final Duration READ_BACK_EVERY = Duration.ofMillis(200);
    private static final Duration SETTLE_EVERY = Duration.ofSeconds(2);
    private static final Duration SEND_AGAIN_AFTER = Duration.ofSeconds(10);
    private static final Duration GIVE_UP_AFTER = Duration.ofMinutes(10);

    static final class State {
        StoredOffset.@Nullable AtTime requested;
        /** Where the gap that was last reported ends. */
        @Nullable
        Lsn gapEnd;

        boolean awaitsFirstStart;
        private @Nullable Unstored unstored;
        private boolean awaitsNote;
        /** What the topic held before a gap, which a new start does not undo. */
        private @Nullable Destination beforeGap;
    }

    /** {@code replaces} says that an offset is stored already, which must not be taken for this start. */
    private record Unstored(Instant since, boolean replaces) {}

    private final Ports ports;
    private final Notes notes;
    private final StartChooser chooser;
    private final Destinations destinations;
    private final Reporter reporter;
    private Instant nextReadBackAt = Instant.MIN;
    private Instant nextSettleAt = Instant.MIN;

    StartGuard(Ports ports, Notes notes, StartChooser chooser, Destinations destinations, Reporter reporter) {
        this.ports = ports;
        this.notes = notes;
        this.chooser = chooser;
        this.destinations = destinations;
        this.reporter = reporter;
    }

    void load(TableStream stream, Optional<StoredOffset> stored) {
        if (stored.orElse(null) instanceof Offset offset) {
            stream.moveTo(offset);
            // A crash may have stored a start without its note. Other offsets need not wait for one.
            stream.start.awaitsNote = offset.destination() != null;
            announce(stream, "resumes");
        } else if (stored.orElse(null) instanceof StoredOffset.AtTime atTime) {
            stream.start.requested = atTime;
        }
    }

    /** Gives the table an offset if it can have one yet. */
    void begin(TableStream stream, Bound bound, HistoryCheck history) {
        stream.start.awaitsFirstStart = false;
        Start start = chooser.choose(stream, bound).orElse(null);
        if (start == null) {
            return;
        }
        Lsn lsn = start.position().lsn();
        if (start.basis() == Start.Basis.GIVEN) {
            // Only the first start's note says, after a crash, that this point was meant for this table.
            stream.start.awaitsFirstStart = !notes.isFirstStartStored();
            if (stream.start.awaitsFirstStart) {
                return;
            }
            stream.moveTo(Offset.at(start.position()).withSnapshot(start.snapshot()));
            stream.start.awaitsNote = true;
            announce(stream, "starts");
            return;
        }
        if (lsn.isAbove(bound.lsn())) {
            chooser.awaitCapture(stream, lsn);
        }
        if (!lsn.isAbove(bound.lsn()) || chooser.isEnabling(stream, start.position())) {
            Destination beforeGap = stream.start.beforeGap;
            Offset offset = history.stamp(stream, start.position(), start.snapshot())
                    .sentTo(beforeGap != null ? beforeGap.withColumns(null) : destinations.ifReadable(stream, lsn));
            stream.start.awaitsNote = true;
            send(stream, offset, stream.start.gapEnd != null);
        }
    }

    /** After a gap: the table starts again with the oldest change that is left, and with a new snapshot. */
    void restart(TableStream stream, Lsn oldest) {
        stream.start.gapEnd = oldest;
        if (stream.hasOffset()) {
            stream.start.beforeGap = stream.offset().destination();
        }
        stream.forgetOffset();
    }

    void goBack(TableStream stream, Offset earlier) {
        send(stream, earlier, true);
    }

    /** Whether the table waits for Connect to store something. */
    boolean isAwaited(TableStream stream) {
        State start = stream.start;
        if (start.awaitsNote) {
            start.awaitsNote = stream.entry
                    .objectId()
                    .filter(id -> notes.stored(id).isEmpty())
                    .isPresent();
        }
        return start.unstored != null || start.awaitsNote || start.awaitsFirstStart;
    }

    void readBack(Collection<TableStream> streams) {
        settle(streams);
        if (ports.now().isBefore(nextReadBackAt)) {
            return;
        }
        List<TableStream> unstored =
                streams.stream().filter(stream -> stream.start.unstored != null).toList();
        if (!unstored.isEmpty()) {
            nextReadBackAt = ports.now().plus(READ_BACK_EVERY);
            forEachStored(unstored, this::confirm);
        }
        explainWait(streams.stream().filter(this::isAwaited).toList());
    }

    /** Notes that a table has had an offset, but only once that is stored: until then, all of it is still owed. */
    private void settle(Collection<TableStream> streams) {
        if (ports.now().isBefore(nextSettleAt)) {
            return;
        }
        nextSettleAt = ports.now().plus(SETTLE_EVERY);
        forEachStored(
                streams.stream()
                        .filter(stream -> unsettledNote(stream).isPresent())
                        .toList(),
                (stream, offset) -> unsettledNote(stream)
                        .filter(note -> note.isSettledBy(offset))
                        .ifPresent(note -> notes.send(
                                note.asSettled().readFrom(stream.offset().instance()))));
    }

    private static boolean isOfOurInstance(TableNote note, TableStream stream) {
        OwnInstance ours = stream.offset().instance();
        return ours == null || ours.equals(note.instance());
    }

    private Optional<TableNote> unsettledNote(TableStream stream) {
        return stream.entry
                .objectId()
                .flatMap(notes::of)
                .filter(note -> stream.hasOffset()
                        && note.name().equals(stream.table())
                        && !(note.settled() && isOfOurInstance(note, stream)));
    }

    private void send(TableStream stream, Offset start, boolean replaces) {
        stream.moveTo(start);
        stream.heartbeat();
        stream.enter(TableState.STARTING);
        stream.start.unstored = new Unstored(ports.now(), replaces);
    }

    /** A task that this one replaced may have stored a start of its own. If that is earlier, it is the one to keep. */
    private void confirm(TableStream stream, Offset stored) {
        if (!stored.equals(stream.offset())) {
            if (Objects.requireNonNull(stream.start.unstored).replaces()
                    || stored.position().lsn().isAbove(stream.position().lsn())) {
                stream.heartbeatIfNoneSince(ports.now().minus(SEND_AGAIN_AFTER));
                return;
            }
            stream.moveTo(stored);
            stream.heartbeat();
        }
        stream.start.unstored = null;
        announce(stream, "starts");
    }

    private void explainWait(List<TableStream> waiting) {
        if (waiting.isEmpty()) {
            return;
        }
        String tables =
                waiting.get(0).table() + (waiting.size() > 1 ? " and " + (waiting.size() - 1) + " more tables" : "");
        Instant longAgo = ports.now().minus(GIVE_UP_AFTER);
        if (waiting.stream()
                .map(stream -> stream.start.unstored)
                .anyMatch(start -> start != null && start.since().isBefore(longAgo))) {
            throw new UndeliverableException("Connect has not stored the start of " + tables + " within "
                    + GIVE_UP_AFTER.toMinutes() + " minutes, so no change has been sent. The start travels in a"
                    + " heartbeat. Check that the heartbeat topic exists or may be created, and that the worker's"
                    + " offset.flush.interval.ms is shorter than that.");
        }
        reporter.repeat(
                Report.Kind.AWAITING_START,
                null,
                () -> "Waiting for Connect to store the start of " + tables + " in database " + notes.database()
                        + " before sending data, so that a crash cannot leave a hole. This takes up to the worker's"
                        + " offset.flush.interval.ms, 60 s by default.");
    }

    private void announce(TableStream stream, String verb) {
        reporter.say(Report.Kind.STARTED, stream, stream.table() + " " + verb + " at " + stream.position() + ".");
    }

    private void forEachStored(List<TableStream> streams, BiConsumer<TableStream, Offset> action) {
        if (streams.isEmpty()) {
            return;
        }
        Map<Table, StoredOffset> stored =
                ports.offsets().read(streams.stream().map(TableStream::table).toList());
        for (TableStream stream : streams) {
            if (stored.get(stream.table()) instanceof Offset offset) {
                action.accept(stream, offset);
            }
        }
    }
}
