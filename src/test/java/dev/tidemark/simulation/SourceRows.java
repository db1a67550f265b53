package dev.tidemark.simulation;

import dev.tidemark.capture.port.Chunk;
import dev.tidemark.capture.port.RowSource;
import dev.tidemark.model.IncompleteSnapshotException;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** A copy of a source table. A chunk by key sees the present; a single pass sees the moment when it began. */
final class SourceRows implements RowSource {
    static final String LACKS_ROWS = "The snapshot would lack rows.";

    private final Supplier<Source> query;
    private final Layout layout;
    private final boolean onePass;
    private final int hiddenKey;
    private final boolean descending;
    private Source seen;
    private int lastKey;

    SourceRows(Supplier<Source> query, Layout layout, boolean onePass, List<Snapshot.KeyPart> afterKey, int hiddenKey) {
        this(query, layout, onePass, afterKey, hiddenKey, false);
    }

    SourceRows(
            Supplier<Source> query,
            Layout layout,
            boolean onePass,
            List<Snapshot.KeyPart> afterKey,
            int hiddenKey,
            boolean descending) {
        this.descending = descending;
        this.hiddenKey = hiddenKey;
        this.query = query;
        this.layout = layout;
        this.onePass = onePass;
        this.lastKey = afterKey.isEmpty()
                ? (descending ? Source.KEYS + 1 : 0)
                : Integer.parseInt(afterKey.get(0).value());
    }

    @Override
    public boolean holdsStream() {
        return onePass;
    }

    @Override
    public OptionalLong estimatedRows() {
        return OptionalLong.empty();
    }

    @Override
    public Chunk next(int maxRows, long maxBytes) {
        Source present = query.get();
        boolean begins = onePass && seen == null;
        seen = onePass && !begins ? seen : present;
        if (begins) {
            return new Chunk(List.of(), false);
        }
        List<Chunk.Row> rows = new ArrayList<>();
        int step = descending ? -1 : 1;
        for (int key = lastKey + step; key >= 1 && key <= Source.KEYS; key += step) {
            if (seen.values()[key] != 0 && key != hiddenKey) {
                if (rows.size() == maxRows || rows.size() * Connection.ROW_BYTES >= maxBytes) {
                    return new Chunk(rows, false);
                }
                List<Snapshot.KeyPart> resumeAt =
                        onePass ? List.of() : List.of(new Snapshot.KeyPart("id", Integer.toString(key)));
                rows.add(new Chunk.Row(
                        layout,
                        new Object[] {key, seen.values()[key], 0},
                        resumeAt,
                        Instant.EPOCH,
                        Connection.ROW_BYTES));
                lastKey = key;
            }
        }
        if (hiddenKey != 0) {
            throw new IncompleteSnapshotException(LACKS_ROWS);
        }
        return new Chunk(rows, true);
    }

    @Override
    public void close() {}
}
