package dev.tidemark.cli.status;

import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cli.connector.Listing;
import dev.tidemark.cli.connector.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Puts into words what the tables' states and Connect's status mean, the worst first. */
record Problems(ConnectApi worker, ConnectApi.Status status) {
    private static final int MOST_REASONS = 10;

    /** The tables are sorted, the worst first. */
    List<Problem> of(List<TableStatus> tables, Map<String, String> unavailable) {
        Map<TableStatus.State, List<TableStatus>> byState =
                tables.stream().collect(Collectors.groupingBy(TableStatus::state, TreeMap::new, Collectors.toList()));
        List<Problem> problems = new ArrayList<>();
        for (TableStatus.State state : TableStatus.State.values()) {
            switch (state) {
                case UNAVAILABLE -> ofDatabases(unavailable).ifPresent(problems::add);
                case FAILED -> status.failures().forEach(failure -> problems.add(failed(failure)));
                case NO_TASK -> noTask().ifPresent(problems::add);
                default ->
                    Optional.ofNullable(byState.get(state))
                            .flatMap(same -> ofTables(state, same))
                            .ifPresent(problems::add);
            }
        }
        return problems;
    }

    private static Optional<Problem> ofDatabases(Map<String, String> unavailable) {
        return unavailable.values().stream()
                .findFirst()
                .map(
                        reason -> error(
                                Listing.names(unavailable) + " " + reason,
                                "run tidemark doctor, which says what is wrong with each. Bring it back before cleanup overtakes its offsets."));
    }

    private Problem failed(String failure) {
        String what = "Connect reports a failure: " + failure;
        String restart = "restart it: " + worker.restartCommand();
        return failure.contains("RecordTooLargeException")
                ? error(
                        what,
                        "the worker's log names the table and the position. If the broker refused the record, later ones may have passed it; a restart sends them again, in order."
                                + " Raise producer.override.max.request.size and the topic's max.message.bytes, and "
                                + restart)
                : error(what, "remove the cause, and " + restart);
    }

    private Optional<Problem> noTask() {
        String found = status.tasks().isEmpty()
                ? "it has no task"
                : "its tasks are "
                        + status.tasks().stream().map(ConnectApi.State::state).collect(Collectors.joining(", "));
        return status.lacksTask()
                ? Optional.of(error(
                        "The connector is RUNNING, but " + found + ".",
                        "a rebalance ends within a minute or so. Otherwise see the worker's log, and restart it: "
                                + worker.restartCommand()))
                : Optional.empty();
    }

    private Optional<Problem> ofTables(TableStatus.State state, List<TableStatus> tables) {
        String names = Tables.list(tables.stream().map(TableStatus::table).toList());
        String reasons = tables.stream()
                .map(TableStatus::problem)
                .filter(Objects::nonNull)
                .distinct()
                .limit(MOST_REASONS)
                .map(reason -> "\n" + reason)
                .collect(Collectors.joining());
        String connector = "The connector is " + status.connector().state() + ", so nothing is sent.";
        return Optional.ofNullable(
                switch (state) {
                    case GAP ->
                        error(
                                "In a gap: " + names + "." + reasons,
                                "run tidemark repair, which goes on past the gap, and sends the rows and deletes that were lost in it.");
                    case MISSING ->
                        error(
                                "No longer captured: " + names + "." + reasons,
                                "run tidemark doctor, or retire the table: see docs/operations.md.");
                    case BLOCKED ->
                        error(
                                "Blocked: " + names + "." + reasons,
                                "remove the cause, and restart the connector: " + worker.restartCommand());
                    case STOPPED, PAUSED ->
                        warning(
                                connector,
                                "resume it before cleanup overtakes its offsets. If it was not halted on purpose, see the worker's log.");
                    case CAPTURE_STALLED ->
                        warning("SQL Server's capture job records nothing for " + names + ".", "run tidemark doctor.");
                    case BEHIND ->
                        warning(
                                "Behind: " + names + "." + reasons,
                                "run tidemark doctor, and see whether the worker's log says what holds the task up.");
                    case WAITING ->
                        warning(
                                "Ahead of the server: " + names + "." + reasons,
                                "run tidemark doctor, and check that the server is not a replica that lags.");
                    default -> null;
                });
    }

    private static Problem error(String what, String next) {
        return new Problem(Problem.Severity.ERROR, what, next);
    }

    private static Problem warning(String what, String next) {
        return new Problem(Problem.Severity.WARNING, what, next);
    }
}
