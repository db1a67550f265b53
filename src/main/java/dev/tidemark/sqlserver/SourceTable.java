package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.model.Column;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** A captured table, as both kinds of snapshot see it. */
record SourceTable(SqlLayout sqlLayout, int objectId) {

    /** It takes the table's name. */
    static final String IDENTITY = "SELECT OBJECT_ID(?)";

    static final String ROWS_HELD = "SELECT SUM(rows) FROM sys.partitions WHERE object_id = ? AND index_id IN (0, 1)";

    Table table() {
        return sqlLayout.layout().table();
    }

    /** A column that has been dropped is NULL, as it is in change rows. */
    String selectList() {
        List<Column> columns = sqlLayout.layout().columns();
        return IntStream.range(0, columns.size())
                .mapToObj(i -> sqlLayout.dropped().contains(i)
                        ? "NULL"
                        : Text.bracket(columns.get(i).name()))
                .reduce((list, next) -> list + ", " + next)
                .orElse("NULL");
    }

    RowReader reader(ResultSet result) throws SQLException {
        return RowReader.of(sqlLayout.layout(), result, 1, sqlLayout.dropped());
    }

    OptionalLong estimatedRows(Session session) {

        try {
            return session.first(ROWS_HELD, List.of(objectId), row -> Optional.ofNullable(row.getObject(1, Long.class)))
                    .map(OptionalLong::of)
                    .orElse(OptionalLong.empty());
        } catch (DatabaseException error) {
            if (error.kind() == DatabaseException.Kind.CONNECTION) {
                throw error;
            }
            return OptionalLong.empty();
        }
    }

    /** Rows are selected by the table's name, which another table may have been given since it was listed. */
    void checkIdentity(Session session) {
        requireIdentity(session.query(IDENTITY, List.of(table().inDatabase()), SourceTable::identity));
    }

    void requireIdentity(int found) {
        if (found != objectId) {
            throw new DatabaseException(DatabaseException.Kind.MISSING, "The table was dropped or renamed.", null);
        }
    }

    /** Reads the result of {@link #IDENTITY}, which is 0 if no table has the name. */
    static int identity(ResultSet result) throws SQLException {
        int found = 0;
        while (result.next()) {
            found = result.getInt(1);
        }
        return found;
    }
}
