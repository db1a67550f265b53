package dev.tidemark.capture;

import dev.tidemark.capture.port.Report;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.InstanceChooser;
import dev.tidemark.model.InstanceLists;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.OwnInstance;
import dev.tidemark.model.Position;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rule 9, only to a successor: keeps, for each table, which of the listed capture instances are ours. */
final class OwnInstances {
    static final class State {
        private List<CaptureInstance> ours = List.of();
        private @Nullable List<CaptureInstance> chosenFrom;
        private @Nullable OwnInstance chosenBy;

        /** It outlives the table's position, which a gap takes away. */
        private @Nullable Offset evidence;

        private @Nullable CaptureInstance described;
        private @Nullable CaptureInstance reported;
    }

    private final Ports ports;
    private final InstanceLists lists;
    private final InstanceChooser chooser;
    private final Reporter reporter;

    OwnInstances(Ports ports, Reporter reporter) {
        this.ports = ports;
        this.lists = ports.rules().instanceLists();
        this.chooser = new InstanceChooser(lists, ports.database()::columns);
        this.reporter = reporter;
    }

    /** Those of the listed ones that were ours at the last {@link #choose}. */
    static List<CaptureInstance> among(TableStream stream, List<CaptureInstance> listed) {
        List<CaptureInstance> ours = stream.owning.ours;
        return listed.equals(ours)
                ? ours
                : listed.stream()
                        .filter(instance -> ours.stream().anyMatch(instance::isSameAs))
                        .toList();
    }

    /**
     * Returns false while the answer has to wait for the capture job.
     *
     * @param listing the same object until instances are listed again
     * @param listed the listing, under the stream's name
     * @throws UndeliverableException if the choice is ambiguous
     */
    @SuppressWarnings("ReferenceEquality") // This runs for each table on each round.
    boolean choose(TableStream stream, List<CaptureInstance> listing, List<CaptureInstance> listed, Lsn bound) {
        State state = stream.owning;
        if (stream.hasOffset() && (state.evidence == null || stream.offset().instance() != null)) {
            state.evidence = stream.offset();
        }
        if (listing == state.chosenFrom && (state.evidence == null || state.evidence.instance() == state.chosenBy)) {
            return true;
        }
        if (state.evidence == null) {
            state.evidence =
                    earlierOffset(stream, listed.get(0).sourceObjectId()).orElse(null);
        }
        // A pair stays ours, so that the older one is still called safe to drop once the offset names the newer.
        List<CaptureInstance> ours = among(stream, listed);
        if (ours.size() < 2) {
            InstanceChooser.Choice choice = chooser.choose(listed, withNote(stream, state.evidence));
            Lsn newest = listed.get(listed.size() - 1).startLsn();
            // The DDL history is whole only as far as the capture job has got.
            boolean certain = !newest.equals(Lsn.ZERO) && !newest.isAbove(bound);
            if (choice.ambiguity().isPresent() && !certain) {
                reporter.repeat(
                        Report.Kind.AWAITING_CAPTURE,
                        stream,
                        () -> "Waiting for the capture job to reach the newest capture instance of " + stream.table()
                                + ", to tell which one to read.");
                return false;
            }
            if (choice.ambiguity().isPresent()) {
                throw new UndeliverableException(choice.ambiguity().get());
            }
            ours = choice.ours();
            if (certain) {
                reportNewer(stream, listed.get(listed.size() - 1), ours);
            }
        }
        state.ours = ours;
        state.chosenFrom = listing;
        state.chosenBy = state.evidence == null ? null : state.evidence.instance();
        state.described = null;
        return true;
    }

    /** The offset, saying that this instance is ours. It is the same object if it says so already. */
    Offset naming(TableStream stream, Offset offset, CaptureInstance instance) {
        State state = stream.owning;
        if (instance.equals(state.described)
                && offset.instance() != null
                && offset.instance().name().equals(instance.name())) {
            return offset;
        }
        OwnInstance own = chooser.describe(instance, offset.instance());
        Offset named = own.equals(offset.instance()) ? offset : offset.readFrom(own);
        state.described = instance;
        state.evidence = named;
        state.chosenBy = named.instance();
        return named;
    }

    /** A renamed table keeps its instance, and a command reads the one that the connector does. */
    private Optional<Offset> earlierOffset(TableStream stream, int objectId) {
        List<Table> otherNames = stream.entry.otherNames();
        return ports.offsets()
                .ofConnector(stream.table())
                .or(() -> Stream.of(otherNames)
                        .filter(names -> !names.isEmpty())
                        .flatMap(names -> ports.offsets().read(names).values().stream())
                        .filter(Offset.class::isInstance)
                        .map(Offset.class::cast)
                        .filter(offset -> offset.isOf(objectId))
                        .max(Comparator.comparing(Offset::position)));
    }

    /** An offset that an operator has set or reset names no instance, but the table's note still does. */
    private static @Nullable Offset withNote(TableStream stream, @Nullable Offset evidence) {
        if (evidence != null && (evidence.instance() != null || evidence.position() instanceof Position.Inside)) {
            return evidence;
        }
        return stream.entry
                .notedInstance()
                .map(Offset.at(new Position.Before(Lsn.ZERO))::readFrom)
                .orElse(evidence);
    }

    private void reportNewer(TableStream stream, CaptureInstance newest, List<CaptureInstance> ours) {
        CaptureInstance reported = stream.owning.reported;
        if (!ours.contains(newest) && !lists.excludes(newest) && (reported == null || !reported.isSameAs(newest))) {
            stream.owning.reported = newest;
            reporter.say(Report.Kind.FOREIGN_INSTANCE, stream, chooser.whyNotRead(newest, ours.get(0)));
        }
    }
}
