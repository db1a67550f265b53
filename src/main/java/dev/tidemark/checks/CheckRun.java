package dev.tidemark.checks;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.checks.Finding.Severity;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import dev.tidemark.sqlserver.DatabaseList;
import dev.tidemark.sqlserver.Logins;
import dev.tidemark.sqlserver.admin.Access;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** One run of checks: a connection to each database, and what has been found. What cannot be asked is skipped. */
final class CheckRun implements AutoCloseable {
    /** A check of one table. */
    @FunctionalInterface
    interface TableCheck {
        void run(OpenDatabase database, Table table, Findings findings);
    }

    private final CheckSettings settings;
    private final Duration budget;
    private final Connections connections;
    private final List<Finding> findings = new ArrayList<>();

    private final List<OpenDatabase> reached = new ArrayList<>();
    private final List<String> unreached = new ArrayList<>();
    private final Set<Finding> absences = new HashSet<>();
    private long deadlineNanos;
    private List<Table> chosen = List.of();
    private Consumer<Check> progress = check -> {};

    /** @param budget for opening the databases, and again for the checks: after it, no further one is looked at */
    private CheckRun(CheckSettings settings, Duration timeout, Duration budget) {
        this.settings = settings;
        this.budget = budget;
        this.connections = new Connections(
                settings.database().connection().withTimeout(timeout), new Findings(Check.CONNECTION, findings));
    }

    /** For a caller that cannot wait: Connect's REST calls give up after 90 s. */
    static CheckRun quick(CheckSettings settings) {
        return quick(settings, List::of);
    }

    /** Opens the groups that are picked from the databases, until one has a readable database. The rest count as not reached. */
    static CheckRun quick(CheckSettings settings, Function<List<String>, List<List<String>>> pick) {
        return open(settings, Duration.ofSeconds(8), Duration.ofSeconds(15), pick);
    }

    static CheckRun patient(CheckSettings settings) {
        return open(settings, Duration.ofSeconds(15), Duration.ofHours(1), List::of);
    }

    private static CheckRun open(
            CheckSettings settings,
            Duration timeout,
            Duration budget,
            Function<List<String>, List<List<String>>> pick) {
        CheckRun run = new CheckRun(settings, timeout, budget);
        try {
            run.connect(pick);
            return run;
        } catch (RuntimeException failure) {
            run.close();
            throw failure;
        }
    }

    /** It hears of each check as it starts on a database or a table. */
    void tell(Consumer<Check> listener) {
        progress = listener;
    }

    List<Finding> findings() {
        return List.copyOf(findings);
    }

    List<Finding> problems() {
        return findings.stream().filter(Finding::isProblem).toList();
    }

    List<Finding> errors() {
        return findings.stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .toList();
    }

    /** Rule 15: whether it says only that one database cannot be read, while another can or may. */
    boolean failsAlone(Finding finding) {
        boolean tenantInTheMaking =
                finding.check() == Check.CDC && settings.databases().pattern().isPresent();
        return (tenantInTheMaking || absences.contains(finding)) && (anyIsReadable() || connections.wasCutShort());
    }

    /** What this adds to the findings says only that one database refuses us. */
    void asAbsences(Runnable adding) {
        int before = findings.size();
        adding.run();
        absences.addAll(findings.subList(before, findings.size()));
    }

    CheckSettings settings() {
        return settings;
    }

    /** With or without CDC. */
    List<OpenDatabase> reached() {
        return reached;
    }

    /** As the settings spell them. */
    List<String> unreached() {
        return unreached;
    }

    List<Table> captured() {
        return reached.stream().flatMap(open -> open.captured().stream()).toList();
    }

    /** The tables that the connector would read. */
    List<Table> chosen() {
        return chosen;
    }

    List<Table> chosenIn(OpenDatabase database) {
        return chosen.stream().filter(database.captured()::contains).toList();
    }

