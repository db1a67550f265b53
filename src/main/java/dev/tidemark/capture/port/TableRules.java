package dev.tidemark.capture.port;

import dev.tidemark.model.Backfill;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Destination;
import dev.tidemark.model.InstanceLists;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Table;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** What the settings say about one database's tables. An entry of a list is judged against all the names given. */
public interface TableRules {
    /** Those that pass the table lists. */
    Set<Table> chosen(Collection<Table> names);

    /** Those that the exclude list names. */
    Set<Table> excluded(Collection<Table> names);

    /** Those that may have a snapshot without being asked. */
    Set<Table> snapshotted(Collection<Table> names);

    /** The tables that the include list spells out, whether or not they exist. */
    Set<Table> spelledOut(String database);

    /** The reason, for each table whose topic cannot be told from that of a table before it. */
    Map<Table, String> collisions(List<Table> tables);

    /**
     * The reason, for each table whose topic belongs to a table of another database.
     *
     * @param capturedSince tables of which no two collide
     */
    default Map<Table, String> collisionsElsewhere(Map<Table, LocalDateTime> capturedSince, OffsetStore offsets) {
        return Map.of();
    }

    /** @throws UndeliverableException if such rows cannot be made into records */
    Destination destination(Layout layout);

    /** The names of the columns whose values a setting keeps out of records. */
    Set<String> hidden(Layout layout);

    /**
     * Looks at the server for masks and exclusions that match nothing.
     *
     * @return for a layout, why its columns may not be sent for the first time, if there is a reason
     */
    Function<Layout, Optional<String>> unmetExclusions(String database);

    InstanceLists instanceLists();

    /** Whether a transform publishes each of the table's rows as an event, so that one sent again is a second event. */
    default boolean isOutbox(Table table) {
        return false;
    }

    default boolean filtersSnapshot(CaptureInstance instance) {
        return false;
    }

    /** A command that reads with capture runs none. */
    default boolean runsBackfills() {
        return true;
    }

    /** Those that are asked of each table.  */
    default Map<Table, List<Backfill>> backfills(Collection<Table> names) {
        return Map.of();
    }
}
