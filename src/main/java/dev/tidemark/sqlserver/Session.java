package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.model.Lsn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection to one database, in auto-commit, so that a replica's snapshot never outlives a statement. Every failure
 * leaves as a {@link DatabaseException}. One thread uses it; only {@link #abort} may come from another.
 */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final int PREPARED_STATEMENTS_KEPT = 1024;

    /** If a deadlock needs a victim, it should be us, and not the application or the capture job. */
    private static final String SETUP = """
            SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET DEADLOCK_PRIORITY LOW; SET LOCK_TIMEOUT %s""";

    /** Reads a result, or its current row. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(ResultSet result) throws SQLException;
    }

    /** A parameter that binds itself. */
    @FunctionalInterface
    interface Binding {
        void bind(PreparedStatement statement, int index) throws SQLException;
    }

    @FunctionalInterface
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final ConnectionSettings settings;
    private final Connection connection;

    /** An abort and a close that overlap would each give back the timer that all the driver's connections share. */
    private final AtomicBoolean ended = new AtomicBoolean();

    private final Runnable onStatement;
    private final Map<String, PreparedStatement> prepared = new LinkedHashMap<>(16, 0.75f, true);

    private Session(ConnectionSettings settings, Connection connection, Runnable onStatement) {
        this.settings = settings;
        this.connection = connection;
        this.onStatement = onStatement;
    }

    public static Session open(ConnectionSettings settings, String database) {
        return open(settings, database, () -> {});
    }

    static Session open(ConnectionSettings settings, String database, Runnable onStatement) {
        Session session =
                Account.of(settings).logIn(database, name -> logIn(settings, name, onStatement), Session::close);
        try (Statement statement = session.connection.createStatement()) {
            onStatement.run();
            statement.execute(SETUP.formatted(settings.lockTimeout().toMillis()));
            return session;
        } catch (SQLException error) {
            session.close();
            throw SqlErrors.translate(error, false, settings);
        }
    }

    /** One item for each row. A parameter is an {@link Lsn}, or anything that JDBC binds. */
    public <T> List<T> list(String sql, List<?> parameters, Reader<T> row) {
        return query(sql, parameters, result -> {
            List<T> items = new ArrayList<>();
            while (result.next()) {
                items.add(row.read(result));
            }
            return items;
        });
    }

    public <T> Optional<T> first(String sql, List<?> parameters, Reader<Optional<T>> row) {
        return list(sql, parameters, row).stream().findFirst().flatMap(Function.identity());
    }

    /** The reader must reach the result's end or call {@link #abandon}: an error may come after the last row. */
    public <T> T query(String sql, List<?> parameters, Reader<T> reader) {
        return withConnection(unused -> {
            PreparedStatement statement = prepare(sql);
            bindAll(statement, parameters);
            onStatement.run();
            try (ResultSet result = statement.executeQuery()) {
                return reader.read(result);
            }
        });
    }

    /** Several statements in one round trip. What the reader leaves unread is cancelled. */
    <T> T batch(String sql, List<?> parameters, Results.Reader<T> reader) {
        return withConnection(unused -> {
            try (PreparedStatement statement = connection.prepareStatement(sql);
                    Results results = new Results(statement)) {
                bindAll(statement, parameters);
                onStatement.run();
                return reader.read(results);
            }
        });
    }

    /** Stops the server from sending the rest of a result, which closing it would read to its end. */
    static void abandon(ResultSet result) throws SQLException {
        result.getStatement().cancel();
    }

    <T> T withConnection(Work<T> work) {
        try {
            return work.run(connection);
        } catch (SQLException error) {
            throw SqlErrors.translate(error, isClosed(), settings);
        }
    }

    /** The driver holds on to each statement's last packet, which adds up over many connections. */
    void keepStatements(int most) {
        Iterator<PreparedStatement> leastRecent = prepared.values().iterator();
        while (prepared.size() > most) {
            PreparedStatement statement = leastRecent.next();
            leastRecent.remove();
            try {
                statement.close();
            } catch (SQLException metAgainByTheNextStatement) {
                LOG.debug("A statement on {} did not close cleanly.", settings, metAgainByTheNextStatement);
            }
        }
    }

    /** Breaks off whatever is running, without waiting for a server that may never answer. */
    public void abort() {
        if (ended.getAndSet(true)) {
            return;
        }
        try {
            connection.abort(work -> {
                Thread closer = new Thread(work, "tidemark-abort");
                closer.setDaemon(true);
                closer.start();
            });
        } catch (SQLException error) {
            LOG.debug("The connection to {} did not abort cleanly.", settings, error);
        }
    }

    @Override
    public void close() {
        if (ended.getAndSet(true)) {
            return;
        }
        try {
            connection.close();
        } catch (SQLException error) {
            LOG.debug("The connection to {} did not close cleanly.", settings, error);
        }
    }

    /** NULL and ten zero bytes both mean that the server does not know. */
    public static Optional<Lsn> lsn(byte @Nullable [] bytes) {
        return Optional.ofNullable(bytes).map(Lsn::of).filter(lsn -> !lsn.equals(Lsn.ZERO));
    }

    private static Session logIn(ConnectionSettings settings, String database, Runnable onStatement) {
        try {
            return new Session(settings, settings.open(database), onStatement);
        } catch (SQLException error) {
            throw SqlErrors.translate(error, false, settings);
        }
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            if (prepared.size() == PREPARED_STATEMENTS_KEPT) {
                Iterator<PreparedStatement> leastRecent = prepared.values().iterator();
                leastRecent.next().close();
                leastRecent.remove();
            }
            statement = connection.prepareStatement(sql);
            prepared.put(sql, statement);
        }
        return statement;
    }

    private static void bindAll(PreparedStatement statement, List<?> parameters) throws SQLException {
        int index = 1;
        for (Object parameter : parameters) {
            bind(statement, index++, parameter);
        }
    }

    private static void bind(PreparedStatement statement, int index, Object parameter) throws SQLException {
        if (parameter instanceof Lsn lsn) {
            statement.setBytes(index, lsn.bytes());
        } else if (parameter instanceof String text) {
            // Names are Unicode even where driver.sendStringParametersAsUnicode is off.
            statement.setNString(index, text);
        } else if (parameter instanceof Binding binding) {
            binding.bind(statement, index);
        } else {
            statement.setObject(index, parameter);
        }
    }

    private boolean isClosed() {
        try {
            return connection.isClosed();
        } catch (SQLException cannotEvenTell) {
            return true;
        }
    }
}