    /** Whether every database was listed, without which it cannot be said that a name matches nothing. */
    boolean isComplete() {
        return unreached.isEmpty() && reached.stream().allMatch(OpenDatabase::hasCdc);
    }

    Findings findings(Check check) {
        return new Findings(check, findings);
    }

    /** For a check of what all the databases have together. */
    void overAll(Check check, Consumer<Findings> body) {
        if (isComplete()) {
            attempt(check, "", "", () -> body.accept(findings(check)));
        } else {
            findings(check).skip("Not every database could be listed.");
        }
    }

    void inEachDatabase(Check check, BiConsumer<OpenDatabase, Findings> body) {
        inEachDatabase(check, "", body);
    }

    /** @param needs the rights that the check takes, beyond those of the connector */
    void inEachDatabase(Check check, String needs, BiConsumer<OpenDatabase, Findings> body) {
        skipUnreached(check);
        for (OpenDatabase database : reached) {
            if (database.hasCdc()) {
                attempt(check, " in " + database, needs, () -> {
                    checkTime();
                    body.accept(database, findings(check));
                });
            } else {
                findings(check).skip("CDC is off in " + database + ".");
            }
        }
    }

    /** Any one database will do. */
    void onTheServer(Check check, String needs, BiConsumer<OpenDatabase, Findings> body) {
        if (reached.isEmpty()) {
            skipUnreached(check);
        } else {
            attempt(check, "", needs, () -> body.accept(reached.get(0), findings(check)));
        }
    }

    void inEachTable(Check check, TableCheck body) {
        inEachDatabase(check, (database, found) -> {
            for (Table table : chosenIn(database)) {
                checkTime();
                progress.accept(check);
                body.run(database, table, found);
            }
        });
    }

    void skipUnreached(Check check) {
        unreached.forEach(name -> findings(check).skip("Database " + Text.bracket(name) + " was not reached."));
    }

    void checkTime() {
        if (isLate()) {
            throw new DatabaseException(DatabaseException.Kind.CONTENTION, "The time for checks ran out.", null);
        }
    }

    @Override
    public void close() {
        connections.close();
    }

    private void connect(Function<List<String>, List<List<String>>> pick) {
        Logins.begin(settings.database(), settings.databases());
        deadlineNanos = System.nanoTime() + budget.toNanos();
        List<String> names = connections.list(settings.databases());
        int ofTheServer = findings.size();
        Set<String> opened = new HashSet<>();
        for (List<String> group : pick.apply(names)) {
            if (!anyIsReadable()) {
                connections
                        .open(group, settings.database().columns().instances(), this::isLate)
                        .forEach((name, database) -> {
                            opened.add(name);
                            addOnce(database);
                        });
            }
        }
        names.stream().filter(name -> !opened.contains(name)).forEach(unreached::add);
        // Rule 15: the wait for a database that hangs is not taken from the others' checks.
        deadlineNanos = System.nanoTime() + budget.toNanos();
        absences.addAll(findings.subList(ofTheServer, findings.size()));
        if (names.isEmpty()) {
            unreached.add(DatabaseList.MASTER);
        }
        chosen = settings.tables().apply(captured(), Table::parts);
    }

    private boolean anyIsReadable() {
        return reached.stream().anyMatch(OpenDatabase::hasCdc);
    }

    /** The settings may spell one database in two ways. */
    private void addOnce(OpenDatabase database) {
        if (reached.stream().noneMatch(other -> other.name().equals(database.name()))) {
            reached.add(database);
        }
    }

    private void attempt(Check check, String where, String needs, Runnable body) {
        progress.accept(check);
        try {
            body.run();
        } catch (DatabaseException error) {
            boolean forbidden = !needs.isEmpty() && Access.isDenial(error);
            findings(check)
                    .skip(
                            forbidden
                                    ? "It needs " + needs + where + "."
                                    : "The check failed" + where + ". " + error.getMessage());
        }
    }

    private boolean isLate() {
        return System.nanoTime() - deadlineNanos > 0;
    }
}
