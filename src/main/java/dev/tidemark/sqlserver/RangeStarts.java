package dev.tidemark.sqlserver;

import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Text;
import dev.tidemark.sqlserver.types.ValueReaders;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Asks the key's index where a table's next ranges start. They are counted in rows, so no spread of values skews them.
 * Rule 11: there is one seek for each prefix of the key, and none reads past the last start.
 */
final class RangeStarts {
    private static final String SEEK = "SELECT * FROM (SELECT TOP (?) %s FROM %s%s ORDER BY %s) AS r";
    private static final String EVERY_NTH = """
            SELECT %1$s FROM (SELECT %1$s, ROW_NUMBER() OVER (ORDER BY %2$s) AS n FROM (%3$s) AS u) AS s
            WHERE n %% ? = 0 AND n <= ? ORDER BY n""";

    /** A range starts this share of its rows before the end of the one before, which so has room for inserts. */
    private static final int SPARE_ROWS = 64;

    /** Starts that were found for ranges of another size still do, if it differs by no more than this share. */
    private static final int TOLERANCE = 16;

    private static final int TURNS_AHEAD = 8;

    /** @param starts of the ranges after the first, and then of the next turn, as far as the table has them */
    record Turn(int rowsEach, List<List<Snapshot.KeyPart>> starts) {}

    private Turn known = new Turn(0, List.of());

    /** Once a turn has ended where it was meant to, one statement serves several. */
    Turn next(Session session, SourceTable source, List<Snapshot.KeyPart> after, int ranges, int rowsEach) {
        int next = known.starts().indexOf(after) + 1;
        boolean onCourse = next > 0 && Math.abs(known.rowsEach() - rowsEach) <= rowsEach / TOLERANCE;
        if (!onCourse || next + ranges > known.starts().size()) {
            int count = onCourse ? TURNS_AHEAD * ranges : ranges;
            known = new Turn(rowsEach, find(session, source, after, rowsEach - rowsEach / SPARE_ROWS, count));
            next = 0;
        }
        return new Turn(
                known.rowsEach(),
                known.starts()
                        .subList(next, Math.min(next + ranges, known.starts().size())));
    }

    /** The key of every {@code step}-th row above a key, in order: {@code count} of them, or fewer. */
    private static List<List<Snapshot.KeyPart>> find(
            Session session, SourceTable source, List<Snapshot.KeyPart> after, int step, int count) {
        List<SqlLayout.KeyColumn> key = source.sqlLayout().pagingKey();
        int rows = (int) Math.min(Integer.MAX_VALUE, (long) step * count);
        // A column of the key may itself be called n.
        String aliased = list(key, i -> Text.bracket(key.get(i).column().name()) + " AS k" + i);
        String order = list(key, i -> "k" + i + (key.get(i).descending() ? " DESC" : ""));
        StringJoiner seeks = new StringJoiner("\nUNION ALL ");
        List<Object> parameters = new ArrayList<>();
        for (int differing = after.size() - 1; differing >= 0; differing--) {
            KeyRange range = new KeyRange(source, after.subList(0, differing), after.get(differing), null);
            Optional<Snapshot.KeyPart> end = PartitionedKeys.nearEnd(session, range, rows);
            KeyRange near = end.map(range::endingBefore).orElse(range);
            seeks.add(SEEK.formatted(aliased, source.table().inDatabase(), near.where(), order));
            parameters.addAll(near.parameters(rows));
            if (end.isPresent()) {
                break;
            }
        }
        parameters.addAll(List.of(step, rows));
        return session.list(
                EVERY_NTH.formatted(list(key, i -> "k" + i), order, seeks), parameters, row -> keyOf(source, row));
    }

    private static List<Snapshot.KeyPart> keyOf(SourceTable source, ResultSet row) throws SQLException {
        List<Snapshot.KeyPart> parts = new ArrayList<>();
        for (SqlLayout.KeyColumn part : source.sqlLayout().pagingKey()) {
            Object value = ValueReaders.of(part.column().type()).read(row, parts.size() + 1);
            parts.add(KeyedRows.keyPart(source.table(), part.column(), Objects.requireNonNull(value)));
        }
        return parts;
    }

    private static String list(List<SqlLayout.KeyColumn> key, IntFunction<String> item) {
        return IntStream.range(0, key.size()).mapToObj(item).collect(Collectors.joining(", "));
    }
}
