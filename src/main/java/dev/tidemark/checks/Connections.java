package dev.tidemark.checks;

import static dev.tidemark.checks.Finding.Severity.ERROR;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.model.InstanceLists;
import dev.tidemark.model.Text;
import dev.tidemark.sqlserver.ConnectionSettings;
import dev.tidemark.sqlserver.DatabaseList;
import dev.tidemark.sqlserver.ServerReach;
import dev.tidemark.sqlserver.Session;
import dev.tidemark.sqlserver.SqlErrors;
import dev.tidemark.sqlserver.admin.Access;
import dev.tidemark.sqlserver.admin.SetupStatements;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Opens databases, several at a time, and says why one cannot be opened. */
final class Connections implements AutoCloseable {
    private sealed interface Outcome {}

    private record Opened(OpenDatabase database) implements Outcome {}

    private record NoSession(DatabaseException error) implements Outcome {}

    private record NoTables(DatabaseException error) implements Outcome {}

    private record NoTime() implements Outcome {}

    private static final int MOST_NAMED = 10;

    private final ConnectionSettings settings;
    private final Findings findings;
    private final ServerReach server;
    private final List<Session> sessions = new CopyOnWriteArrayList<>();
    private boolean ranOutOfTime;
    private boolean triedMaster;
    private @Nullable Access master;

    Connections(ConnectionSettings settings, Findings findings) {
        this.settings = settings;
        this.findings = findings;
        this.server = new ServerReach(settings);
    }

    /** Empty, with a finding, if a pattern yields none. */
    List<String> list(DatabaseList databases) {
        if (databases.pattern().isEmpty()) {
            return databases.names();
        }
        try (Session master = server.ask(() -> Session.open(settings, DatabaseList.MASTER))) {
            List<String> names = databases.refresh(master);
            if (names.isEmpty()) {
                findings.add(
                        ERROR,
                        SettingNames.DATABASE_PATTERN,
                        "database.names.pattern matches no database that the login sees on " + settings
                                + ". It is a regular expression for the whole name, such as tenant_.*, and the login needs VIEW ANY DATABASE.");
            }
            return names;
        } catch (DatabaseException error) {
            if (SqlErrors.number(error) == 0) {
                explainFromDriver(error);
            } else {
                findings.add(ERROR, SettingNames.DATABASE_PATTERN, databases.cannotList(error));
            }
            return List.of();
        }
    }

    /** Those that could be opened, by the names given. There is a finding for each of the others. */
    Map<String, OpenDatabase> open(List<String> names, InstanceLists lists, BooleanSupplier isLate) {
        Map<String, OpenDatabase> opened = new LinkedHashMap<>();
        Map<String, List<String>> refusedWith = new LinkedHashMap<>();
        outcomes(names, name -> open(name, lists, isLate)).forEach((name, outcome) -> {
            if (outcome instanceof Opened open) {
                opened.put(name, open.database());
            } else if (outcome instanceof NoSession failed && SqlErrors.isLoginRefused(failed.error())) {
                refusedWith
                        .computeIfAbsent(String.valueOf(failed.error().getMessage()), unused -> new ArrayList<>())
                        .add(Text.bracket(name));
            } else if (outcome instanceof NoSession failed) {
                explain(name, failed.error());
            } else if (outcome instanceof NoTables failed) {
                findings.add(
                        failed.error().kind() == DatabaseException.Kind.PERMANENT ? ERROR : Finding.Severity.SKIPPED,
                        SettingNames.DATABASES,
                        "Cannot list the tables of database " + Text.bracket(name) + ". "
                                + failed.error().getMessage());
            } else {
                ranOutOfTime = true;
                findings.skip("The time for checks ran out before " + Text.bracket(name) + ".");
            }
        });
        refusedWith.forEach(this::explainRefusal);
        return opened;
    }

    /** Whether the server answers, and a database that might too was left untried. */
    boolean wasCutShort() {
        return ranOutOfTime && server.hasAnswered();
    }

    @Override
    public void close() {
        sessions.forEach(Session::close);
    }

