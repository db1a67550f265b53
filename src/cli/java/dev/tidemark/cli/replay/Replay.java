package dev.tidemark.cli.replay;

import dev.tidemark.Version;
import dev.tidemark.capture.Capture;
import dev.tidemark.capture.CaptureSettings;
import dev.tidemark.capture.CommitOrder;
import dev.tidemark.capture.Ports;
import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.SnapshotPermit;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.Outbox;
import dev.tidemark.capture.port.Share;
import dev.tidemark.capture.port.TableRules;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.connector.WorkerOffsets;
import dev.tidemark.cli.terminal.Output;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Change;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.SnapshotRow;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.sqlserver.SqlServerDatabase;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/**
 * Reads tables of one database with the connector's own capture, and hands the result to a command instead of Kafka. So
 * a command sees the same order, the same switches between instances and the same gaps as the connector does.
 */
public final class Replay implements AutoCloseable {
    private static final int PAGE_ROWS = 8192;
    private static final long PAGE_BYTES = 16L << 20;
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
    private static final Duration LIST_INTERVAL = Duration.ofSeconds(20);

    /** Someone is waiting for the answer. */
    private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(30);

    /** A table or a database that stays away is the answer here, and no reason to wait. */
    private static final Duration RETRY_TIMEOUT_AS_CONNECTOR = Duration.ofSeconds(5);

    /** Takes what is read. An {@link UndeliverableException} stops that table, as it would in the connector. */
    public interface Reader {
        void change(Change change, Offset current);

        default void snapshotRow(SnapshotRow row, Offset reached) {}
    }

    /**
     * A table begins at its offset or, having none, at {@code start}.
     *
     * @param ofConnector what the connector has stored, as far as known, which says which capture instances to read
     */
    public record Plan(StartFrom start, Stored ofConnector, Manner manner) {
        public static Plan changes(StartFrom start, Stored ofConnector) {
            return new Plan(start, ofConnector, Manner.CHANGES);
        }

        public static Plan changesAndRows(StartFrom start, Stored ofConnector) {
            return new Plan(start, ofConnector, Manner.CHANGES_AND_ROWS);
        }

        /** For {@link Replay#look}. It takes on the tables that a restarted task would, and starts them as that would. */
        public static Plan asConnector(ConnectorConfig config, String database, Stored stored) {
            StartFrom start =
                    config.capture(database, Share.WHOLE, (table, oldest) -> "").startFrom();
            boolean isDebeziums = start instanceof StartFrom.Debezium;
            return new Plan(isDebeziums ? new StartFrom.Latest() : start, stored, Manner.AS_CONNECTOR);
        }
    }

    /** How much is read, and how much of what the connector has stored counts. */
    public enum Manner {
        CHANGES,
        CHANGES_AND_ROWS,
        GLANCE_AT_START,
        GLANCE_AT_OFFSETS,
        AS_CONNECTOR;

        boolean resumes() {
            return this == GLANCE_AT_OFFSETS || this == AS_CONNECTOR;
        }

        int pageRows() {
            return this == CHANGES || this == CHANGES_AND_ROWS ? PAGE_ROWS : 1;
        }
    }

    private final ReplayWatch watch;
    private final SqlServerDatabase database;
    private final Capture capture;

    /** The tables are of one database. {@code warnings} hears of retries and the like. */
    public Replay(ConnectorConfig config, List<Table> tables, Plan plan, Reader reader, Consumer<String> warnings) {
        String name = tables.get(0).database();
        boolean asConnector = plan.manner() == Manner.AS_CONNECTOR;
        CaptureSettings settings = new CaptureSettings(
                name,
                Share.WHOLE,
                plan.start(),
                plan.manner() == Manner.CHANGES_AND_ROWS ? SnapshotMode.INITIAL : SnapshotMode.NO_DATA,
                config.database().readMode(),
                plan.manner().pageRows(),
                PAGE_ROWS,
                PAGE_BYTES,
                PAGE_BYTES,
                POLL_INTERVAL,
                LIST_INTERVAL,
                LIST_INTERVAL,
                asConnector ? RETRY_TIMEOUT_AS_CONNECTOR : RETRY_TIMEOUT,
                true,
                (table, oldest) -> "The oldest commit that can be read is "
                        + oldest.position().lsn() + ".",
                CommitOrder.TABLE);
        this.watch = new ReplayWatch(tables, warnings);
        this.database = new SqlServerDatabase(config.database(), name, () -> {});
        Stored stored = plan.ofConnector().in(name);
        MemoryOffsets offsets = new MemoryOffsets(stored.offsets());
        (asConnector ? stored.notesFor(name, config.databaseList().pattern()) : stored.names()).forEach(offsets::store);
        if (plan.manner().resumes()) {
            stored.offsets()
                    .forEach(
                            (table, offset) -> offsets.store(table, WorkerOffsets.withSnapshot(offset, Snapshot.NONE)));
        }
        TableRules configured = config.rules(config.recordFactory(Version.TEXT, 0));
        TableRules rules = asConnector ? configured : new NamedTables(Set.copyOf(tables), configured);
        this.capture = new Capture(
                settings,
                new Ports(
                        database,
                        rules,
                        offsets,
                        new ToReader(offsets, reader),
                        watch,
                        new SnapshotPermit(config.snapshotRate()),
                        InstantSource.system()));
    }

