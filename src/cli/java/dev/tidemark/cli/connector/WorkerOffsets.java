package dev.tidemark.cli.connector;

import dev.tidemark.cli.terminal.CommandException;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.debezium.DebeziumOffsets;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.TransactionMark;
import dev.tidemark.records.Markers;
import dev.tidemark.records.NoteFormat;
import dev.tidemark.records.OffsetFormat;
import dev.tidemark.records.PatternStart;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A connector's offsets, as Connect's REST API gives and takes them. */
public final class WorkerOffsets {
    private WorkerOffsets() {}

    /** All but Debezium's. */
    public static Stored read(ConnectApi worker) {
        Map<Table, StoredOffset> offsets = new TreeMap<>();
        List<Note> notes = new ArrayList<>();
        List<PatternStart> patternStarts = new ArrayList<>();
        Map<String, TransactionMark> marks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (ConnectApi.Offset entry : worker.offsets()) {
            Map<String, Object> offset = entry.offset();
            if (offset == null || DebeziumOffsets.isPartition(entry.partition())) {
                continue;
            }
            try {
                if (NoteFormat.isPartition(entry.partition())) {
                    notes.add(NoteFormat.read(entry.partition(), offset));
                } else if (Markers.isPartition(entry.partition())) {
                    marks.put(Markers.database(entry.partition()), Markers.read(offset));
                } else if (PatternStart.isPartition(entry.partition())) {
                    patternStarts.add(PatternStart.read(entry.partition(), offset));
                } else {
                    offsets.put(OffsetFormat.table(entry.partition()), OffsetFormat.read(offset));
                }
            } catch (IllegalArgumentException malformed) {
                throw CommandException.failed(
                        "The stored offset of " + entry.partition() + " is not Tidemark's.", malformed);
            }
        }
        return new Stored(offsets, notes, patternStarts, marks);
    }

    /** The commands see the stored offsets, so they know better than the connector whether a move keeps the order. */
    public static void write(ConnectApi worker, ConnectorConfig config, Map<Table, Offset> offsets) {
        List<ConnectApi.Offset> entries = new ArrayList<>();
        offsets.forEach((table, offset) -> entries.add(new ConnectApi.Offset(
                new LinkedHashMap<>(OffsetFormat.partition(table)),
                OffsetFormat.request(offset, config.keepsCommitOrder()))));
        worker.alter(entries);
    }

    public static StoredOffset withSnapshot(StoredOffset stored, Snapshot snapshot) {
        return stored instanceof Offset offset
                ? offset.withSnapshot(snapshot)
                : new StoredOffset.AtTime(((StoredOffset.AtTime) stored).time(), snapshot);
    }

    /** Short enough for a column, and without the snapshot's key, which is a row value. */
    public static String describe(StoredOffset stored) {
        if (!(stored instanceof Offset offset)) {
            return "from " + ((StoredOffset.AtTime) stored).time();
        }
        Position position = offset.position();
        String boundary = position instanceof Position.Through ? "through " : "before ";
        return (position instanceof Position.Inside ? "inside " : boundary) + position.lsn();
    }
}
