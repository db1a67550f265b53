package dev.tidemark.capture.port;

import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Creates and drops one database's capture instances, for {@code capture.instance.management=automatic}. A call that
 * cannot do its work throws {@link DatabaseException}, whose message says why. Each looks at the server first, so it
 * may be repeated after a failure that leaves its outcome unknown.
 */
public interface InstanceManager {
    /** How long a table must have gained no column before it gets a successor. */
    Duration quietPeriod();

    /** The tables that the include list chooses and that have no instance, with their object ids. */
    Map<Table, Integer> uncaptured();

    /** The ids of the table's columns that would be in its records, were they captured. */
    Set<Integer> wantedColumns(CaptureInstance instance);

    /**
     * Names each of these columns of an instance, with the commit that added it to the table where that is known.
     *
     * @param older the instance that was read at that time, unless it is gone
     */
    Map<String, Optional<Lsn>> whenAdded(
            CaptureInstance instance, Set<Integer> columnIds, Optional<CaptureInstance> older);

    /** Whether this connector created it. */
    boolean owns(CaptureInstance instance);

    /** Returns the name of the table's first instance. */
    String enable(Table table, int objectId);

    /** Returns the name of a new instance with this one's options and columns, and the columns added since. */
    String createSuccessor(CaptureInstance instance);

    /** Drops the older one, provided that the newer one is still there. */
    void drop(CaptureInstance older, CaptureInstance newer);
}
