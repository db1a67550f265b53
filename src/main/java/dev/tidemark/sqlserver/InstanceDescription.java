package dev.tidemark.sqlserver;

import dev.tidemark.model.InstanceColumns;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that the catalog says about one capture instance and its source table.
 *
 * @param lastColumnId as {@link InstanceColumns#lastColumnId}
 */
public record InstanceDescription(
        ListedInstance listed,
        List<CapturedColumn> captured,
        List<SourceColumn> source,
        List<UniqueIndex> indexes,
        int lastColumnId) {

    public Table table() {
        return listed.instance().table();
    }

    List<Table> otherNames() {
        return listed.instance().otherNames();
    }

    /** The source columns that the column lists let through. */
    public List<SourceColumn> wanted(ColumnChoice choice) {
        return choice.wanted(listed.instance(), source, SourceColumn::name);
    }

    public boolean captures(SourceColumn column) {
        return captured.stream().anyMatch(candidate -> candidate.sourceId() == column.id());
    }

    /** Whether a successor may capture it: the instance's maker did not leave it out. */
    public boolean passesOn(SourceColumn column) {
        return captures(column) || column.id() > lastColumnId;
    }

    public InstanceColumns columns() {
        return new InstanceColumns(
                captured.stream().map(CapturedColumn::sourceId).collect(Collectors.toUnmodifiableSet()),
                lastColumnId,
                source.stream().map(SourceColumn::id).collect(Collectors.toUnmodifiableSet()),
                source.stream()
                        .filter(SourceColumn::computed)
                        .map(SourceColumn::id)
                        .collect(Collectors.toUnmodifiableSet()));
    }

    /** The wanted columns that the table has gained since the instance was created. */
    public List<SourceColumn> added(ColumnChoice choice) {
        return uncaptured(choice).filter(this::passesOn).toList();
    }

    /** A predicate: the row has a value in a column that records hold, and whose id is above this one. */
    String hasValueAfter(int columnId, ColumnChoice choice) {
        return wanted(choice).stream()
                .filter(column -> column.id() > columnId && !column.computed() && captures(column))
                .map(column -> Text.bracket(column.name()) + " IS NOT NULL")
                .reduce((one, other) -> one + " OR " + other)
                .orElse("1 = 0");
    }

    /** Says which wanted columns the instance's column list leaves out, if any. */
    public Optional<String> leftOut(ColumnChoice choice) {
        String names = uncaptured(choice)
                .filter(column -> !passesOn(column))
                .map(column -> Text.bracket(column.name()))
                .collect(Collectors.joining(", "));
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "Capture instance " + listed.instance().name() + " of " + table() + " leaves out " + names
                                + ", so its records lack them. A column that was added a moment ago counts as left out until the capture job has reached the ALTER.");
    }

    private Stream<SourceColumn> uncaptured(ColumnChoice choice) {
        return wanted(choice).stream().filter(column -> !column.computed() && !captures(column));
    }

    /** A message for each column that would be read, but whose type we do not know. */
    public List<String> unknownTypes(ColumnChoice choice) {
        return wanted(choice).stream()
                .filter(column -> column.type().isEmpty() && captures(column) && !choice.leavesOutAsComputed(column))
                .map(column -> String.valueOf(RowReader.unknownType(table(), column.name(), column.typeName())
                        .getMessage()))
                .toList();
    }

    /**
     * @param tables every captured table of the database
     * @throws UndeliverableException if a column to be read has an unknown type, or the key that is set does not exist
     */
    public SqlLayout sqlLayout(ColumnChoice choice, Collection<Table> tables) {
        return new LayoutBuilder(this, choice, choice.keyOf(listed.instance(), tables)).build();
    }
}
