package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.model.CaptureInstance;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The captured columns of instances that are about to be read. Rule 11: a start must not cost a round trip for each
 * table. An instance is asked for in advance only once, so that one that fails spoils no more than one batch.
 */
final class ColumnsInAdvance {
    private static final Logger LOG = LoggerFactory.getLogger(ColumnsInAdvance.class);
    private static final int INSTANCES_A_BATCH = 64;

    // Both are by the change table's object id.
    private final Set<Integer> asked = new HashSet<>();
    private final Map<Integer, List<CapturedColumn>> columns = new HashMap<>();

    /** Their types follow the source's, so they hold only with the listing that they were read after. */
    void listed(Set<Integer> changeTables) {
        columns.clear();
        asked.retainAll(changeTables);
    }

    void read(Catalog catalog, Collection<CaptureInstance> instances) {
        List<CaptureInstance> fresh = instances.stream()
                .filter(instance -> asked.add(instance.objectId()))
                .toList();
        for (int from = 0; from + 1 < fresh.size(); from += INSTANCES_A_BATCH) {
            try {
                columns.putAll(
                        catalog.capturedColumns(fresh.subList(from, Math.min(fresh.size(), from + INSTANCES_A_BATCH))));
            } catch (DatabaseException error) {
                if (error.kind() == DatabaseException.Kind.CONNECTION) {
                    throw error;
                }
                LOG.debug("Columns are read table by table, which shows whose error this is. {}", error.getMessage());
                return;
            }
        }
    }

    Optional<List<CapturedColumn>> take(CaptureInstance instance) {
        return Optional.ofNullable(columns.remove(instance.objectId()));
    }
}
