package dev.tidemark.cli.status;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cli.connector.Databases;
import dev.tidemark.cli.connector.Listing;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.connector.Tables;
import dev.tidemark.cli.connector.WorkerOffsets;
import dev.tidemark.cli.terminal.Output;
import dev.tidemark.cli.terminal.Times;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** How a connector is doing: what Connect says of it, and what a restarted task would find in each database. */
public final class ConnectorStatus {
    static final String USUAL_DELAY = "5m";

    private final ConnectApi worker;
    private final ConnectorConfig config;
    private final Output output;
    private final ConnectApi.Status status;
    private final Stored stored;
    private final List<TableStatus> tables = Collections.synchronizedList(new ArrayList<>());
    private final Map<String, String> unavailable = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    private ConnectorStatus(ConnectApi worker, ConnectorConfig config, Output output) {
        this.worker = worker;
        this.config = config;
        this.output = output;
        this.status = worker.status();
        this.stored = WorkerOffsets.read(worker);
    }

    public static ConnectorStatus of(ConnectApi worker, ConnectorConfig config, Output output)
            throws InterruptedException {
        return of(worker, config, output, List.of(), new Times.Length().convert(USUAL_DELAY));
    }

    /** With no entries, of all its tables. */
    static ConnectorStatus of(
            ConnectApi worker, ConnectorConfig config, Output output, List<String> entries, Duration mostDelay)
            throws InterruptedException {
        ConnectorStatus survey = new ConnectorStatus(worker, config, output);
        survey.probe(entries, mostDelay);
        return survey;
    }

    /** The worst first. */
    public List<Problem> problems() {
        Stream<Problem> ofBackfills = backfills().stream()
                .filter(backfill -> backfill.state() == BackfillStatus.State.FAILED)
                .map(backfill -> new Problem(
                        Problem.Severity.ERROR,
                        backfill.text(),
                        "the worker's log says why. Correct or remove its settings, or restart the connector: "
                                + worker.restartCommand()));
        return Stream.concat(new Problems(worker, status).of(tables, unavailable).stream(), ofBackfills)
                .toList();
    }

    public List<String> safeToDrop() {
        return tables.stream()
                .map(TableStatus::safeToDrop)
                .filter(Objects::nonNull)
                .toList();
    }

    ConnectApi.Status status() {
        return status;
    }

    /** The worst first. */
    List<TableStatus> tables() {
        return tables;
    }

    List<BackfillStatus> backfills() {
        return BackfillStatus.of(
                config, stored, tables.stream().map(TableStatus::table).toList());
    }

    Map<String, String> unavailable() {
        return unavailable;
    }

    private void probe(List<String> entries, Duration mostDelay) throws InterruptedException {
        Listing listing = Listing.of(config, entries, output);
        unavailable.putAll(listing.missedBy(entries));
        List<Table> known = known(listing);
        if (known.isEmpty() && !problems().isEmpty()) {
            return;
        }
        Set<Table> wanted = Set.copyOf(Tables.among(known, entries));
        Predicate<Table> shown = table -> entries.isEmpty() || wanted.contains(table);
        StatusProbe probe = new StatusProbe(config, status, stored, mostDelay);
        Set<Table> present = stored.presentNames();
        Map<String, String> unlisted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        unlisted.putAll(listing.unavailable());
        Databases.forEach(Tables.byDatabase(wanted), "Reading on from the stored offsets", output, ofDatabase -> {
            String database = ofDatabase.get(0).database();
            String away = unlisted.get(database);
            if (away == null) {
                try {
                    tables.addAll(probe.of(ofDatabase, shown, output));
                    return;
                } catch (DatabaseException | UndeliverableException ofThisDatabase) {
                    away = String.valueOf(ofThisDatabase.getMessage());
                    unavailable.put(database, away);
                }
            }
            for (Table table : ofDatabase) {
                if (present.contains(table)) {
                    tables.add(TableStatus.unmeasured(
                            table,
                            TableStatus.State.UNAVAILABLE,
                            stored.offsets().get(table),
                            away));
                }
            }
        });
        tables.sort(TableStatus.WORST_FIRST);
    }

    /** A table with an offset and no capture instance is missing, unless the settings no longer ask for it, or a pattern has let its database go. */
    private List<Table> known(Listing listing) {
        Set<Table> all = new TreeSet<>(listing.tables().all());
        stored.offsets().keySet().stream()
                .filter(table -> config.databases().stream().anyMatch(table.database()::equalsIgnoreCase))
                .forEach(all::add);
        return config.tables().apply(all, Table::parts);
    }
}
