package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.Chunk;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.RowSource;
import dev.tidemark.model.Column;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.sqlserver.types.KeyColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Snapshots a table in chunks, in the order of a unique key. Rule 8: only the server compares keys, since its order for
 * text and uniqueidentifiers is not Java's. As with changes, there is one seek for each prefix of the key.
 */
final class KeyedRows implements RowSource {
    private static final Logger LOG = LoggerFactory.getLogger(KeyedRows.class);

    private final Session session;
    private final Supplier<SourceTable> current;
    private final @Nullable String predicate;
    private List<Snapshot.KeyPart> after;
    private int fittingRows = Integer.MAX_VALUE;

    /** {@code current} follows the catalog, so that a snapshot outlives a dropped column. A row that fails the predicate comes with its key and no values, so a chunk is as short as any other. */
    KeyedRows(
            Session session, Supplier<SourceTable> current, List<Snapshot.KeyPart> after, @Nullable String predicate) {
        this.predicate = predicate;
        this.session = session;
        this.current = current;
        this.after = after;
    }

    static boolean hasPassed(Chunk.Row row) {
        return row.values().length > 0;
    }

    @Override
    public boolean holdsStream() {
        return false;
    }

    @Override
    public OptionalLong estimatedRows() {
        return current.get().estimatedRows(session);
    }

    @Override
    public Chunk next(int maxRows, long maxBytes) {
        SourceTable source = current.get();
        List<SqlLayout.KeyColumn> key = source.sqlLayout().pagingKey();
        restartIfKeyChanged(source.table(), key);
        Gathered chunk = new Gathered(source, Math.min(maxRows, fittingRows), maxBytes);
        if (after.isEmpty()) {
            read(new KeyRange(source, List.of(), null, null), chunk);
        }
        for (int differing = after.size() - 1; differing >= 0; differing--) {
            read(new KeyRange(source, after.subList(0, differing), after.get(differing), null), chunk);
        }
        if (chunk.isAbandoned) {
            source.checkIdentity(session);
        }
        if (!chunk.rows.isEmpty()) {
            moveTo(source.table(), chunk.rows.get(chunk.rows.size() - 1).key());
            fittingRows = (int) Math.max(1, Math.min(maxRows, maxBytes * chunk.rows.size() / chunk.bytes - 1));
        }
        return new Chunk(chunk.rows, !chunk.more);
    }

    @Override
    public void close() {
        // The session is the stream's, and no result stays open between chunks.
    }

    /** Adds the range's rows until the chunk is full. */
    private void read(KeyRange range, Gathered chunk) {
        KeyRange rest = range;
        while (!chunk.more) {
            Optional<Snapshot.KeyPart> end = PartitionedKeys.nearEnd(session, rest, chunk.rowsLeft());
            KeyRange near = end.map(rest::endingBefore).orElse(rest);
            seek(near, chunk);
            if (end.isEmpty()) {
                return;
            }
            read(rest.at(end.get()), chunk);
            rest = rest.startingAfter(end.get());
        }
    }

    /** The table's identity comes in the same round trip, unless the rest of the reply is cancelled. */
    private void seek(KeyRange range, Gathered chunk) {
        SourceTable source = range.source();
        String sql = select(source, range.where()) + ";\n" + SourceTable.IDENTITY;
        List<Object> parameters = range.parameters(chunk.rowsLeft());
        parameters.add(source.table().inDatabase());
        session.batch(sql, parameters, results -> {
                    if (chunk.add(results.next()).isAbandoned) {
                        return OptionalInt.empty();
                    }
                    int identity = SourceTable.identity(results.next());
                    results.end();
                    return OptionalInt.of(identity);
                })
                .ifPresent(source::requireIdentity);
    }

