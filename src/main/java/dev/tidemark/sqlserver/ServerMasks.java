package dev.tidemark.sqlserver;

import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Column;
import dev.tidemark.model.Layout;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The dynamic data masks that apply to this login. They change the values that it reads, and raise no error. */
public final class ServerMasks {
    /** Before SQL Server 2022, UNMASK exists only for a whole database, and the narrower questions answer NULL. */
    private static final String MASKS = """
        SELECT m.object_id, m.name,
          HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), N'DATABASE', N'UNMASK'),
          HAS_PERMS_BY_NAME(N'cdc', N'SCHEMA', N'UNMASK'),
          HAS_PERMS_BY_NAME(QUOTENAME(OBJECT_SCHEMA_NAME(m.object_id)) + N'.' + QUOTENAME(OBJECT_NAME(m.object_id)),
            N'OBJECT', N'UNMASK', m.name, N'COLUMN')
        FROM sys.masked_columns AS m""";

    /** @param liftedInCdc whether the login may see through every mask of the cdc schema */
    private record Mask(int objectId, String column, boolean lifted, boolean liftedInCdc) {}

    private final List<Mask> masks;

    private ServerMasks(List<Mask> masks) {
        this.masks = masks;
    }

    public static ServerMasks ofDatabase(Session session) {
        return read(session, MASKS, List.of());
    }

    /** Those of some tables, which no lock on another table holds up. */
    static ServerMasks ofTables(Session session, List<Integer> objectIds) {
        String places = String.join(", ", Collections.nCopies(objectIds.size(), "?"));
        return read(session, MASKS + " WHERE m.object_id IN (" + places + ")", objectIds);
    }

    /** A change table has masks of its own, but a login that reads through the functions may not see it. */
    static int tableBehindChanges(CaptureInstance instance, ReadMode mode) {
        return mode == ReadMode.DIRECT ? instance.objectId() : instance.sourceObjectId();
    }

    /** Whether the instance's table or its change table has any mask. */
    public boolean concern(CaptureInstance instance) {
        return masks.stream()
                .anyMatch(
                        mask -> mask.objectId() == instance.objectId() || mask.objectId() == instance.sourceObjectId());
    }

    /** The layout's columns that are masked in its snapshot, in its changes, or in both. */
    public List<String> inRecords(CaptureInstance instance, Layout layout, ReadMode mode) {
        return Stream.concat(inRows(instance, layout).stream(), inChanges(instance, layout, mode).stream())
                .distinct()
                .toList();
    }

    List<String> inRows(CaptureInstance instance, Layout layout) {
        return among(layout, instance.sourceObjectId(), Mask::lifted);
    }

    List<String> inChanges(CaptureInstance instance, Layout layout, ReadMode mode) {
        return among(
                layout, tableBehindChanges(instance, mode), mode == ReadMode.DIRECT ? Mask::lifted : Mask::liftedInCdc);
    }

    public static String describe(Table table, List<String> columns) {
        return "The server masks " + columns.stream().map(Text::bracket).collect(Collectors.joining(", ")) + " of "
                + table + " for this login, so its records would not hold the true values.";
    }

    public static String grant(String user) {
        return "GRANT UNMASK TO " + Text.bracket(user) + ";";
    }

    private List<String> among(Layout layout, int objectId, Predicate<Mask> lifted) {
        Set<String> masked = masks.stream()
                .filter(mask -> mask.objectId() == objectId && !lifted.test(mask))
                .map(Mask::column)
                .collect(Collectors.toSet());
        return layout.columns().stream()
                .map(Column::name)
                .filter(masked::contains)
                .toList();
    }

    private static ServerMasks read(Session session, String sql, List<?> parameters) {
        return new ServerMasks(SqlErrors.unlessViewIsMissing(() -> session.list(
                sql, parameters, row -> new Mask(row.getInt(1), row.getString(2), permits(row, 5), permits(row, 4)))));
    }

    private static boolean permits(ResultSet row, int narrower) throws SQLException {
        return row.getInt(row.getObject(narrower) == null ? 3 : narrower) == 1;
    }
}
