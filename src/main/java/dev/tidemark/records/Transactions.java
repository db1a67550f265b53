package dev.tidemark.records;

import dev.tidemark.model.Change;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.Table;
import dev.tidemark.model.TransactionMark;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the records of one database's transactions, and puts BEGIN and END around them. A marker is sent if it is still
 * owed, and again with any record that is sent again. A commit that yields no record yields no marker.
 */
public final class Transactions {
    private final RecordFactory factory;
    private final Markers markers;
    private final Map<Table, Long> counts = new LinkedHashMap<>();
    private @Nullable TransactionMark last;
    /** The highest commit for which no marker is owed. */
    private Lsn ended = Lsn.ZERO;
    /** The first change of the open transaction that counted. */
    private @Nullable Change first;

    private long total;

    public Transactions(RecordFactory factory, Markers markers) {
        this.factory = factory;
        this.markers = markers;
    }

    /** Returns the commit after which the markers go on. No table has sent a change above {@code furthest}. */
    public Lsn forgetCounts(Optional<TransactionMark> stored, Lsn furthest) {
        if (last == null && stored.isPresent()) {
            last = stored.get();
            ended = last.highestEnded();
        }
        // After a rewind or a restore, what was ended above that is owed again.
        ended = ended.isAbove(furthest) ? furthest : ended;
        clear();
        return last == null ? Lsn.ZERO : last.lastEnded();
    }

    public Optional<TransactionMark> last() {
        return Optional.ofNullable(last);
    }

    /** As {@link RecordFactory#change}. */
    public void change(Change change, Offset current, Offset reached, List<SourceRecord> out) {
        int start = out.size();
        factory.change(change, current, reached, out);
        if (number(change, out.subList(start, out.size())) && !isBegun(change)) {
            out.add(start, begin(change));
        }
    }

    /** Only its records show how often a change counts, so they are made and thrown away. */
    public void recount(Change change, List<SourceRecord> out) {
        List<SourceRecord> records = new ArrayList<>();
        Offset unused = Offset.at(new Position.Before(change.key().startLsn()));
        factory.change(change, unused, unused, records);
        if (number(change, records) && change.key().startLsn().isAbove(ended) && !isBegun(change)) {
            out.add(begin(change));
        }
    }

    public void end(List<SourceRecord> out) {
        if (first != null && isBegun(first)) {
            last = new TransactionMark(first.key().startLsn(), true, ended);
            ended = last.highestEnded();
            out.add(markers.end(first, last, total, counts));
        }
        clear();
    }

    /** Returns whether any of the records counts. A tombstone does not. */
    private boolean number(Change change, List<SourceRecord> records) {
        long before = total;
        for (SourceRecord record : records) {
            if (record.value() instanceof Struct envelope) {
                first = first == null ? change : first;
                long ofTable = counts.merge(change.layout().table(), 1L, Long::sum);
                envelope.put(
                        "transaction",
                        Structs.of(
                                RecordFormat.TRANSACTION,
                                change.key().startLsn().toString(),
                                ++total,
                                ofTable));
            }
        }
        return total > before;
    }

    private boolean isBegun(Change change) {
        return last != null
                && !last.ended()
                && last.commit().equals(change.key().startLsn());
    }

    private SourceRecord begin(Change change) {
        last = new TransactionMark(change.key().startLsn(), false, ended);
        return markers.begin(change, last);
    }

    private void clear() {
        counts.clear();
        first = null;
        total = 0;
    }
}