    /** A key that is not above itself was not read as it is stored, and the same chunk would come for ever. */
    private void moveTo(Table table, List<Snapshot.KeyPart> last) {
        if (last.equals(after)) {
            throw new UndeliverableException("The snapshot of " + table + " cannot go on: its key " + last
                    + " does not read as the server holds it. If a key column is masked, grant the login UNMASK.");
        }
        after = last;
    }

    private void restartIfKeyChanged(Table table, List<SqlLayout.KeyColumn> key) {
        if (key.isEmpty()) {
            throw new DatabaseException(DatabaseException.Kind.MISSING, "The table has lost its key.", null);
        }
        List<String> columns = key.stream().map(part -> part.column().name()).toList();
        if (!after.isEmpty()
                && !after.stream().map(Snapshot.KeyPart::column).toList().equals(columns)) {
            LOG.warn("The key of {} is now {}, not {}, so its snapshot starts again.", table, columns, after);
            after = List.of();
        }
    }

    private String select(SourceTable source, String where) {
        String order = source.sqlLayout().pagingKey().stream()
                .map(part -> Text.bracket(part.column().name()) + (part.descending() ? " DESC" : ""))
                .collect(Collectors.joining(", "));
        String test = predicate == null ? "" : ", CASE WHEN (" + predicate + ") THEN 1 ELSE 0 END";
        return "SELECT TOP (?) %s FROM %s%s ORDER BY %s"
                .formatted(source.selectList() + test, source.table().inDatabase(), where, order);
    }

    static Snapshot.KeyPart keyPart(Table table, Column column, Object value) {
        try {
            return new Snapshot.KeyPart(column.name(), KeyColumns.toText(column.type(), value));
        } catch (IllegalArgumentException unusable) {
            throw badKey(table, column, unusable);
        }
    }

    static UndeliverableException badKey(Table table, Column column, IllegalArgumentException cause) {
        return new UndeliverableException("The snapshot of " + table + " cannot go on from its key: column "
                + Text.bracket(column.name()) + " has no usable value (" + cause.getMessage()
                + "). To snapshot the table"
                + " again from its first row, set \"snapshot\": \"requested\" in its offset.");
    }

    /** A chunk in the making. It asks for one row more than it keeps, to learn whether it is the last. */
    private final class Gathered {
        private final SourceTable source;
        private final int maxRows;
        private final long maxBytes;
        private final Instant readAt = Instant.now();
        private final List<Chunk.Row> rows = new ArrayList<>();
        private long bytes;
        private boolean more;
        private boolean isAbandoned;

        Gathered(SourceTable source, int maxRows, long maxBytes) {
            this.source = source;
            this.maxRows = maxRows;
            this.maxBytes = maxBytes;
        }

        int rowsLeft() {
            return maxRows + 1 - rows.size();
        }

        Gathered add(ResultSet result) throws SQLException {
            RowReader reader = source.reader(result);
            while (result.next()) {
                if (rows.size() == maxRows) {
                    more = true;
                } else if (bytes >= maxBytes) {
                    more = true;
                    isAbandoned = true;
                    Session.abandon(result);
                    break;
                } else {
                    @Nullable Object[] values = reader.read(result);
                    boolean passes = predicate == null || result.getInt(values.length + 1) == 1;
                    Chunk.Row row = new Chunk.Row(
                            reader.layout(),
                            passes ? values : new Object[0],
                            key(values),
                            readAt,
                            RowReader.sizeOf(values));
                    rows.add(row);
                    bytes += row.bytes();
                }
            }
            return this;
        }

        private List<Snapshot.KeyPart> key(@Nullable Object[] values) {
            List<SqlLayout.KeyColumn> columns = source.sqlLayout().pagingKey();
            Snapshot.KeyPart[] parts = new Snapshot.KeyPart[columns.size()];
            for (int i = 0; i < parts.length; i++) {
                Column column = columns.get(i).column();
                Object value = Objects.requireNonNull(values[columns.get(i).index()]);
                parts[i] = keyPart(source.table(), column, value);
            }
            return List.of(parts);
        }
    }
}