    private static Map<String, Outcome> outcomes(List<String> names, Function<String, Outcome> open) {
        ExecutorService pool = Executors.newFixedThreadPool(ServerReach.AT_A_TIME);
        try {
            Map<String, CompletableFuture<Outcome>> pending = new LinkedHashMap<>();
            names.forEach(name -> pending.computeIfAbsent(
                    name, unused -> CompletableFuture.supplyAsync(() -> open.apply(name), pool)));
            // All end before a failure is thrown, so that every session gets closed.
            CompletableFuture.allOf(pending.values().toArray(CompletableFuture<?>[]::new))
                    .join();
            Map<String, Outcome> outcomes = new LinkedHashMap<>();
            pending.forEach((name, outcome) -> outcomes.put(name, outcome.join()));
            return outcomes;
        } finally {
            pool.shutdown();
        }
    }

    private Outcome open(String database, InstanceLists lists, BooleanSupplier isLate) {
        Optional<Session> session;
        try {
            session = isLate.getAsBoolean()
                    ? Optional.empty()
                    : Optional.of(server.ask(() -> Session.open(settings, database)));
        } catch (DatabaseException error) {
            return new NoSession(error);
        }
        session.ifPresent(sessions::add);
        try {
            return session.isEmpty() ? new NoTime() : new Opened(new OpenDatabase(session.get(), lists));
        } catch (DatabaseException error) {
            return new NoTables(error);
        }
    }

    private void explain(String database, DatabaseException error) {
        int number = SqlErrors.number(error);
        if (number == 0 && !server.hasAnswered()) {
            explainFromDriver(error);
        } else if (number == SqlErrors.CANNOT_OPEN_DATABASE) {
            explainFromMaster(database);
        } else {
            findings.add(ERROR, SettingNames.DATABASES, cannotOpen(database) + ". " + error.getMessage());
        }
    }

    private void explainRefusal(String error, List<String> databases) {
        String which = databases.size() == 1
                ? "database " + databases.get(0)
                : "databases " + databases.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                        + (databases.size() > MOST_NAMED ? " and " + (databases.size() - MOST_NAMED) + " more" : "");
        findings.add(
                ERROR,
                settings.user() == null ? SettingNames.USER : SettingNames.SECRET,
                "Cannot log in to " + which + " on " + settings + ". " + error);
    }

    private void explainFromDriver(DatabaseException error) {
        String message = "Cannot connect to " + settings + ". " + error.getMessage();
        if (SqlErrors.isCertificateError(error)) {
            findings.addOnce(ERROR, SettingNames.HOSTNAME, message);
        } else if (error.kind() == DatabaseException.Kind.CONNECTION) {
            findings.addOnce(
                    ERROR,
                    SettingNames.HOSTNAME,
                    message
                            + " Check database.hostname, database.port and any driver.* setting. If the server is only slow, raise driver.loginTimeout.");
        } else {
            // The driver names a property that it refuses in its text, if at all.
            String text = String.valueOf(error.getMessage()).toLowerCase(Locale.ROOT);
            String setting = settings.driver().keySet().stream()
                    .filter(property -> text.contains(property.toLowerCase(Locale.ROOT)))
                    .findFirst()
                    .map(property -> "driver." + property)
                    .orElse(SettingNames.HOSTNAME);
            findings.addOnce(ERROR, setting, message + " Check the driver.* settings.");
        }
    }

    /** The server gives one error for a database that is missing, closed or forbidden. */
    private void explainFromMaster(String database) {
        String state = stateOf(database);
        String login = settings.user();
        if (state.equals("ONLINE") && login != null) {
            findings.add(
                    ERROR,
                    SettingNames.DATABASES,
                    cannotOpen(database) + ". It exists, so the login most likely has no user in it.",
                    new Fix(database, SetupStatements.createUser(login)));
        } else {
            String reason = state.isEmpty()
                    ? "There is no such database, or the login may not see it. Check its spelling."
                    : "It is " + state + ", and must be ONLINE with a user for the login.";
            findings.add(ERROR, SettingNames.DATABASES, cannotOpen(database) + ". " + reason);
        }
    }

    /** One connection serves all, and a master that cannot be opened is tried once. */
    private String stateOf(String database) {
        try {
            if (!triedMaster) {
                triedMaster = true;
                Session session = Session.open(settings, DatabaseList.MASTER);
                sessions.add(session);
                master = new Access(session);
            }
            return master == null ? "" : master.stateOf(database).orElse("");
        } catch (DatabaseException noMaster) {
            master = null;
            return "";
        }
    }

    private String cannotOpen(String database) {
        return "Cannot open database " + Text.bracket(database) + " on " + settings;
    }
}
