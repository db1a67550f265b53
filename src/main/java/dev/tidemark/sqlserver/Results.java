package dev.tidemark.sqlserver;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The results of a batch, in order. Each must be read to its end before the next is asked for: a statement's error may
 * follow its last row, and the driver keeps quiet about errors in what it skips.
 */
final class Results implements AutoCloseable {
    /** Otherwise the server goes on after a lock timeout, and waits again at each locked table. It ends with the batch. */
    static final String STOP_AT_AN_ERROR = "SET XACT_ABORT ON;\n";

    @FunctionalInterface
    interface Reader<T> {
        T read(Results results) throws SQLException;
    }

    private final PreparedStatement statement;
    private boolean started;
    private boolean ended;

    Results(PreparedStatement statement) {
        this.statement = statement;
    }

    ResultSet next() throws SQLException {
        if (!advance()) {
            throw new SQLException("The server sent fewer results than the batch has queries.");
        }
        return statement.getResultSet();
    }

    /** Proves that the results were the ones expected, and that no error follows them. */
    void end() throws SQLException {
        if (advance()) {
            throw new SQLException("The server sent more results than the batch has queries.");
        }
    }

    @Override
    public void close() throws SQLException {
        if (started && !ended) {
            statement.cancel();
        }
    }

    /** Passes over row counts, which an assignment may have too. */
    private boolean advance() throws SQLException {
        boolean first = !started;
        started = true;
        boolean isResult = first ? statement.execute() : statement.getMoreResults();
        while (!isResult && statement.getUpdateCount() != -1) {
            isResult = statement.getMoreResults();
        }
        ended = !isResult;
        return isResult;
    }
}
