package dev.tidemark.connector;

import dev.tidemark.model.Offset;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Rule 16: a table that goes back alone sends its changes out of the database's order. Connect shows no stored offset
 * here, so which way a request moves a table is not known, and the operator has to say that it may move alone.
 */
final class OrderedMoves {
    private OrderedMoves() {}

    /** @param read the tables that the connector reads, of the databases that the request names */
    static void check(Map<Table, StoredOffset> wanted, Set<Table> alone, List<Table> read) {
        wanted.keySet().stream()
                .filter(table ->
                        !alone.contains(table) && !isSnapshotRequest(Objects.requireNonNull(wanted.get(table))))
                .forEach(table -> requireCompany(table, wanted, alone, read));
    }

    private static void requireCompany(
            Table table, Map<Table, StoredOffset> wanted, Set<Table> alone, List<Table> read) {
        StoredOffset own = Objects.requireNonNull(wanted.get(table));
        for (Table other : read) {
            if (!other.database().equals(table.database()) || alone.contains(other)) {
                continue;
            }
            StoredOffset theirs = wanted.get(other);
            if (theirs == null) {
                throw refusal(table, "It lacks " + other + ".");
            }
            // Offsets that were saved together may be put back together, wherever each one stands.
            if (!wasStored(own) && !point(own).equals(point(theirs))) {
                throw refusal(table, "It has another point for " + other + ".");
            }
        }
    }

    private static boolean isSnapshotRequest(StoredOffset wanted) {
        return wasStored(wanted) && wanted.snapshot().equals(Snapshot.REQUESTED);
    }

    private static boolean wasStored(StoredOffset wanted) {
        return wanted instanceof Offset offset && offset.sourceObjectId() != null;
    }

    private static Object point(StoredOffset wanted) {
        return wanted instanceof Offset offset ? offset.position() : ((StoredOffset.AtTime) wanted).time();
    }

    private static ConnectException refusal(Table table, String fault) {
        return new ConnectException(
                "The offsets are refused. This connector keeps commit order across tables, so a request that moves "
                        + table + " must move all tables of its database to the same point, as tidemark rewind does. "
                        + fault
                        + " If the table is not going back, or its changes may come again out of order, add \"alone\": true to its offset.");
    }
}
