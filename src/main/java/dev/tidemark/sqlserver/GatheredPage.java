package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.ChangeRow;
import dev.tidemark.capture.port.Page;
import dev.tidemark.model.ChangeKey;
import dev.tidemark.model.CommitTime;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Operation;
import dev.tidemark.model.UndeliverableException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A page in the making. */
final class GatheredPage {
    private static final byte[] NO_MASK = new byte[0];

    private final Layout expected;
    private final int maxRows;
    private final long maxBytes;
    private final List<Row> rows = new ArrayList<>();
    private long bytes;
    private boolean abandoned;
    private boolean endsEarly;

    /** Its commit time is still local: finding the instant may take a statement. */
    private record Row(
            ChangeKey key,
            @Nullable LocalDateTime committed,
            Layout layout,
            byte[] mask,
            @Nullable Object[] values,
            long bytes) {}

    GatheredPage(Layout expected, int maxRows, long maxBytes) {
        this.expected = expected;
        this.maxRows = maxRows;
        this.maxBytes = maxBytes;
    }

    boolean hasRoom() {
        return !abandoned && !endsEarly && rowsLeft() > 0;
    }

    /** Whether it filled up in bytes, so that the server was told to send no more. */
    boolean isAbandoned() {
        return abandoned;
    }

    /** Whether the range that was read stops below the commit that was asked for. */
    void endsEarly(boolean early) {
        endsEarly = early;
    }

    long bytes() {
        return bytes;
    }

    int rowsLeft() {
        return maxRows - rows.size();
    }

    GatheredPage add(ResultSet result) throws SQLException {
        RowReader reader = null;
        while (result.next()) {
            if (reader == null) {
                reader = RowReader.of(expected, result, ChangeStatements.FIRST_CAPTURED_COLUMN, Set.of());
            }
            Row row = read(result, reader);
            rows.add(row);
            bytes += row.bytes();
            if (bytes >= maxBytes && row.key().operation() != Operation.BEFORE_UPDATE && rowsLeft() > 0) {
                abandoned = true;
                Session.abandon(result);
                break;
            }
        }
        return this;
    }

    /** Columns are read from left to right, which is the only order that the driver need not buffer for. */
    private Row read(ResultSet result, RowReader reader) throws SQLException {
        Row previous = rows.isEmpty() ? null : rows.get(rows.size() - 1);
        Lsn commit = Lsn.of(result.getBytes(1));
        int command = result.getInt(2);
        Integer commandId = result.wasNull() ? null : command;
        Lsn seqval = Lsn.of(result.getBytes(3));
        Operation operation = operation(result.getInt(4), commit);
        byte[] mask = operation == Operation.AFTER_UPDATE ? result.getBytes(5) : null;
        LocalDateTime committed;
        if (previous != null && previous.key().startLsn().equals(commit)) {
            commit = previous.key().startLsn();
            committed = previous.committed();
        } else {
            committed = result.getObject(6, LocalDateTime.class);
        }
        @Nullable Object[] values = reader.read(result);
        return new Row(
                new ChangeKey(commit, commandId, seqval, operation),
                committed,
                reader.layout(),
                mask == null ? NO_MASK : mask,
                values,
                RowReader.sizeOf(values));
    }

    private Operation operation(int code, Lsn commit) {
        try {
            return Operation.of(code);
        } catch (IllegalArgumentException unknown) {
            throw new UndeliverableException("Capture instance " + expected.captureInstance() + " of "
                    + expected.table() + " holds a damaged row in commit " + commit + ": " + unknown.getMessage()
                    + " Move the table's offset through that commit and ask for a new snapshot.");
        }
    }

    /** May send a statement, so no result may be open. */
    Page finish(Commits commits) {
        List<ChangeRow> finished = new ArrayList<>(rows.size());
        Lsn commit = null;
        CommitTime time = null;
        for (Row row : rows) {
            if (!row.key().startLsn().equals(commit)) {
                commit = row.key().startLsn();
                time = commits.inUtc(commit, row.committed());
            }
            finished.add(new ChangeRow(row.key(), time, row.layout(), row.mask(), row.values(), row.bytes()));
        }
        return new Page(finished, abandoned || endsEarly);
    }
}
