package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.Chunk;
import dev.tidemark.capture.port.RowSource;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that the server neither masks nor filters. Hidden rows are looked for before the first row is sent, and
 * again before the last, unless the snapshot saw just as many rows as the table has. That needs nothing from before a crash.
 */
final class UnfilteredRows implements RowSource {
    private static final Chunk NOT_YET = new Chunk(List.of(), false);

    private static final long SLOWEST_COUNT_ROWS_A_SECOND = 10_000;

    private enum Stage {
        BEFORE,
        READING,
        AFTER,
        CLEARED
    }

    /** @param rowsAfter opens the table's rows above a key */
    record Source(
            CaptureInstance instance,
            Supplier<SourceTable> table,
            Function<List<Snapshot.KeyPart>, RowSource> rowsAfter) {}

    private final Source source;
    private final ServerFiltering filtering;
    private final Session shared;
    /** Opens a connection whose statements may take that much longer than usual. */
    private final Function<Duration, Session> opener;

    private final boolean fromTheTop;
    private RowSource rows;
    private List<Snapshot.KeyPart> lastKey;
    private Stage stage;
    private long seen;
    private @Nullable RowCount count;
    private @Nullable Chunk heldBack;

    UnfilteredRows(
            Source source,
            List<Snapshot.KeyPart> afterKey,
            ServerFiltering filtering,
            Session shared,
            Function<Duration, Session> opener) {
        this.source = source;
        this.filtering = filtering;
        this.shared = shared;
        this.opener = opener;
        this.fromTheTop = afterKey.isEmpty();
        this.rows = source.rowsAfter().apply(afterKey);
        this.lastKey = afterKey;
        this.stage = fromTheTop ? Stage.BEFORE : Stage.READING;
    }

    @Override
    public boolean holdsStream() {
        return rows.holdsStream();
    }

    @Override
    public OptionalLong estimatedRows() {
        return rows.estimatedRows();
    }

    @Override
    public int width() {
        return rows.width();
    }

    @Override
    public Chunk next(int maxRows, long maxBytes) {
        if (!isCounted()) {
            return NOT_YET;
        }
        if (heldBack != null) {
            return heldBack;
        }
        Chunk chunk = rows.next(maxRows, maxBytes);
        seen += chunk.rows().size();
        if (!chunk.rows().isEmpty()) {
            filtering.checkRows(shared, source.instance(), chunk.rows().get(0).layout());
        }
        if (chunk.last() && stage == Stage.READING && mayLackRows()) {
            stage = Stage.AFTER;
            if (!isCounted()) {
                return postpone(chunk);
            }
        }
        if (!chunk.rows().isEmpty()) {
            lastKey = chunk.rows().get(chunk.rows().size() - 1).key();
        }
        return chunk;
    }

    @Override
    public void close() {
        rows.close();
        if (count != null) {
            count.close();
        }
    }

    private boolean mayLackRows() {
        RowSecurity security = security();
        return !security.isRuledOut() && !(fromTheTop && seen == security.rowsHeld(shared));
    }

    /** Rule 8: changes are released meanwhile, so a chunk that was read by key must be read again. */
    private Chunk postpone(Chunk last) {
        if (source.table().get().sqlLayout().pagingKey().isEmpty()) {
            heldBack = last;
        } else {
            rows.close();
            rows = source.rowsAfter().apply(lastKey);
        }
        return NOT_YET;
    }

    /** Whether the count that this stage waits for is over, if there is one. */
    private boolean isCounted() {
        if (stage == Stage.READING || stage == Stage.CLEARED) {
            return true;
        }
        if (count == null) {
            RowSecurity security = security();
            Duration more = stage == Stage.AFTER ? timeForLastCount(security.rowsHeld(shared)) : Duration.ZERO;
            count = new RowCount(security, shared, () -> opener.apply(more));
        }
        Optional<RowVisibility> answer = count.poll();
        if (answer.isEmpty()) {
            return false;
        }
        if (answer.get() instanceof RowVisibility.Fewer) {
            // The two counts may have been of two tables.
            source.table().get().checkIdentity(shared);
        }
        filtering.judge(source.instance().table(), answer.get());
        count = null;
        stage = stage == Stage.BEFORE ? Stage.READING : Stage.CLEARED;
        return true;
    }

    /** A count that times out finds nothing. The last may take long, unless the snapshot itself saw about every row. */
    private Duration timeForLastCount(long held) {
        boolean sawAboutAll = fromTheTop && seen >= (1 - RowSecurity.MOVING_SHARE) * held;
        return sawAboutAll ? Duration.ZERO : Duration.ofSeconds(held / SLOWEST_COUNT_ROWS_A_SECOND);
    }

    private RowSecurity security() {
        return new RowSecurity(
                shared, source.instance().table(), source.instance().sourceObjectId());
    }
}
