package dev.tidemark.checks;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import dev.tidemark.sqlserver.Management;
import dev.tidemark.sqlserver.SqlErrors;
import dev.tidemark.sqlserver.admin.Access;
import dev.tidemark.sqlserver.admin.SetupStatements;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Whether automatic management can create instances, and the connector read them. Nothing is created. */
final class ManagementChecks {
    private static final Duration TIMEOUT = Duration.ofSeconds(8);

    private ManagementChecks() {}

    static void run(CheckRun run) {
        run.settings().database().management().ifPresent(management -> {
            owner(run, management.withTimeout(TIMEOUT));
            newChangeTables(run);
        });
    }

    /** The tables that the connector will enable. */
    static Set<Table> toEnable(CheckRun run) {
        return run.settings().database().management().stream()
                .flatMap(management ->
                        run.reached().stream().flatMap(database -> management.toEnable(database.visible()).stream()))
                .map(Access.VisibleTable::table)
                .collect(Collectors.toSet());
    }

    private static void owner(CheckRun run, Management management) {
        Findings findings = run.findings(Check.GRANTS);
        if (String.valueOf(management.connection().password()).contains("${")) {
            findings.skip("The login that manages capture instances is not tried, since only a worker looks up "
                    + Management.SECRET + ".");
            return;
        }
        List<String> refusals = new ArrayList<>();
        boolean anyAccepted = false;
        for (OpenDatabase database : run.reached()) {
            try {
                run.checkTime();
                management.logIn(database.name()).close();
                anyAccepted = true;
            } catch (DatabaseException error) {
                if (SqlErrors.isLoginRefused(error)
                        || error.kind() == DatabaseException.Kind.PERMANENT
                        || SqlErrors.number(error) == SqlErrors.CANNOT_OPEN_DATABASE) {
                    refusals.add("In " + database + ": " + error.getMessage());
                } else {
                    findings.skip("The check failed in " + database + ". " + error.getMessage());
                }
            }
        }
        Runnable report =
                () -> refusals.forEach(refusal -> findings.add(Finding.Severity.ERROR, Management.USER, refusal));
        if (anyAccepted && run.settings().parks()) {
            run.asAbsences(report);
        } else {
            report.run();
        }
    }

    private static void newChangeTables(CheckRun run) {
        if (run.settings().database().readMode() == ReadMode.DIRECT) {
            run.inEachDatabase(Check.READ_MODE, (database, findings) -> {
                if (database.access().gates().isEmpty()) {
                    findings.add(
                            Finding.Severity.ERROR,
                            Management.MODE,
                            "User " + Text.bracket(database.user().name())
                                    + " could not read the change table of an instance that the connector creates in "
                                    + database
                                    + ". Grant it SELECT on the cdc schema, or set data.query.mode=function.",
                            database.fix(SetupStatements.grantChangeTables(
                                    database.user().name())));
                }
            });
        }
    }
}
