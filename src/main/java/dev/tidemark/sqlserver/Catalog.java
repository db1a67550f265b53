package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Names;
import dev.tidemark.model.Table;
import dev.tidemark.sqlserver.types.ColumnTypes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** What a database captures. It asks only what a login with no more than the gating role may ask. */
public final class Catalog {
    private static final String CAPTURED_COLUMNS = "EXEC sys.sp_cdc_get_captured_columns @capture_instance = ?";
    private static final String DDL_HISTORY = "EXEC sys.sp_cdc_get_ddl_history @capture_instance = ?";

    private final Session session;
    private final String database;
    private List<String> lastListedNames = List.of();

    public Catalog(Session session) {
        this.session = session;
        this.database = session.list("SELECT DB_NAME()", List.of(), row -> row.getString(1))
                .get(0);
    }

    /** In the server's own spelling, which partitions and topics use. */
    public String database() {
        return database;
    }

    /** The procedure leaves out, without a word, the instances whose gating role or source table the login lacks. */
    public List<ListedInstance> instances() {
        List<ListedInstance> listed =
                session.list("EXEC sys.sp_cdc_help_change_data_capture", List.of(), this::instance).stream()
                        .flatMap(Optional::stream)
                        .toList();
        lastListedNames = listed.stream().map(entry -> entry.instance().name()).toList();
        return listed;
    }

    List<String> lastListedNames() {
        return lastListedNames;
    }

    /** The commit that last added a column of each name, by the instance's DDL history. Empty if the instance has gone. */
    Map<String, Lsn> addedColumns(CaptureInstance instance) {
        Map<String, Lsn> added = new HashMap<>();
        try {
            session.list(
                            DDL_HISTORY,
                            List.of(instance.name()),
                            row -> Map.entry(
                                    Objects.requireNonNullElse(row.getString("ddl_command"), ""),
                                    Lsn.of(row.getBytes("ddl_lsn"))))
                    .forEach(ddl -> AddedColumns.in(ddl.getKey())
                            .forEach(column -> added.merge(
                                    column, ddl.getValue(), (one, other) -> one.isAbove(other) ? one : other)));
        } catch (DatabaseException error) {
            if (error.kind() == DatabaseException.Kind.CONNECTION
                    || error.kind() == DatabaseException.Kind.CONTENTION) {
                throw error;
            }
        }
        return added;
    }

    /** As {@link InstanceColumns#lastColumnId}. It asks the server only if the answer is not plain or could matter. */
    public int lastColumnId(
            CaptureInstance instance, List<CapturedColumn> captured, List<SourceColumn> source, boolean alone) {
        int lastCaptured =
                captured.stream().mapToInt(CapturedColumn::sourceId).max().orElse(0);
        Optional<ManagedName> managed = ManagedName.of(instance);
        if (managed.isPresent()) {
            return Math.max(lastCaptured, managed.get().lastColumnId());
        }
        if (alone && source.stream().allMatch(column -> column.id() <= lastCaptured)) {
            return lastCaptured;
        }
        List<String> history = session.list(
                DDL_HISTORY,
                List.of(instance.name()),
                row -> Objects.requireNonNullElse(row.getString("ddl_command"), ""));
        int lastUsed = session.first(
                        "SELECT max_column_id_used FROM sys.tables WHERE object_id = ?",
                        List.of(instance.sourceObjectId()),
                        row -> Optional.of(row.getInt(1)))
                .orElse(Integer.MAX_VALUE);
        return Math.max(lastCaptured, AddedColumns.lastIdBefore(history, lastUsed, source));
    }

    boolean isPartitioned(CaptureInstance instance) {
        String sql = "SELECT TOP (1) partition_number FROM sys.partitions WHERE object_id = ? AND partition_number > 1";
        return !session.list(sql, List.of(instance.sourceObjectId()), row -> row.getInt(1))
                .isEmpty();
    }

    public List<CapturedColumn> capturedColumns(CaptureInstance instance) {
        return session.query(CAPTURED_COLUMNS, List.of(instance.name()), Catalog::inOrder);
    }

    /** In one round trip, and by the change table's object id. */
    Map<Integer, List<CapturedColumn>> capturedColumns(List<CaptureInstance> instances) {
        String sql =
                Results.STOP_AT_AN_ERROR + String.join(";\n", Collections.nCopies(instances.size(), CAPTURED_COLUMNS));
        return session.batch(sql, instances.stream().map(CaptureInstance::name).toList(), results -> {
            Map<Integer, List<CapturedColumn>> found = new HashMap<>();
            for (CaptureInstance instance : instances) {
                found.put(instance.objectId(), inOrder(results.next()));
            }
            results.end();
            return found;
        });
    }

