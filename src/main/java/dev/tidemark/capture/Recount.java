package dev.tidemark.capture;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.TransactionMark;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Rule 16, count all of it: a crash may store any subset of the offsets, so a transaction can be finished in some tables,
 * unfinished in others, and have or lack its END. Each lane goes back to where the first such transaction begins.
 */
final class Recount {
    private final Ports ports;
    private final Instances instances;

    Recount(Ports ports, Instances instances) {
        this.ports = ports;
        this.instances = instances;
    }

    /** Changes that a table passed before its start, or while nothing was counted, belong in no count. */
    static void noteInOffset(TableStream stream, boolean counts) {
        Lsn known = stream.offset().countedAfter();
        if (!counts) {
            if (known != null) {
                stream.moveTo(stream.offset().countingAfter(null));
            }
        } else if (known == null || known.isAbove(stream.position().lastPassed())) {
            stream.moveTo(stream.offset().countingAfter(stream.position().lastPassed()));
        }
    }

    void begin(List<Lane> lanes) {
        Lsn furthest = lanes.stream()
                .map(lane -> lane.stream.position())
                .map(at -> at instanceof Position.Before ? at.lastPassed() : at.lsn())
                .max(Comparator.naturalOrder())
                .orElse(Lsn.ZERO);
        Lsn finished = ports.outbox()
                .forgetCounts(ports.offsets().transactionMark(ports.database().name()), furthest);
        for (Lane lane : lanes) {
            finished = Collections.min(List.of(finished, lane.floor().lastPassed()));
        }
        for (Lane lane : lanes) {
            Lsn countedAfter = lane.stream.offset().countedAfter();
            if (countedAfter != null) {
                Position from = new Position.Through(Collections.max(List.of(finished, countedAfter)));
                if (from.compareTo(lane.taken()) < 0) {
                    lane.restartAt(from);
                }
            }
        }
    }

    /** The table's own route leads on from its position. A lane that is behind that may need the older instance first. */
    Route routeOf(Lane lane, Route own, Bound bound) {
        TableStream stream = lane.stream;
        if (lane.taken().compareTo(stream.position()) >= 0) {
            return own;
        }
        CaptureInstance earliest = instances.earliest(stream);
        if (earliest.startLsn().isAbove(lane.taken().lsn())) {
            // Mostly this is an idle database's last transaction, which cleanup has long removed.
            lane.restartAt(Collections.min(List.of(new Position.Before(earliest.startLsn()), stream.position())));
        }
        Lsn start = own.instance().startLsn();
        if (start.isAbove(lane.taken().lsn()) && !start.isAbove(bound.lsn())) {
            return new Route(stream, earliest, start.previous(), new Position.Before(start));
        }
        if (!own.end().lsn().isAbove(bound.lsn())) {
            return own;
        }
        // The table is ahead of this server, as on a lagging replica.
        return new Route(
                stream,
                own.instance(),
                bound.lsn(),
                Collections.max(List.of(new Position.Through(bound.lsn()), lane.taken())));
    }

    /** Whether every table has passed the commits below this one, and that is stored along with their markers. */
    boolean isStoredBelow(List<Lane> lanes, Lsn commit) {
        Lsn last = commit.previous();
        Map<Table, StoredOffset> stored = ports.offsets()
                .read(lanes.stream().map(lane -> lane.stream.table()).toList());
        Optional<TransactionMark> mark =
                ports.offsets().transactionMark(ports.database().name());
        return lanes.stream()
                        .allMatch(lane -> lane.taken().hasPassed(last)
                                && stored.get(lane.stream.table()) instanceof Offset offset
                                && offset.position().hasPassed(last))
                && (mark.equals(ports.outbox().lastMark())
                        || mark.filter(found -> !found.lastEnded().isBelow(last))
                                .isPresent());
    }
}
