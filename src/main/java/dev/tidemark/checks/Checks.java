package dev.tidemark.checks;

import dev.tidemark.model.Layout;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The checks of a connector's settings against its server. They only read. */
public final class Checks {
    /**
     * @param layouts one for each table that the connector would read; none if there are errors
     * @param errors why the tables cannot be told
     * @param absences why some databases are left out, while others are not
     */
    public record Tables(List<Layout> layouts, List<Finding> errors, List<Finding> absences) {}

    /** Each takes a connection for as long as the checks run. */
    private static final int MOST_VALIDATED = 50;

    private Checks() {}

    /**
     * What would stop the connector from working. What cannot be checked in time is left to the task, and so is a
     * database that is away while others are not.
     */
    public static List<Finding> fatal(CheckSettings settings) {
        try (CheckRun run = CheckRun.quick(settings, Checks::inGroups)) {
            preconditions(run);
            ManagementChecks.run(run);
            BackfillChecks.run(run);
            FilteringChecks.masks(run);
            List<Finding> lasting = run.errors().stream()
                    .filter(error -> !run.failsAlone(error))
                    .toList();
            return lasting.isEmpty() || stopOnlySomeDatabases(run, lasting) ? List.of() : run.errors();
        }
    }

    /** The part of {@link #unnoticed} that one database can show without the others. */
    public static List<Finding> unnoticedIn(CheckSettings settings, String database) {
        try (CheckRun run = CheckRun.quick(settings, names -> List.of(List.of(database)))) {
            GrantChecks.gatingRoles(run);
            FilteringChecks.masks(run);
            return run.problems().stream()
                    .filter(finding -> finding.check() != Check.CONNECTION)
                    .toList();
        }
    }

    /** What is amiss although no task would ever notice it. */
    public static List<Finding> unnoticed(CheckSettings settings) {
        try (CheckRun run = CheckRun.quick(settings)) {
            TableListChecks.lists(run);
            GrantChecks.gatingRoles(run);
            RecordChecks.columnLists(run);
            HidingChecks.run(run);
            FilteringChecks.masks(run);
            return run.problems().stream()
                    .filter(finding -> finding.check() != Check.CONNECTION)
                    .toList();
        }
    }

    /** Every {@link Check}. One with no finding has passed. {@code offsets} are the connector's, if known. */
    public static List<Finding> all(
            CheckSettings settings, Map<Table, StoredOffset> offsets, Consumer<Check> progress) {
        try (CheckRun run = CheckRun.patient(settings)) {
            run.reached().forEach(database -> database.goBy(offsets));
            run.tell(progress);
            preconditions(run);
            ManagementChecks.run(run);
            RecordChecks.columnLists(run);
            BackfillChecks.run(run);
            KeyChecks.keys(run);
            InstanceChecks.run(run);
            TableHazardChecks.uncapturedColumns(run);
            FilteringChecks.masks(run);
            FilteringChecks.rowSecurity(run);
            TableHazardChecks.collations(run);
            TableHazardChecks.maxTextReplSize(run);
            TableHazardChecks.partitionSwitching(run);
            if (run.isComplete() && run.chosen().isEmpty()) {
                EnumSet.range(Check.READ_MODE, Check.PARTITION_SWITCHING)
                        .forEach(check -> run.findings(check).skip("No table is read."));
            }
            CaptureChecks.agent(run);
            CaptureChecks.captureJob(run);
            CaptureChecks.progress(run);
            CaptureChecks.errors(run);
            CaptureChecks.retention(run);
            CaptureChecks.logReuse(run);
            return run.findings();
        }
    }

    /** What the connector would read, if it may start at all. */
    public static Tables tables(CheckSettings settings) {
        try (CheckRun run = CheckRun.patient(settings)) {
            preconditions(run);
            List<Finding> errors = run.findings().stream()
                    .filter(finding -> !run.failsAlone(finding))
                    .filter(finding -> finding.severity() == Finding.Severity.ERROR
                            || (finding.check() == Check.COLUMNS && finding.isProblem())
                            || (finding.check() == Check.CONNECTION))
                    .toList();
            List<Layout> layouts = new ArrayList<>();
            for (OpenDatabase database : errors.isEmpty() ? run.reached() : List.<OpenDatabase>of()) {
                run.chosenIn(database).forEach(table -> layouts.add(RecordChecks.layout(run, database, table)));
            }
            return new Tables(
                    layouts,
                    errors,
                    run.problems().stream().filter(run::failsAlone).toList());
        }
    }

    private static List<List<String>> inGroups(List<String> names) {
        return IntStream.iterate(0, from -> from < names.size(), from -> from + MOST_VALIDATED)
                .mapToObj(from -> names.subList(from, Math.min(names.size(), from + MOST_VALIDATED)))
                .toList();
    }

    /** Rule 15: under park, a database that has lost its CDC or a grant must not stand in the way of a change for the rest. */
    private static boolean stopOnlySomeDatabases(CheckRun run, List<Finding> errors) {
        List<String> stopped = errors.stream()
                .filter(error -> error.check() == Check.CDC || error.check() == Check.READ_MODE)
                .flatMap(error -> error.fix().stream())
                .map(Fix::database)
                .toList();
        return run.settings().parks()
                && stopped.size() == errors.size()
                && run.reached().stream().anyMatch(database -> database.hasCdc() && !stopped.contains(database.name()));
    }

    private static void preconditions(CheckRun run) {
        TableListChecks.cdc(run);
        TableListChecks.lists(run);
        GrantChecks.gatingRoles(run);
        GrantChecks.readMode(run);
        RecordChecks.columns(run);
        RecordChecks.topics(run);
        HidingChecks.run(run);
    }
}
