package dev.tidemark.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table is called, stored under its object id, which a rename leaves alone.
 *
 * @param stranded the former names that no later name went on from, because the lists did not choose the next one
 * @param handover null unless the table was being read when it was renamed
 * @param settled whether nothing is owed from the table's beginning any more, because it has had an offset under this
 *     name or the table lists have passed it over. That tells an offset that was reset from one that never was.
 * @param instance the one that was last read, since an offset that an operator sets need not say it
 */
public record TableNote(
        int objectId,
        Table name,
        List<Table> formerNames,
        List<Table> stranded,
        @Nullable Handover handover,
        boolean settled,
        @Nullable OwnInstance instance)
        implements Note {
    /** The changes through that commit are stored under the former name. Later ones go out under the new one. */
    public record Handover(Table from, Lsn through) {}

    public static TableNote first(int objectId, Table name, boolean settled) {
        return new TableNote(objectId, name, List.of(), List.of(), null, settled, null);
    }

    @Override
    public String database() {
        return name.database();
    }

    public TableNote renamed(Table newName, @Nullable Handover newHandover) {
        return new TableNote(
                objectId,
                newName,
                namesOtherThan(newName),
                stranded.stream().filter(former -> !former.equals(newName)).toList(),
                newHandover,
                settled && newHandover == null,
                instance);
    }

    public TableNote stranding(Table former) {
        return new TableNote(
                objectId,
                name,
                formerNames,
                Stream.concat(stranded.stream(), Stream.of(former)).distinct().toList(),
                handover,
                settled,
                instance);
    }

    /** A table that comes back to a name finds its earlier offset there, which says nothing of the handover. */
    public boolean isSettledBy(Offset offset) {
        return offset.isOf(objectId)
                && (settled || handover == null || offset.position().lsn().isAbove(handover.through()));
    }

    /** The lists do not choose this name, so what was handed to it goes no further. */
    public TableNote passedOver() {
        return (handover == null || handover.from().equals(name) ? this : stranding(handover.from())).asSettled();
    }

    public TableNote asSettled() {
        return new TableNote(objectId, name, formerNames, stranded, handover, true, instance);
    }

    /** An offset that names no instance changes nothing. */
    public TableNote readFrom(@Nullable OwnInstance newInstance) {
        return newInstance == null
                ? this
                : new TableNote(objectId, name, formerNames, stranded, handover, settled, newInstance);
    }

    /** Oldest first. */
    public List<Table> namesOtherThan(Table current) {
        return Stream.concat(formerNames.stream(), Stream.of(name))
                .filter(other -> !other.equals(current))
                .toList();
    }
}
