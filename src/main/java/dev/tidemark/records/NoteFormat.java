package dev.tidemark.records;

import dev.tidemark.model.DatabaseNote;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Names;
import dev.tidemark.model.Note;
import dev.tidemark.model.Table;
import dev.tidemark.model.TableNote;
import dev.tidemark.model.Text;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Notes as Connect stores them: each is the offset of a source partition of its own. Later releases must read them. */
public final class NoteFormat {
    private static final String DATABASE = "database";
    private static final String OBJECT = "object";

    private static final String FIRST_START_LSN = "first_start_lsn";
    private static final String FIRST_START_TIME = "first_start_time";
    private static final String FIRST_TABLES = "first_tables";
    private static final String TABLES = "tables";

    private static final String OBJECT_ID = "object_id";
    private static final String NAME = "name";
    private static final String FORMER_NAMES = "former_names";
    private static final String STRANDED = "stranded";
    private static final String HANDOVER_FROM = "handover_from";
    private static final String HANDOVER_LSN = "handover_lsn";
    private static final String SETTLED = "settled";

    private NoteFormat() {}

    public static Map<String, String> partition(String database) {
        return Map.of(DATABASE, database);
    }

    public static Map<String, String> partition(String database, int objectId) {
        return Map.of(OBJECT, Text.bracket(database) + '.' + objectId);
    }

    public static Map<String, String> partition(Note note) {
        return note instanceof TableNote table
                ? partition(note.database(), table.objectId())
                : partition(note.database());
    }

    public static boolean isPartition(Map<String, ?> partition) {
        return partition.size() == 1 && (partition.containsKey(DATABASE) || partition.containsKey(OBJECT));
    }

    /** An offset cannot nest, so a list is one text. */
    public static Map<String, Object> write(Note note) {
        Map<String, Object> fields = new LinkedHashMap<>();
        if (note instanceof DatabaseNote database) {
            fields.put(FIRST_START_LSN, database.firstStart().toString());
            Optional.ofNullable(database.firstStartTime())
                    .ifPresent(time -> fields.put(FIRST_START_TIME, DateTimeFormatter.ISO_DATE_TIME.format(time)));
            fields.put(FIRST_TABLES, join(new TreeSet<>(database.firstTables())));
            fields.put(TABLES, join(new TreeSet<>(database.tables())));
        } else if (note instanceof TableNote table) {
            fields.put(OBJECT_ID, (long) table.objectId());
            fields.put(NAME, table.name().toString());
            fields.put(FORMER_NAMES, join(table.formerNames()));
            if (!table.stranded().isEmpty()) {
                fields.put(STRANDED, join(table.stranded()));
            }
            Optional.ofNullable(table.handover()).ifPresent(handover -> {
                fields.put(HANDOVER_FROM, handover.from().toString());
                fields.put(HANDOVER_LSN, handover.through().toString());
            });
            fields.put(SETTLED, table.settled());
            OffsetFormat.put(fields, table.instance());
        }
        return fields;
    }

    /** @throws IllegalArgumentException if it is not as it was written */
    public static Note read(Map<String, ?> partition, Map<String, ?> fields) {
        try {
            Note note =
                    partition.get(DATABASE) instanceof String database ? ofDatabase(database, fields) : ofTable(fields);
            if (partition(note).equals(partition)) {
                return note;
            }
        } catch (IllegalArgumentException | DateTimeParseException malformed) {
            throw new IllegalArgumentException("It is not as the connector wrote it.", malformed);
        }
        throw new IllegalArgumentException("It is the note of another table.");
    }

    private static DatabaseNote ofDatabase(String database, Map<String, ?> fields) {
        return new DatabaseNote(
                database,
                Lsn.parse(text(fields, FIRST_START_LSN)),
                fields.get(FIRST_START_TIME) == null ? null : LocalDateTime.parse(text(fields, FIRST_START_TIME)),
                objectIds(text(fields, FIRST_TABLES)),
                objectIds(text(fields, TABLES)));
    }

    private static TableNote ofTable(Map<String, ?> fields) {
        return new TableNote(
                Integer.parseInt(text(fields, OBJECT_ID)),
                Table.parse(text(fields, NAME)),
                names(text(fields, FORMER_NAMES)),
                fields.get(STRANDED) == null ? List.of() : names(text(fields, STRANDED)),
                fields.get(HANDOVER_FROM) == null
                        ? null
                        : new TableNote.Handover(
                                Table.parse(text(fields, HANDOVER_FROM)), Lsn.parse(text(fields, HANDOVER_LSN))),
                Boolean.parseBoolean(text(fields, SETTLED)),
                new OffsetParser(fields).instance());
    }

    private static List<Table> names(String list) {
        return Names.entries(list, ',').stream().map(Table::parse).toList();
    }

    private static Set<Integer> objectIds(String list) {
        return Names.entries(list, ',').stream().map(Integer::valueOf).collect(Collectors.toUnmodifiableSet());
    }

    private static String join(Collection<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(","));
    }

    private static String text(Map<String, ?> fields, String key) {
        return Optional.ofNullable(fields.get(key))
                .map(String::valueOf)
                .orElseThrow(() -> new IllegalArgumentException("'" + key + "' is missing."));
    }
}
