package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.Chunk;
import dev.tidemark.capture.port.Range;
import dev.tidemark.capture.port.RowSource;
import dev.tidemark.model.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Snapshots a table's next few chunks at once: the first on the stream's connection, and each other on an extra one.
 * All are read within one call, so rule 8 holds as for one long chunk, and the offset is still a single key.
 */
final class SplitRows implements RowSource {

    /** A range leaves this share of its bytes unplanned, since rows differ in size. */
    private static final int SPARE_BYTES = 8;

    private final Session shared;
    private final ExtraConnections extras;
    private final Supplier<SourceTable> current;
    private final @Nullable String predicate;
    private final RangeStarts rangeStarts = new RangeStarts();
    private List<Snapshot.KeyPart> after;
    private @Nullable Measure measure;

    /** What the last chunk showed. The first is read alone, so a small table costs no connection. */
    private record Measure(List<SqlLayout.KeyColumn> key, long rowBytes) {}

    SplitRows(
            Session shared,
            ExtraConnections extras,
            Supplier<SourceTable> current,
            List<Snapshot.KeyPart> after,
            @Nullable String predicate) {
        this.shared = shared;
        this.extras = extras;
        this.current = current;
        this.after = after;
        this.predicate = predicate;
    }

    @Override
    public boolean holdsStream() {
        return false;
    }

    @Override
    public OptionalLong estimatedRows() {
        return current.get().estimatedRows(shared);
    }

    @Override
    public int width() {
        return 1 + extras.most();
    }

    @Override
    public Chunk next(int maxRows, long maxBytes) {
        SourceTable source = current.get();
        List<SqlLayout.KeyColumn> key = source.sqlLayout().pagingKey();
        int rowsEach = Math.max(1, maxRows / width());
        Chunk chunk = measure != null && measure.key().equals(key)
                ? readAtOnce(source, Math.min(maxRows, 1 + extras.available()), rowsEach, maxBytes, measure.rowBytes())
                : read(shared, source, after, rowsEach, maxBytes).chunk();
        List<Chunk.Row> rows = chunk.rows();
        if (!rows.isEmpty()) {
            after = rows.get(rows.size() - 1).key();
            measure = new Measure(key, rows.stream().mapToLong(Chunk.Row::bytes).sum() / rows.size());
        }
        return chunk;
    }

    @Override
    public void close() {
        extras.close();
    }

    private Chunk readAtOnce(SourceTable source, int connections, int maxRowsEach, long maxBytes, long rowBytes) {
        int ranges = (int) Math.max(1, Math.min(connections, maxBytes / rowBytes));
        long bytesEach = maxBytes / ranges;
        int rowsEach = (int) Math.max(1, Math.min(maxRowsEach, (bytesEach - bytesEach / SPARE_BYTES) / rowBytes));
        RangeStarts.Turn turn = ranges == 1
                ? new RangeStarts.Turn(rowsEach, List.of())
                : rangeStarts.next(shared, source, after, ranges, rowsEach);
        List<Function<Session, Range>> reads = new ArrayList<>();
        turn.starts().stream()
                .limit(ranges - 1)
                .forEach(start -> reads.add(session -> read(session, source, start, turn.rowsEach(), bytesEach)));
        List<Range> read = extras.beside(() -> read(shared, source, after, turn.rowsEach(), bytesEach), reads);
        return Range.join(Range.endingAtAStart(read, turn.starts()));
    }

    private Range read(Session session, SourceTable source, List<Snapshot.KeyPart> start, int maxRows, long maxBytes) {
        return new Range(start, new KeyedRows(session, () -> source, start, predicate).next(maxRows, maxBytes));
    }
}
