package dev.tidemark.cli.connector;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.cli.terminal.CommandException;
import dev.tidemark.cli.terminal.Output;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.connector.CapturedTables;
import dev.tidemark.model.Names;
import dev.tidemark.model.Table;
import dev.tidemark.sqlserver.Logins;
import dev.tidemark.sqlserver.ServerReach;
import dev.tidemark.sqlserver.SqlErrors;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * The captured tables of a connector's databases. Rule 15: one that is away holds up no other, and is never "no tables".
 *
 * @param unavailable the reason, for each database that could not be listed
 */
public record Listing(CapturedTables tables, Map<String, String> unavailable) {

    public static Listing of(ConnectorConfig config, Output output) throws InterruptedException {
        return of(config, List.of(), output);
    }

    /** If each entry begins with a database, no other is asked, or waited for. */
    public static Listing of(ConnectorConfig config, List<String> entries, Output output) throws InterruptedException {
        Set<Table> all = new ConcurrentSkipListSet<>();
        Map<String, String> unavailable = new ConcurrentSkipListMap<>();
        Logins.begin(config.database(), config.databaseList());
        ServerReach server = new ServerReach(config.database().connection());
        Databases.forEach(
                meantBy(entries, config.databases()), ServerReach.AT_A_TIME, "Listing tables", output, database -> {
                    try {
                        all.addAll(server.ask(() -> CapturedTables.in(config, database)));
                    } catch (DatabaseException error) {
                        // The connector reads such a one once it has CDC.
                        boolean tenantInTheMaking =
                                config.databaseList().pattern().isPresent()
                                        && SqlErrors.number(error) == SqlErrors.CDC_NOT_ENABLED;
                        if (!tenantInTheMaking) {
                            unavailable.put(database, String.valueOf(error.getMessage()));
                        }
                    }
                });
        return new Listing(CapturedTables.of(config, all), unavailable);
    }

    private static List<String> meantBy(List<String> entries, List<String> databases) {
        List<List<String>> ofEach = entries.stream()
                .map(Names::parts)
                .map(parts -> databases.stream()
                        .filter(database -> parts.size() == 3 && database.equalsIgnoreCase(parts.get(0)))
                        .toList())
                .toList();
        return ofEach.isEmpty() || ofEach.contains(List.<String>of())
                ? databases
                : ofEach.stream().flatMap(List::stream).distinct().toList();
    }

    /** For a command that must see every table. */
    public Listing requireWhole() {
        if (!unavailable.isEmpty()) {
            throw CommandException.failed(describe(unavailable));
        }
        return this;
    }

    /** The connector's tables that the entries mean, in the databases that answered; with no entries, all of them. */
    public List<Table> choose(List<String> entries) {
        try {
            return Tables.among(tables.chosen(), entries);
        } catch (CommandException notFound) {
            Map<String, String> missed = missedBy(entries);
            throw missed.isEmpty()
                    ? notFound
                    : CommandException.failed(describe(missed)
                            + (tables.chosen().isEmpty()
                                    ? ""
                                    : "\nAs for the other databases: " + notFound.getMessage()));
        }
    }

    /** The unavailable databases that the entries may mean: none, if each begins with a database that answered. */
    public Map<String, String> missedBy(List<String> entries) {
        boolean elsewhere = !entries.isEmpty()
                && entries.stream()
                        .map(Names::parts)
                        .allMatch(parts -> parts.size() == 3
                                && tables.all().stream()
                                        .anyMatch(table -> table.database().equalsIgnoreCase(parts.get(0))));
        return elsewhere ? Map.of() : unavailable;
    }

    public static String describe(Map<String, String> unavailable) {
        return names(unavailable) + " " + unavailable.values().iterator().next()
                + "\nNext: run tidemark doctor, which says what is wrong with each.";
    }

    public static String names(Map<String, String> unavailable) {
        return "Unavailable: " + (unavailable.size() == 1 ? "database " : "databases ")
                + Tables.list(unavailable.keySet()) + ".";
    }
}
