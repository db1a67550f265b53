package dev.tidemark.connector;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.checks.Checks;
import dev.tidemark.checks.Finding;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Table;
import dev.tidemark.sqlserver.Logins;
import dev.tidemark.sqlserver.Session;
import dev.tidemark.sqlserver.SqlErrors;
import dev.tidemark.sqlserver.admin.Access;
import dev.tidemark.task.Threads;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs what no task would notice, such as a table that its gating role hides. It does so at the start and when it finds
 * that the captured tables have changed, and not in validation, which a worker may run many times. Each look takes a
 * login, so it looks rarely, and at one database at a time where there are many.
 */
final class ServerWarnings {
    private static final Logger LOG = LoggerFactory.getLogger(ServerWarnings.class);

    /** The catalog marks a table as captured even where the list of instances leaves it out. */
    private record Captured(Set<Table> marked, List<Table> listed) {}

    private static final int FEW_DATABASES = 8;
    /** Five minutes by default. A table that is found late loses nothing by it. */
    private static final int DISCOVERIES_BETWEEN_LOOKS = 15;

    private final ConnectorConfig config;
    private final Logins logins;
    private final Map<String, Captured> captured = new HashMap<>();
    private final Set<String> withoutCdc = new HashSet<>();
    private boolean warnedOfMergedTenants;
    private Set<String> standing = Set.of();

    ServerWarnings(ConnectorConfig config) {
        this.config = config;
        this.logins = Logins.secondary();
    }

    void watch() throws InterruptedException {
        while (true) {
            List<String> databases = databases();
            captured.keySet().retainAll(Set.copyOf(databases));
            if (databases.size() <= FEW_DATABASES) {
                lookAtAll(databases);
            } else {
                lookAtEach(databases);
            }
            Threads.pause(config.discoveryInterval().multipliedBy(DISCOVERIES_BETWEEN_LOOKS));
        }
    }

    private List<String> databases() {
        try {
            return config.databaseList().pattern().isEmpty()
                    ? config.databases()
                    : logins.attempt(config.databaseList()::refresh);
        } catch (DatabaseException reportedByTheTasks) {
            return List.of();
        }
    }

    private void lookAtAll(List<String> databases) {
        boolean changed = false;
        for (String database : databases) {
            changed |= look(database);
        }
        if (changed) {
            logNewOnes();
            warnOfMergedTenants();
        }
    }

    private void lookAtEach(List<String> databases) throws InterruptedException {
        for (String database : databases) {
            if (look(database)) {
                warnOfMergedTenants();
                Finding.briefly(Checks.unnoticedIn(config.checks(), database)).forEach(text -> LOG.warn("{}", text));
            }
            Threads.pause(config.discoveryInterval());
        }
    }

    /** Returns whether its captured tables have changed. A database that is away is for its tasks to report. */
    private boolean look(String database) {
        try (Session session =
                logins.attempt(() -> Session.open(config.database().connection(), database))) {
            Captured now = capturedOn(session);
            withoutCdc.remove(database);
            return !now.equals(captured.put(database, now));
        } catch (DatabaseException error) {
            if (SqlErrors.number(error) == SqlErrors.CDC_NOT_ENABLED && withoutCdc.add(database)) {
                LOG.error(
                        "CDC is not enabled in database {}, so none of its tables is read. In that database, run: EXEC sys.sp_cdc_enable_db;",
                        database);
            }
            return false;
        }
    }

    private static Captured capturedOn(Session session) {
        return new Captured(
                new Access(session)
                        .tables().stream()
                                .filter(Access.VisibleTable::captured)
                                .map(Access.VisibleTable::table)
                                .collect(Collectors.toSet()),
                CapturedTables.listedOn(session));
    }

    private List<Table> chosen() {
        return CapturedTables.of(
                        config,
                        captured.values().stream()
                                .flatMap(ofDatabase -> ofDatabase.listed().stream())
                                .toList())
                .chosen();
    }

    private void warnOfMergedTenants() {
        if (!warnedOfMergedTenants && !config.transforms().isEmpty()) {
            config.checks().mergedTenants().apply(chosen()).ifPresent(warning -> {
                warnedOfMergedTenants = true;
                LOG.warn("{}", warning);
            });
        }
    }

    private void logNewOnes() {
        if (chosen().isEmpty()) {
            LOG.warn("No captured table passes the table lists, so nothing is sent until one does.");
        }
        List<Finding> findings = Checks.unnoticed(config.checks());
        List<Finding> fresh = findings.stream()
                .filter(finding -> !standing.contains(finding.text()))
                .toList();
        Finding.briefly(fresh).forEach(text -> LOG.warn("{}", text));
        standing = findings.stream().map(Finding::text).collect(Collectors.toSet());
    }
}