    /** Finds where each table would begin, and what would stop it there. */
    public static ReplayWatch look(
            ConnectorConfig config, List<Table> tables, StartFrom start, Stored stored, Output output)
            throws InterruptedException {
        return look(config, tables, new Plan(start, stored, Manner.GLANCE_AT_OFFSETS), output);
    }

    /** Finds what the connector would meet next. A late table can be in a gap before it has an offset, which only the notes show. */
    public static ReplayWatch lookOn(ConnectorConfig config, List<Table> tables, Stored stored, Output output)
            throws InterruptedException {
        return stored.offsets().keySet().containsAll(tables)
                ? look(config, tables, new StartFrom.Earliest(), stored, output)
                : look(config, tables, Plan.asConnector(config, tables.get(0).database(), stored), output);
    }

    /** As {@link #look}, but each table begins at {@code start}, in the instances that the connector reads. */
    public static ReplayWatch lookFrom(
            ConnectorConfig config, List<Table> tables, StartFrom start, Stored ofConnector, Output output)
            throws InterruptedException {
        return look(config, tables, new Plan(start, ofConnector, Manner.GLANCE_AT_START), output);
    }

    public static ReplayWatch look(ConnectorConfig config, List<Table> tables, Plan plan, Output output)
            throws InterruptedException {
        try (Replay replay = new Replay(config, tables, plan, (change, current) -> {}, output::note)) {
            replay.look();
            return replay.watch;
        }
    }

    /** Reads until each table is through the newest captured commit, and has had its snapshot if the plan says so. */
    public void catchUp() throws InterruptedException {
        readUntil((table, bound) -> table.hasPassed(bound) && table.hasSnapshot());
        watch.tables().forEach(ReplayWatch.Seen::requireReadable);
    }

    /** Reads just enough to know each table's start, its first change, and what would stop it there. */
    public void look() throws InterruptedException {
        readUntil(
                (table, bound) -> table.hasPassed(bound) || table.firstChange().isPresent());
    }

    /** Reads what has come, and waits as long as the connector would. */
    public void follow() throws InterruptedException {
        Thread.sleep(capture.round().toMillis());
        watch.tables().forEach(ReplayWatch.Seen::requireReadable);
    }

    public ReplayWatch watch() {
        return watch;
    }

    @Override
    public void close() {
        capture.close();
        database.close();
    }

    private void readUntil(BiPredicate<ReplayWatch.Seen, Lsn> done) throws InterruptedException {
        long boundsBefore = watch.boundsRead();
        Optional<Lsn> target = Optional.empty();
        while (true) {
            long retries = watch.retries();
            Duration wait = capture.round();
            if (target.isEmpty() && watch.boundsRead() > boundsBefore) {
                target = watch.bound().map(Bound::lsn);
            }
            if (watch.retries() == retries) {
                watch.reportTablesNotFound();
            }
            Optional<Lsn> upTo = target;
            if (watch.tables().stream()
                    .allMatch(table -> table.isHeldUp()
                            || upTo.filter(lsn -> done.test(table, lsn)).isPresent())) {
                return;
            }
            Thread.sleep(wait.toMillis());
        }
    }

    /** Stands where Kafka would. */
    private final class ToReader implements Outbox {
        private final MemoryOffsets offsets;
        private final Reader reader;

        ToReader(MemoryOffsets offsets, Reader reader) {
            this.offsets = offsets;
            this.reader = reader;
        }

        @Override
        public boolean change(Change change, Offset current, Offset reached, long bytes) {
            watch.changeRead(change);
            reader.change(change, current);
            return true;
        }

        @Override
        public void snapshotRow(SnapshotRow row, Offset reached, long bytes) {
            reader.snapshotRow(row, reached);
        }

        @Override
        public void heartbeat(Table table, Offset offset) {
            offsets.store(table, offset);
        }

        @Override
        public void note(Note note) {
            offsets.store(note);
        }

        @Override
        public void flush() {
            // Nothing is held back.
        }
    }
}
