package dev.tidemark.cli.repair;

import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.connector.Tables;
import dev.tidemark.cli.connector.WorkerOffsets;
import dev.tidemark.cli.replay.Replay;
import dev.tidemark.cli.replay.ReplayWatch;
import dev.tidemark.cli.terminal.CommandException;
import dev.tidemark.cli.terminal.Output;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Waits until the connector's stored offsets show that it has done something. */
record OffsetWatch(ConnectApi worker, ConnectorConfig config, Output output) {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    private static final Duration PROBE_EVERY = Duration.ofSeconds(10);

    /** Even in a quiet database, the capture job gives a table's offset a new commit every five minutes. */
    private static final Duration LONGEST_STANDSTILL = Duration.ofMinutes(20);

    /** The wait is over when there are no tables. */
    record Pending(String doing, List<Table> tables) {}

    void await(Function<Stored, Pending> pending) throws InterruptedException {
        Instant probeAt = Instant.now().plus(PROBE_EVERY);
        Instant movedAt = Instant.now();
        List<Optional<StoredOffset>> before = List.of();
        for (Duration pause = SHORTEST_PAUSE;
                ;
                pause = Collections.min(List.of(pause.plus(SHORTEST_PAUSE), LONGEST_PAUSE))) {
            Stored stored = WorkerOffsets.read(worker);
            Pending left = pending.apply(stored);
            if (left.tables().isEmpty()) {
                return;
            }
            ConnectApi.Status status = worker.status();
            if (!status.failures().isEmpty()) {
                throw CommandException.failed(
                        "The connector has failed: " + status.failures().get(0)
                                + "\nNext: run tidemark status, remove the cause, and run repair again.");
            }
            List<Optional<StoredOffset>> offsets = left.tables().stream()
                    .map(table -> Optional.ofNullable(stored.offsets().get(table)))
                    .toList();
            if (!offsets.equals(before)) {
                before = offsets;
                movedAt = Instant.now();
            } else if (Instant.now().isAfter(probeAt)) {
                requireAlive(left.tables(), stored, Duration.between(movedAt, Instant.now()));
                probeAt = Instant.now().plus(PROBE_EVERY);
            }
            output.progress(() -> left.doing() + " " + Tables.list(left.tables())
                    + (status.connector().is("RUNNING")
                            ? ". The worker stores offsets once a minute by default."
                            : ". The connector is " + status.connector().state() + "."));
            Thread.sleep(pause.toMillis());
        }
    }

    /** Connect calls a task RUNNING while a table of it is parked. */
    private void requireAlive(List<Table> tables, Stored stored, Duration standstill) throws InterruptedException {
        Gaps gaps = Gaps.of(config, tables, stored, output);
        if (!gaps.skips().isEmpty()) {
            throw CommandException.failed(
                    "In a new gap: " + Tables.list(List.copyOf(gaps.skips().keySet())) + ".\nNext: run repair again.");
        }
        if (config.keepsCommitOrder()) {
            for (List<Table> ofDatabase : Tables.byDatabase(tables)) {
                requireNoHoldUp(ofDatabase, stored);
            }
        }
        if (standstill.compareTo(LONGEST_STANDSTILL) > 0) {
            throw CommandException.failed(
                    "The connector has stored nothing of " + Tables.list(tables) + " for " + standstill.toMinutes()
                            + " minutes.\nNext: see why in tidemark status and the worker's log, remove the cause, and run repair again.");
        }
        for (Map.Entry<Table, String> blocked : gaps.blocked().entrySet()) {
            if (stored.offsets().containsKey(blocked.getKey())) {
                throw CommandException.failed(blocked.getKey() + " is held up. " + blocked.getValue()
                        + "\nNext: remove the cause, and run repair again.");
            }
        }
    }

    /** In commit order, any table that cannot be read holds up its database, also one that is not being repaired. */
    private void requireNoHoldUp(List<Table> tables, Stored stored) throws InterruptedException {
        ReplayWatch all = Replay.look(
                config, tables, Replay.Plan.asConnector(config, tables.get(0).database(), stored), output);
        for (Table table : all.names()) {
            if (all.of(table).isFound() && all.of(table).error().isPresent()) {
                throw CommandException.failed(
                        "In commit order, the database's tables wait for " + table
                                + ", which cannot be read.\nNext: see why in tidemark status, remove the cause, and run repair again.");
            }
        }
    }
}
