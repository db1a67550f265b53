package dev.tidemark.config;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.OffsetStore;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Destination;
import dev.tidemark.model.NameFilter;
import dev.tidemark.model.Offset;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.TableNote;
import dev.tidemark.records.Topics;
import dev.tidemark.sqlserver.Catalog;
import dev.tidemark.sqlserver.ConnectionSettings;
import dev.tidemark.sqlserver.DatabaseList;
import dev.tidemark.sqlserver.ListedInstance;
import dev.tidemark.sqlserver.Logins;
import dev.tidemark.sqlserver.Session;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * Settles who has a topic that tables of two databases would both get, such as those of {@code a b} and {@code a_b} under
 * Debezium's names. Their tasks may run on different workers, so each goes by what both can see: the stored offsets, and
 * then the instances' age. Names alone rule out nearly every pair of databases, which then costs no look-up.
 */
final class TopicRivals {
    private static final Duration TIMEOUT = Duration.ofSeconds(8);

    /** The best comes first. */
    private enum Claim {
        STORED_FOR_THIS_TOPIC,
        HAS_AN_OFFSET,
        NONE
    }

    private final DatabaseList databases;
    private final ConnectionSettings connection;
    private final Logins logins;
    private final NameFilter tables;
    private final Topics topics;
    private final Map<String, List<String>> fixedParts = new ConcurrentHashMap<>();

    TopicRivals(DatabaseList databases, ConnectionSettings connection, NameFilter tables, Topics topics) {
        this.databases = databases;
        this.connection = connection.withTimeout(TIMEOUT);
        this.logins = Logins.secondary();
        this.tables = tables;
        this.topics = topics;
    }

    /** @param own one database's tables, of which no two collide, and since when each is captured */
    Map<Table, String> losers(Map<Table, LocalDateTime> own, OffsetStore offsets) {
        List<String> rivals = own.isEmpty() || topics.areShared() ? List.of() : rivalsOf(own.keySet());
        if (rivals.isEmpty()) {
            return Map.of();
        }
        Map<Table, StoredOffset> stored = new HashMap<>(offsets.read(own.keySet()));
        boolean anyIsNew = own.keySet().stream().anyMatch(table -> claim(table, stored) != Claim.STORED_FOR_THIS_TOPIC);
        Map<Table, LocalDateTime> others = new HashMap<>();
        for (String rival : rivals) {
            Map<Table, LocalDateTime> listed = anyIsNew ? listedIn(rival) : Map.of();
            String spelling =
                    listed.keySet().stream().map(Table::database).findAny().orElse(rival);
            Set<Table> known = new HashSet<>(listed.keySet());
            known.addAll(notedIn(spelling, offsets));
            List<Table> chosen = tables.apply(known, Table::parts);
            stored.putAll(offsets.read(chosen));
            chosen.stream()
                    .filter(table -> listed.containsKey(table) || stored.containsKey(table))
                    .forEach(table -> others.put(table, listed.getOrDefault(table, LocalDateTime.MAX)));
        }
        others.putAll(own);
        Map<Table, String> losers = new HashMap<>(topics.losers(bestFirst(others, stored)));
        losers.keySet().retainAll(own.keySet());
        return losers;
    }

    /** Between two that were both stored, neither asks the server, so age must not count. */
    private List<Table> bestFirst(Map<Table, LocalDateTime> since, Map<Table, StoredOffset> stored) {
        Map<Table, Claim> claims =
                since.keySet().stream().collect(Collectors.toMap(table -> table, table -> claim(table, stored)));
        return since.keySet().stream()
                .sorted(Comparator.comparing((Table table) -> claims.get(table))
                        .thenComparing(table ->
                                claims.get(table) == Claim.STORED_FOR_THIS_TOPIC ? LocalDateTime.MIN : since.get(table))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    private Claim claim(Table table, Map<Table, StoredOffset> stored) {
        StoredOffset found = stored.get(table);
        Destination destination = found instanceof Offset offset ? offset.destination() : null;
        if (destination != null && destination.topic().equals(topics.of(table))) {
            return Claim.STORED_FOR_THIS_TOPIC;
        }
        return found == null ? Claim.NONE : Claim.HAS_AN_OFFSET;
    }

    /** The other databases in which some table could have one of these tables' topics. */
    private List<String> rivalsOf(Set<Table> own) {
        String database = own.iterator().next().database();
        List<String> ownTopics =
                own.stream().map(topics::of).map(Topics::folded).toList();
        return databases.names().stream()
                .filter(other -> !other.equalsIgnoreCase(database))
                .filter(other -> {
                    List<String> parts = fixedParts.computeIfAbsent(other, topics::fixedParts);
                    return ownTopics.stream()
                            .anyMatch(topic -> topic.startsWith(parts.get(0))
                                    && parts.stream().allMatch(topic::contains));
                })
                .toList();
    }

    /** Rule 15: a database that is away keeps the topics that it has stored, and holds up no others. */
    private Map<Table, LocalDateTime> listedIn(String database) {
        try (Session session = logins.attempt(() -> Session.open(connection, database))) {
            return new Catalog(session)
                    .instances().stream()
                            .map(ListedInstance::instance)
                            .collect(Collectors.toMap(
                                    CaptureInstance::table,
                                    CaptureInstance::createdAt,
                                    BinaryOperator.minBy(Comparator.naturalOrder())));
        } catch (DatabaseException reportedByItsOwnReader) {
            return Map.of();
        }
    }

    private static List<Table> notedIn(String database, OffsetStore offsets) {
        return offsets.databaseNote(database).stream()
                .flatMap(note -> offsets.tableNotes(database, note.tables()).values().stream())
                .map(TableNote::name)
                .toList();
    }
}
