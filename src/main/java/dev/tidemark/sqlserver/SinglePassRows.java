package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.Chunk;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.RowSource;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.UndeliverableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Snapshots a table that has no key to page by, in one statement on a connection and a thread of its own. A lock timeout
 * would repeat the whole table, so this read waits for locks, and the thread keeps that wait from the other tables.
 */
final class SinglePassRows implements RowSource {
    private final Session shared;
    private final Supplier<Session> opener;
    private final SourceTable source;
    private final CaptureInstance instance;
    private final String where;

    private final ChunkExchange exchange = new ChunkExchange();

    private @Nullable Thread thread;
    private volatile @Nullable Session own;
    private volatile boolean closed;

    SinglePassRows(
            Session shared,
            Supplier<Session> opener,
            SourceTable source,
            CaptureInstance instance,
            Optional<String> filter) {
        this.where = filter.map(predicate -> " WHERE (" + predicate + ")").orElse("");
        this.shared = shared;
        this.opener = opener;
        this.source = source;
        this.instance = instance;
    }

    @Override
    public boolean holdsStream() {
        return !source.sqlLayout().layout().key().isEmpty();
    }

    @Override
    public OptionalLong estimatedRows() {
        return source.estimatedRows(shared);
    }

    @Override
    public Chunk next(int maxRows, long maxBytes) {
        if (thread == null) {
            Lsn streamSees = newestCommit(shared);
            thread = new Thread(
                    () -> run(streamSees, maxRows, maxBytes),
                    Thread.currentThread().getName() + "-snapshot");
            thread.setDaemon(true);
            thread.start();
        }
        ChunkExchange.Outcome outcome = exchange.poll();
        if (outcome instanceof ChunkExchange.Failure failure) {
            throw rethrown(failure.cause());
        }
        if (outcome instanceof ChunkExchange.Rows rows) {
            source.checkIdentity(shared);
            return rows.chunk();
        }
        return new Chunk(List.of(), false);
    }

    @Override
    public void close() {
        closed = true;
        if (thread != null) {
            thread.interrupt();
        }
        Session session = own;
        if (session != null) {
            session.abort();
        }
    }

    private void run(Lsn streamSees, int maxRows, long maxBytes) {
        Path directory = Path.of(System.getProperty("java.io.tmpdir"));
        try (Spool spool = new Spool(directory)) {
            Chunk last = pass(streamSees, result -> readAll(result, maxRows, maxBytes, spool));
            while (!closed && !spool.isEmpty()) {
                hand(new ChunkExchange.Rows(spool.take()));
            }
            hand(new ChunkExchange.Rows(last));
        } catch (IOException | UncheckedIOException disk) {
            hand(new ChunkExchange.Failure(new UndeliverableException(
                    "The snapshot of " + source.table() + " cannot keep its rows in "
                            + directory + " (" + disk.getMessage()
                            + "). The table has no key to page by, so rows that cannot be sent at once"
                            + " wait there, and no lock stays on the table. Give the worker a java.io.tmpdir with room for the table, or give"
                            + " the table a primary key, and restart the task.",
                    disk)));
        } catch (RuntimeException | Error failure) {
            hand(new ChunkExchange.Failure(failure));
        }
    }

    private Chunk pass(Lsn streamSees, Session.Reader<Chunk> reader) {
        try (Session session = opener.get()) {
            own = session;
            if (closed) {
                throw new CancellationException();
            }
            requireCaughtUp(session, streamSees);
            return session.query(
                    "SELECT " + source.selectList() + " FROM " + source.table().inDatabase() + where,
                    List.of(),
                    reader);
        }
    }

    /**
     * A listener may send this connection to another replica than the stream's. If that one lags, a row that the stream
     * has already passed would be in neither the snapshot nor the changes.
     */
    private void requireCaughtUp(Session session, Lsn streamSees) {
        Lsn seen = newestCommit(session);
        if (seen.isBelow(streamSees)) {
            throw new DatabaseException(
                    DatabaseException.Kind.CONTENTION,
                    "The snapshot's connection reached a replica" + " that is at " + seen + ", behind the " + streamSees
                            + " that the changes are read from.",
                    null);
        }
        if (seen.isBelow(instance.startLsn())
                && new Catalog(session)
                        .instances().stream()
                                .noneMatch(listed -> listed.instance().isSameAs(instance))) {
            throw new DatabaseException(
                    DatabaseException.Kind.CONTENTION,
                    "The snapshot's connection reached a replica that does not have capture instance " + instance.name()
                            + " yet.",
                    null);
        }
    }

    private static Lsn newestCommit(Session session) {
        return session.first("SELECT sys.fn_cdc_get_max_lsn()", List.of(), row -> Session.lsn(row.getBytes(1)))
                .orElse(Lsn.ZERO);
    }

    /** Hands over or spools every chunk but the last, which it returns. */
    private Chunk readAll(ResultSet result, int maxRows, long maxBytes, Spool spool) throws SQLException {
        RowReader reader = source.reader(result);
        List<Chunk.Row> rows = new ArrayList<>();
        long bytes = 0;
        Instant readAt = Instant.now();
        while (!closed && result.next()) {
            if (rows.size() == maxRows || bytes >= maxBytes) {
                Chunk chunk = new Chunk(rows, false);
                if (!exchange.offer(chunk, bytes)) {
                    keep(chunk, spool, result);
                }
                rows = new ArrayList<>();
                bytes = 0;
                readAt = Instant.now();
            }
            @Nullable Object[] values = reader.read(result);
            Chunk.Row row = new Chunk.Row(reader.layout(), values, List.of(), readAt, RowReader.sizeOf(values));
            rows.add(row);
            bytes += row.bytes();
        }
        return new Chunk(rows, true);
    }

    private static void keep(Chunk chunk, Spool spool, ResultSet result) throws SQLException {
        try {
            spool.add(chunk);
        } catch (IOException disk) {
            Session.abandon(result);
            throw new UncheckedIOException(String.valueOf(disk.getMessage()), disk);
        }
    }

    private void hand(ChunkExchange.Outcome outcome) {
        if (!closed) {
            exchange.put(outcome);
        }
    }

    /** Losing this connection is one table's trouble, to be retried with that table's backoff. */
    private RuntimeException rethrown(Throwable cause) {
        if (cause instanceof DatabaseException error && error.kind() == DatabaseException.Kind.CONNECTION) {
            return new DatabaseException(DatabaseException.Kind.CONTENTION, String.valueOf(error.getMessage()), error);
        }
        return cause instanceof RuntimeException runtime
                ? runtime
                : new IllegalStateException("The snapshot of " + source.table() + " failed.", cause);
    }
}
