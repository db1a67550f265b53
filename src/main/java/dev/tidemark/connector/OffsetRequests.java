package dev.tidemark.connector;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.debezium.DebeziumOffsets;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.records.Markers;
import dev.tidemark.records.NoteFormat;
import dev.tidemark.records.OffsetFormat;
import dev.tidemark.records.PatternStart;
import dev.tidemark.sqlserver.Logins;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Checks what an operator sends to Connect's offsets API. The worker does the writing. */
public final class OffsetRequests {
    private OffsetRequests() {}

    /** A reset is always allowed, whatever its partition and with no server, so that bad state can be removed. */
    public static void check(Map<String, String> settings, Map<Map<String, ?>, Map<String, ?>> requests) {
        Map<Table, StoredOffset> wanted = new TreeMap<>();
        Set<Table> alone = new TreeSet<>();
        requests.forEach((partition, offset) -> {
            if (offset != null) {
                parse(partition, offset).ifPresent(table -> {
                    wanted.put(table, OffsetFormat.read(offset));
                    if (OffsetFormat.movesAlone(offset)) {
                        alone.add(table);
                    }
                });
            }
        });
        Set<Table> tables = wanted.keySet();
        if (tables.isEmpty()) {
            return;
        }
        ConnectorConfig config = new ConnectorConfig(settings);
        Logins.begin(config.database(), config.databaseList());
        List<CaptureInstance> instances = instancesBeside(config, tables);
        List<Table> known = CapturedTables.of(
                        config,
                        instances.stream()
                                .map(CaptureInstance::table)
                                .distinct()
                                .toList())
                .chosen();
        for (Table table : tables) {
            if (!known.contains(table)
                    && !mayBeFormerName(table, Objects.requireNonNull(wanted.get(table)), instances)) {
                throw new ConnectException("This connector does not read a table " + table + ". "
                        + known.stream()
                                .filter(other -> other.toString().equalsIgnoreCase(table.toString()))
                                .findFirst()
                                .map(other -> "Spell it as the server does: " + other + ".")
                                .orElse("It must have a capture instance and pass the table lists."));
            }
        }
        if (config.keepsCommitOrder()) {
            OrderedMoves.check(wanted, alone, known);
        }
    }

    private static Optional<Table> parse(@Nullable Map<String, ?> partition, Map<String, ?> offset) {
        try {
            if (partition != null && DebeziumOffsets.isPartition(partition)) {
                DebeziumOffsets.read(offset);
                return Optional.empty();
            }
            if (partition != null && PatternStart.isPartition(partition)) {
                PatternStart.read(partition, offset);
                return Optional.empty();
            }
            if (partition != null && NoteFormat.isPartition(partition)) {
                NoteFormat.read(partition, offset);
                return Optional.empty();
            }
            if (partition != null && Markers.isPartition(partition)) {
                Markers.read(offset);
                return Optional.empty();
            }
            Table table = OffsetFormat.table(partition);
            OffsetFormat.read(offset);
            return Optional.of(table);
        } catch (IllegalArgumentException malformed) {
            throw new ConnectException("The offset for " + partition + " is refused. " + malformed.getMessage());
        }
    }

    /** Asks only the databases that the request names, so that one which is away does not block work on another. */
    private static List<CaptureInstance> instancesBeside(ConnectorConfig config, Set<Table> named) {
        try {
            return config.databases().stream()
                    .filter(database -> named.stream().map(Table::database).anyMatch(database::equalsIgnoreCase))
                    .flatMap(database -> CapturedTables.instancesIn(config, database).stream())
                    .toList();

        } catch (DatabaseException error) {
            throw new ConnectException("The offsets cannot be checked, so none was changed. " + error.getMessage());
        }
    }

    /**
     * A renamed table's unread changes go out under its former name, which only the notes hold, and Connect shows none here.
     * So the offset must vouch for it: by a captured table's object id, or by an instance's start, as a gap's ways out do.
     */
    private static boolean mayBeFormerName(Table name, StoredOffset wanted, List<CaptureInstance> instances) {
        return wanted instanceof Offset offset
                && instances.stream()
                        .noneMatch(instance -> instance.table().toString().equalsIgnoreCase(name.toString()))
                && instances.stream()
                        .filter(instance -> instance.table().database().equals(name.database()))
                        .anyMatch(instance -> Objects.equals(offset.sourceObjectId(), instance.sourceObjectId())
                                || offset.position().equals(new Position.Before(instance.startLsn())));
    }
}
