package dev.tidemark.model;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table's offset remembers of the backfills that the settings ask for.
 *
 * @param failed those that are tried again when the task restarts
 * @param columnsAfter the topic lacks what the columns above this id held before they were captured
 */
public record BackfillLog(
        List<String> done,
        List<String> failed,
        @Nullable Running running,
        @Nullable Integer columnsAfter) {
    public static final BackfillLog NONE = new BackfillLog(List.of(), List.of(), null, null);

    /**
     * @param version of the backfill and of the table's order: "this far" means nothing in another
     * @param read how many keys have been looked up, or rows tested
     * @param key the last row that was tested; empty for a list of keys, and where a setting hides it (rule 13)
     */
    public record Running(String name, String version, long read, List<Snapshot.KeyPart> key) {}

    public BackfillLog at(Running reached) {
        return new BackfillLog(done, only(failed, name -> !name.equals(reached.name())), reached, columnsAfter);
    }

    public BackfillLog withDone(String name) {
        BackfillLog others = keeping(other -> !other.equals(name));
        return name.equals(Backfill.ADDED_COLUMNS)
                ? others
                : new BackfillLog(plus(others.done, name), others.failed, others.running, columnsAfter);
    }

    public BackfillLog withFailed(String name) {
        return new BackfillLog(done, plus(failed, name), running, columnsAfter);
    }

    /** One that is under way starts again, for its own columns and these. */
    public BackfillLog owingColumnsAfter(int columnId) {
        BackfillLog others = withDone(Backfill.ADDED_COLUMNS);
        return new BackfillLog(
                done,
                others.failed,
                others.running,
                columnsAfter == null ? columnId : Math.min(columnsAfter, columnId));
    }

    /** The backfill that a rotation has asked for. */
    public Optional<Backfill> owed() {
        return Optional.ofNullable(columnsAfter)
                .map(id -> new Backfill(Backfill.ADDED_COLUMNS, id.toString(), new Backfill.WithColumnsAfter(id)));
    }

    public BackfillLog keeping(Predicate<String> wanted) {
        return new BackfillLog(
                only(done, wanted),
                only(failed, wanted),
                running != null && wanted.test(running.name()) ? running : null,
                wanted.test(Backfill.ADDED_COLUMNS) ? columnsAfter : null);
    }

    private static List<String> only(List<String> names, Predicate<String> wanted) {
        return names.stream().filter(wanted).toList();
    }

    private static List<String> plus(List<String> names, String name) {
        return Stream.concat(names.stream(), Stream.of(name)).distinct().toList();
    }
}