    /** The columns of every captured table, by its object id. Joining sys.types would hide alias types. */
    public Map<Integer, List<SourceColumn>> sourceColumns() {
        String sql = """
                SELECT c.object_id, c.column_id, c.name, TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id),
                  c.max_length, c.precision, c.scale, c.is_nullable, c.is_computed, c.collation_name,
                  OBJECT_DEFINITION(c.default_object_id), c.is_identity
                FROM sys.columns AS c
                JOIN sys.tables AS t ON t.object_id = c.object_id
                WHERE t.is_tracked_by_cdc = 1
                ORDER BY c.object_id, c.column_id""";
        return session.list(sql, List.of(), row -> Map.entry(row.getInt(1), sourceColumn(row))).stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    /** The unique indexes of every captured table, by its object id. A filtered or disabled one lets rows repeat. */
    public Map<Integer, List<UniqueIndex>> uniqueIndexes() {
        String sql = """
                SELECT i.object_id, i.name, i.is_primary_key, i.index_id, k.column_id, k.is_descending_key, k.partition_ordinal
                FROM sys.indexes AS i
                JOIN sys.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
                JOIN sys.tables AS t ON t.object_id = i.object_id
                WHERE t.is_tracked_by_cdc = 1 AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND k.key_ordinal > 0
                ORDER BY i.object_id, i.index_id, k.key_ordinal""";
        return session.query(sql, List.of(), rows -> {
            Map<Integer, List<UniqueIndex>> byTable = new HashMap<>();
            while (rows.next()) {
                List<UniqueIndex> indexes = byTable.computeIfAbsent(rows.getInt(1), table -> new ArrayList<>());
                String name = rows.getString(2);
                if (indexes.isEmpty() || !indexes.get(indexes.size() - 1).name().equals(name)) {
                    indexes.add(new UniqueIndex(name, rows.getBoolean(3), rows.getInt(4) == 1, new ArrayList<>()));
                }
                indexes.get(indexes.size() - 1)
                        .parts()
                        .add(new UniqueIndex.Part(
                                rows.getInt(5),
                                rows.getBoolean(6),
                                rows.getInt(7) > 0 ? OptionalInt.of(rows.getInt(4)) : OptionalInt.empty()));
            }
            return byTable;
        });
    }

    /** An instance whose table has just been dropped has no name, and is left out. */
    private Optional<ListedInstance> instance(ResultSet row) throws SQLException {
        String schema = row.getString("source_schema");
        String table = row.getString("source_table");
        if (schema == null || table == null) {
            return Optional.empty();
        }
        CaptureInstance instance = new CaptureInstance(
                row.getString("capture_instance"),
                new Table(database, schema, table),
                row.getInt("object_id"),
                row.getInt("source_object_id"),
                Session.lsn(row.getBytes("start_lsn")).orElse(Lsn.ZERO),
                row.getObject("create_date", LocalDateTime.class),
                row.getBoolean("supports_net_changes"),
                Names.list(Objects.requireNonNullElse(row.getString("index_column_list"), "")),
                Names.list(Objects.requireNonNullElse(row.getString("captured_column_list"), "")),
                List.of());
        return Optional.of(new ListedInstance(
                instance, row.getString("role_name"), row.getString("index_name"), row.getString("filegroup_name")));
    }

    private static List<CapturedColumn> inOrder(ResultSet rows) throws SQLException {
        List<CapturedColumn> columns = new ArrayList<>();
        while (rows.next()) {
            columns.add(capturedColumn(rows));
        }
        return columns.stream()
                .sorted(Comparator.comparingInt(CapturedColumn::ordinal))
                .toList();
    }

    private static CapturedColumn capturedColumn(ResultSet row) throws SQLException {
        String type = row.getString("data_type");
        int length = row.getInt("character_maximum_length");
        int bytes = length > 0 && ("nchar".equals(type) || "nvarchar".equals(type)) ? 2 * length : length;
        int scale = Math.max(row.getInt("numeric_scale"), row.getInt("datetime_precision"));
        return new CapturedColumn(
                row.getInt("column_id"),
                row.getInt("column_ordinal"),
                row.getString("column_name"),
                ColumnTypes.fromCatalog(type, type, bytes, row.getInt("numeric_precision"), scale));
    }

    private static SourceColumn sourceColumn(ResultSet row) throws SQLException {
        String systemType = row.getString(4);
        String userType = row.getString(5);
        return new SourceColumn(
                row.getInt(2),
                row.getString(3),
                Objects.requireNonNullElse(userType, Objects.requireNonNullElse(systemType, "unknown")),
                ColumnTypes.fromCatalog(systemType, userType, row.getInt(6), row.getInt(7), row.getInt(8)),
                row.getBoolean(9),
                row.getBoolean(13),
                row.getBoolean(10),
                row.getString(11),
                row.getString(12));
    }
}
