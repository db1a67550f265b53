package dev.tidemark.cli.status;

import dev.tidemark.Version;
import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.TableState;
import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.connector.WorkerOffsets;
import dev.tidemark.cli.replay.Replay;
import dev.tidemark.cli.replay.ReplayWatch;
import dev.tidemark.cli.terminal.Output;
import dev.tidemark.cli.terminal.Times;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Change;
import dev.tidemark.model.CommitTime;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.records.RecordFactory;
import dev.tidemark.sqlserver.admin.Inspector;
import dev.tidemark.task.worker.RecordLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Works out each table's status by trying to read on from its stored offset, as a restarted task would. */
final class StatusProbe {
    private static final String NOT_STORED =
            "A table is starting until Connect has stored its first offset, within the worker's offset.flush.interval.ms."
                    + " A table with no key takes its start only after the snapshots that are ahead of it. If it takes longer, the worker's log says why: often a missing topic, or a schema registry that is down.";

    private final ConnectorConfig config;
    private final ConnectApi.Status connector;
    private final Stored stored;
    private final Duration mostDelay;

    StatusProbe(ConnectorConfig config, ConnectApi.Status connector, Stored stored, Duration mostDelay) {
        this.config = config;
        this.connector = connector;
        this.stored = stored;
        this.mostDelay = mostDelay;
    }

    /** The tables are of one database. A name that a task would not read, as after a rename, gets no status. */
    List<TableStatus> of(List<Table> tables, Predicate<Table> shown, Output output) throws InterruptedException {
        String database = tables.get(0).database();
        RecordFactory records = config.recordFactory(Version.TEXT, 0);
        RecordLimit limit = RecordLimit.of(config);
        RecordLimit asJson = RecordLimit.withDefaultConverter(config);
        Map<Table, String> doubts = new HashMap<>();
        Replay.Reader tryRecords = (change, current) -> {
            List<SourceRecord> made = new ArrayList<>();
            records.change(change, current, current, made);
            Position position = new Position.Inside(
                    change.key(),
                    change.layout().captureInstance(),
                    config.database().readMode());
            Table table = change.layout().table();
            made.forEach(record -> limit.check(record, table, position, false));
            try {
                made.forEach(record -> asJson.check(record, table, position, false));
            } catch (UndeliverableException tooLarge) {
                doubts.putIfAbsent(
                        table, "If the workers' converter is for JSON, the table is parked. " + tooLarge.getMessage());
            }
        };
        try (limit;
                asJson;
                Replay replay = new Replay(
                        config, tables, Replay.Plan.asConnector(config, database, stored), tryRecords, output::note);
                Inspector inspector = new Inspector(config.database(), database)) {
            replay.look();
            ReplayWatch watch = replay.watch();
            Optional<Table> holdUp = watch.names().stream()
                    .filter(table -> errorOf(watch.of(table)).isPresent())
                    .findFirst();
            List<TableStatus> statuses = new ArrayList<>();
            for (Table table : watch.names().stream().filter(shown).toList()) {
                output.progress(() -> "Counting the changes that wait in " + table);
                if (watch.of(table).isFound() || watch.of(table).firstChange().isPresent()) {
                    statuses.add(inOrder(status(table, watch, inspector, doubts.get(table)), holdUp));
                } else {
                    watch.whyLeftOut(table)
                            .ifPresent(why -> statuses.add(TableStatus.unmeasured(
                                    table,
                                    TableStatus.State.BLOCKED,
                                    stored.offsets().get(table),
                                    why)));
                }
            }
            return statuses;
        }
    }

    /** The look reads each table by itself. In commit order, one that cannot be read holds up the others of its database. */
    private TableStatus inOrder(TableStatus alone, Optional<Table> holdUp) {
        if (!config.keepsCommitOrder() || !streams() || holdUp.isEmpty()) {
            return alone;
        }
        return switch (alone.state()) {
            case STREAMING, BEHIND ->
                alone.with(
                        TableStatus.State.BLOCKED,
                        "In commit order, the database's tables wait for " + holdUp.get() + ", which cannot be read.");
            case MISSING ->
                alone.with(alone.state(), alone.problem() + " In commit order, the other tables wait for it.");
            default -> alone;
        };
    }

