package dev.tidemark.cli.connector;

import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.DatabaseNote;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.TableNote;
import dev.tidemark.model.TransactionMark;
import dev.tidemark.records.PatternStart;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a connector has stored: its tables' offsets, its notes, and each database's last transaction marker. */
public record Stored(
        Map<Table, StoredOffset> offsets,
        List<Note> notes,
        List<PatternStart> patternStarts,
        Map<String, TransactionMark> marks) {
    public static final Stored NOTHING = new Stored(Map.of(), List.of(), List.of(), Map.of());

    public BackfillLog backfills(Table table) {
        return offsets.get(table) instanceof Offset offset ? offset.backfills() : BackfillLog.NONE;
    }

    public Stored in(String database) {
        Map<Table, StoredOffset> own = new TreeMap<>(offsets);
        own.keySet().removeIf(table -> !table.database().equalsIgnoreCase(database));
        return new Stored(
                own,
                notes.stream()
                        .filter(note -> note.database().equalsIgnoreCase(database))
                        .toList(),
                patternStarts,
                marks);
    }

    /** The notes that a task would go by. All tables are late in a database that came under the pattern after its first start. */
    public List<Note> notesFor(String database, Optional<String> pattern) {
        List<Note> own = new ArrayList<>(in(database).notes());
        boolean appearedLater = patternStarts.stream()
                .anyMatch(start -> pattern.equals(Optional.of(start.pattern()))
                        && !start.databases().contains(database));
        if (appearedLater && own.stream().noneMatch(DatabaseNote.class::isInstance)) {
            own.add(new DatabaseNote(database, Lsn.ZERO, null, Set.of(), Set.of()));
        }
        return own;
    }

    /**
     * Of the notes, only what each table is and was called, which the masks and column lists go by. The rest says where
     * the connector starts a table, and would override a start that a command was given.
     */
    public List<Note> names() {
        return tableNotes()
                .<Note>map(note -> new TableNote(
                        note.objectId(), note.name(), note.formerNames(), List.of(), null, true, note.instance()))
                .toList();
    }

    /** The instance, with the names that its table has had. */
    public CaptureInstance withFormerNames(CaptureInstance instance) {
        Table table = instance.table();
        return instance.named(
                table,
                tableNotes()
                        .filter(note -> note.objectId() == instance.sourceObjectId()
                                && note.database().equals(table.database()))
                        .flatMap(note -> note.namesOtherThan(table).stream())
                        .toList());
    }

    /** The tables with an offset, less the names that a rename has left behind. */
    public Set<Table> presentNames() {
        Set<Table> left = tableNotes()
                .flatMap(note -> note.formerNames().stream())
                .collect(Collectors.toCollection(HashSet::new));
        tableNotes().map(TableNote::name).forEach(left::remove);
        return offsets.keySet().stream().filter(table -> !left.contains(table)).collect(Collectors.toSet());
    }

    private Stream<TableNote> tableNotes() {
        return notes.stream().filter(TableNote.class::isInstance).map(TableNote.class::cast);
    }

    /** Rule 16: whether it is certain that no restart would count a transaction below that commit again. */
    public boolean isMarkedBelow(String database, Lsn commit) {
        Lsn last = commit.previous();
        TransactionMark mark = marks.get(database);
        return mark != null
                && !mark.lastEnded().isBelow(last)
                && in(database).presentNames().stream()
                        .allMatch(table -> offsets.get(table) instanceof Offset offset
                                && offset.position().hasPassed(last));
    }
}
