package dev.tidemark.capture;

import dev.tidemark.capture.port.TableRules;
import dev.tidemark.model.DatabaseNote;
import dev.tidemark.model.Offset;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One look at every name that a database's tables have or have had, and at what the settings make of each. */
final class Census {
    private final Notes notes;
    private final Map<Integer, Table> listed;
    private final Map<Table, Integer> objects = new HashMap<>();
    /** For each name, the table that has lost it while its note still bears it. */
    private final Map<Table, Integer> formerObjects = new HashMap<>();

    private final Set<Integer> gone;
    private final Map<Table, TableStream> streams;
    private final Map<Table, StoredOffset> stored;
    private final Set<Table> names = new TreeSet<>();
    private final Set<Table> chosen = new HashSet<>();
    private final Set<Table> excluded;
    private final Set<Table> snapshotted;
    private final Map<Table, String> leftOut = new TreeMap<>();

    /** @param gone the object ids of tables that were read and are no longer listed */
    Census(Ports ports, Notes notes, Instances instances, Set<Integer> gone, Map<Table, TableStream> streams) {
        TableRules rules = ports.rules();
        this.notes = notes;
        this.listed = instances.names();
        this.gone = gone;
        this.streams = streams;
        listed.forEach((objectId, name) -> objects.put(name, objectId));
        Set<Integer> everChosen = notes.ofDatabase().map(DatabaseNote::tables).orElse(Set.of());
        Set<Table> everyName = new TreeSet<>(objects.keySet());
        everyName.addAll(streams.keySet());
        Stream.concat(gone.stream(), listed.keySet().stream())
                .flatMap(id -> notes.of(id).stream())
                .forEach(note -> {
                    everyName.addAll(note.formerNames());
                    everyName.add(note.name());
                    if (!note.name().equals(listed.get(note.objectId()))) {
                        // Of two that have borne the name, the one that has had an offset under it is owed.
                        boolean hadOffset = note.settled() && everChosen.contains(note.objectId());
                        formerObjects.merge(
                                note.name(), note.objectId(), (earlier, later) -> hadOffset ? later : earlier);
                    }
                });

        Set<Table> spelledOut = rules.spelledOut(notes.database());
        this.stored = ports.offsets()
                .read(Stream.concat(everyName.stream(), spelledOut.stream())
                        .distinct()
                        .toList());
        everyName.addAll(stored.keySet());
        names.addAll(everyName);

        // A former name must not change what an entry means among the present ones.
        chosen.addAll(rules.chosen(everyName));
        chosen.removeAll(objects.keySet());
        chosen.addAll(rules.chosen(objects.keySet()));
        streams.values().stream()
                .filter(stream -> stream.hasOffset() && !stream.entry.handsOver())
                .forEach(stream -> chosen.add(stream.table()));
        this.excluded = new HashSet<>(rules.excluded(everyName));
        excluded.addAll(rules.excluded(objects.keySet()));
        this.snapshotted = new HashSet<>(rules.snapshotted(everyName));
        snapshotted.removeAll(objects.keySet());
        snapshotted.addAll(rules.snapshotted(objects.keySet()));

        leaveOutRenamedFromExcluded(spelledOut);
        leaveOutCollisions(rules, instances);
        leftOut.putAll(rules.collisionsElsewhere(
                objects.entrySet().stream()
                        .filter(object -> isRead(object.getKey()))
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, object -> instances.capturedSince(object.getValue()))),
                ports.offsets()));
    }

    Set<Table> names() {
        return names;
    }

    /** The reason, for each captured table that the lists choose and that is not read all the same. */
    Map<Table, String> leftOut() {
        return leftOut;
    }

    Optional<Integer> objectNamed(Table name) {
        return Optional.ofNullable(objects.get(name));
    }

    /** Whether a captured table has that name, and is to be read. */
    boolean isRead(Table name) {
        return objects.containsKey(name) && chosen.contains(name) && !leftOut.containsKey(name);
    }

    boolean isChosen(Table name) {
        return chosen.contains(name);
    }

    boolean isExcluded(Table name) {
        return excluded.contains(name);
    }

    /** Whether the table has borne an excluded name, and has never been read under this one. */
    boolean inheritsExclusion(Table name, int objectId) {
        return excludedFormerName(name, objectId).isPresent();
    }

    boolean maySnapshot(Table name) {
        return snapshotted.contains(name);
    }

    /** Whether a table was being read under that name, and no other name goes on where it stopped. */
    boolean isMissed(Table name) {
        boolean isAnothers =
                owner(name).filter(owner -> !owner.equals(objects.get(name))).isPresent();
        boolean started = offset(name).isPresent();
        if (!chosen.contains(name) || isRead(name) || (objects.containsKey(name) && !(isAnothers && started))) {
            return false;
        }
        return renamedFrom(name)
                .map(objectId -> started
                        && (!isRead(Objects.requireNonNull(listed.get(objectId))) || isStranded(name, objectId)))
                .orElse(started || streams.containsKey(name));
    }

    private boolean isStranded(Table name, int objectId) {
        return notes.of(objectId).filter(note -> note.stranded().contains(name)).isPresent();
    }

    /** The captured table that this name's offset belongs to, if that is called something else by now. */
    Optional<Integer> renamedFrom(Table name) {
        return owner(name).filter(objectId -> listed.containsKey(objectId) && !name.equals(listed.get(objectId)));
    }

    /** The table that the name's offset belongs to. One that an operator has set does not say. */
    private Optional<Integer> owner(Table name) {
        return offset(name)
                .filter(Offset.class::isInstance)
                .map(offset -> ((Offset) offset).sourceObjectId())
                .or(() -> Optional.ofNullable(formerObjects.get(name)));
    }

    /** As this task holds it, or else as it is stored. */
    Optional<StoredOffset> offset(Table name) {
        TableStream stream = streams.get(name);
        return stream != null && stream.hasOffset() ? Optional.of(stream.offset()) : storedOffset(name);
    }

    Optional<StoredOffset> storedOffset(Table name) {
        return Optional.ofNullable(stored.get(name));
    }

    List<Table> namesOtherThan(Table name, int objectId) {
        return Stream.concat(
                        notes.of(objectId).stream().flatMap(note -> note.namesOtherThan(name).stream()),
                        Stream.ofNullable(listed.get(objectId)))
                .filter(other -> !other.equals(name))
                .distinct()
                .toList();
    }

    /** The captured tables that are read, under their present name or a former one. */
    Set<Integer> chosenObjects() {
        Set<Integer> read = new TreeSet<>();
        for (Table name : chosen) {
            objectNamed(name).filter(objectId -> isRead(name)).ifPresent(read::add);
            renamedFrom(name).ifPresent(read::add);
        }
        return read;
    }

    Set<Integer> goneWithOffset() {
        return names.stream()
                .filter(name -> offset(name).isPresent())
                .flatMap(name -> owner(name).stream())
                .filter(gone::contains)
                .collect(Collectors.toSet());
    }

    /** Rule 13: an exclusion follows the table, until the include list spells out its new name. */
    private void leaveOutRenamedFromExcluded(Set<Table> spelledOut) {
        objects.forEach((name, objectId) -> excludedFormerName(name, objectId)
                .filter(former -> chosen.contains(name) && !spelledOut.contains(name))
                .ifPresent(former -> leftOut.put(
                        name,
                        "It was once called " + former
                                + ", which table.exclude.list names. To read it, take that name off the list, or"
                                + " spell out the new one in table.include.list.")));
    }

    private Optional<Table> excludedFormerName(Table name, int objectId) {
        return namesOtherThan(name, objectId).stream()
                .filter(former -> excluded.contains(former) && !wasReadAs(name, objectId))
                .findFirst();
    }

    boolean wasReadAs(Table name, int objectId) {
        return offset(name).filter(offset -> offset.isOf(objectId)).isPresent();
    }

    /** The topic stays with the table that has an offset, else with the one captured first, so every start agrees. */
    private void leaveOutCollisions(TableRules rules, Instances instances) {
        leftOut.putAll(rules.collisions(objects.keySet().stream()
                .filter(this::isRead)
                .sorted(Comparator.comparing((Table name) -> offset(name).isEmpty())
                        .thenComparing(name ->
                                instances.capturedSince(objectNamed(name).orElseThrow()))
                        .thenComparing(Comparator.naturalOrder()))
                .toList()));
    }
}