    /** @param doubt what may hold the table up, which only the task can tell */
    private TableStatus status(Table table, ReplayWatch watch, Inspector inspector, @Nullable String doubt) {
        ReplayWatch.Seen seen = watch.of(table);
        StoredOffset offset = stored.offsets().get(table);
        String safeToDrop = offset instanceof Offset exact
                ? inspector
                        .safeToDrop(
                                table,
                                exact,
                                start -> !config.marksTransactions() || stored.isMarkedBelow(table.database(), start))
                        .orElse(null)
                : null;
        String position = offset == null ? null : WorkerOffsets.describe(offset);
        String problem =
                errorOf(seen).map(Throwable::getMessage).or(seen::waitsFor).orElse(offset == null ? NOT_STORED : null);
        Optional<Instant> captured = watch.bound().map(Bound::commitTime).map(CommitTime::instant);
        Optional<Duration> captureDelay = watch.bound()
                .flatMap(bound ->
                        captured.map(time -> Times.between(time, bound.now().instant())));
        boolean measurable = streams() && (seen.firstChange().isPresent() || (offset != null && !seen.isHeldUp()));
        if (!measurable || watch.bound().isEmpty()) {
            TableStatus.State state = state(watch, seen, offset, Duration.ZERO);
            return new TableStatus(
                    table,
                    state,
                    position,
                    null,
                    null,
                    millis(captureDelay),
                    null,
                    streams() || offset == null ? problem : null,
                    safeToDrop);
        }
        Bound bound = watch.bound().get();
        long waiting = seen.firstChange()
                .map(first -> inspector.countFrom(first, bound.lsn(), TableStatus.MOST_COUNTED))
                .orElse(0L);
        Duration delay = seen.firstChange()
                .map(Change::commitTime)
                .flatMap(oldest -> captured.map(newest -> Times.between(oldest.instant(), newest)))
                .orElse(Duration.ZERO);
        TableStatus.State state = state(watch, seen, offset, delay);
        return new TableStatus(
                table,
                state,
                position,
                waiting,
                delay.toMillis(),
                millis(captureDelay),
                millis(timeLeft(seen, bound)),
                problem == null && state == TableStatus.State.BEHIND ? doubt : problem,
                safeToDrop);
    }

    /** An offset that an operator set has no commit time, so its first change stands in. */
    private Optional<Duration> timeLeft(ReplayWatch.Seen seen, Bound bound) {
        return seen.start()
                .map(Offset::commitTime)
                .or(() -> seen.firstChange().map(Change::commitTime).map(CommitTime::local))
                .map(committed -> Duration.between(bound.now().local(), committed.plus(config.assumedRetention())))
                .map(left -> left.isNegative() ? Duration.ZERO : left);
    }

    private TableStatus.State state(
            ReplayWatch watch, ReplayWatch.Seen seen, @Nullable StoredOffset offset, Duration delay) {
        boolean snapshotting = offset != null && !offset.snapshot().equals(Snapshot.NONE);
        if (!streams() && offset != null && !snapshotting) {
            return TableStatus.State.COMPLETED;
        }
        if (errorOf(seen).isPresent() && streams()) {
            TableStatus.State other =
                    seen.state() == TableState.MISSING ? TableStatus.State.MISSING : TableStatus.State.BLOCKED;
            return seen.isInGap() ? TableStatus.State.GAP : other;
        }
        if (!connector.failures().isEmpty()) {
            return TableStatus.State.FAILED;
        }
        if (!connector.connector().is("RUNNING")) {
            return connector.connector().is("PAUSED") ? TableStatus.State.PAUSED : TableStatus.State.STOPPED;
        }
        if (connector.lacksTask()) {
            return TableStatus.State.NO_TASK;
        }
        if (watch.isCaptureStalled()) {
            return TableStatus.State.CAPTURE_STALLED;
        }
        if (delay.compareTo(mostDelay) > 0) {
            return TableStatus.State.BEHIND;
        }
        if (offset == null) {
            return TableStatus.State.STARTING;
        }
        if (seen.waitsFor().isPresent()) {
            return TableStatus.State.WAITING;
        }
        return snapshotting ? TableStatus.State.SNAPSHOTTING : TableStatus.State.STREAMING;
    }

    /** A former name that has handed over during the look is not missing. */
    private static Optional<UndeliverableException> errorOf(ReplayWatch.Seen seen) {
        return seen.error().filter(error -> seen.isFound());
    }

    private boolean streams() {
        return config.snapshotMode() != SnapshotMode.INITIAL_ONLY;
    }

    private static @Nullable Long millis(Optional<Duration> length) {
        return length.map(Duration::toMillis).orElse(null);
    }
}
