package dev.tidemark.simulation;

import dev.tidemark.capture.port.BackfillSource;
import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.ChangeDatabase;
import dev.tidemark.capture.port.ChangeRow;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.History;
import dev.tidemark.capture.port.Page;
import dev.tidemark.capture.port.PageBatch;
import dev.tidemark.capture.port.PageRequest;
import dev.tidemark.capture.port.RowSource;
import dev.tidemark.model.Backfill;
import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.CommitTime;
import dev.tidemark.model.InstanceColumns;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Operation;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Values;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Capture's port to the simulated server. As on a real one, a statement finds an instance by its name alone. */
@SuppressWarnings("StaticAssignmentOfThrowable")
class Connection implements ChangeDatabase {
    static final long ROW_BYTES = 100;
    static final Values.Unreadable UNREADABLE = new Values.Unreadable("it is the schedule's bad value");

    /** Errors are made once: their stack traces would cost more than a round does. */
    static final DatabaseException DEADLOCK = error(DatabaseException.Kind.CONTENTION, "Error 1205.");

    private static final DatabaseException RESET = error(DatabaseException.Kind.CONNECTION, "Connection reset.");
    static final DatabaseException NO_OBJECT = error(DatabaseException.Kind.MISSING, "Error 208.");
    private static final DatabaseException BAD_RANGE = error(DatabaseException.Kind.MISSING, "Error 313.");

    private final Server server;
    private final Scenario scenario;
    private final ReadMode mode;
    private final Consumer<Step> steps;
    private int snapshotThreads = 1;
    private Dice rangeDice;
    private int era = -1;
    private boolean toReplica;
    private Database view;
    private Database lastListed;
    private long lastBound;
    private boolean marksUnknown;

    Connection(Server server, Scenario scenario, ReadMode mode, Consumer<Step> steps) {
        this.server = server;
        this.scenario = scenario;
        this.mode = mode;
        this.steps = steps;
    }

    /** The database as the last statement found it. */
    Database view() {
        return view;
    }

    /** The database as the last list of instances showed it. */
    Database lastListed() {
        return lastListed;
    }

    boolean isCut() {
        return era != server.connectionEra();
    }

    long lastBound() {
        return lastBound;
    }

    void splitSnapshots(int threads, Dice dice) {
        snapshotThreads = threads;
        rangeDice = dice;
    }

    /** The next reading of the marks gives NULL. */
    void hideMarksOnce() {
        marksUnknown = true;
    }

    @Override
    public History connect() {
        era = -1;
        steps.accept(Step.CONNECT);
        History history = server.history();
        era = server.connectionEra();
        toReplica = history.readOnly();
        return history;
    }

    @Override
    public String name() {
        return "shop";
    }

    /** Ours leave out the table's fourth column. Another team's instance has it, or lacks the third. */
    @Override
    public InstanceColumns columns(CaptureInstance instance) {
        Set<Integer> all = Set.of(1, 2, 3, 4);
        Set<Integer> foreign = instance.objectId() % 2 == 0 ? all : Set.of(1, 2);
        return new InstanceColumns(
                instance.name().endsWith(Instance.FOREIGN) ? foreign : Set.of(1, 2, 3), 4, all, Set.of());
    }

    @Override
    public Layout layout(CaptureInstance instance) {
        return Schemas.layout(instance, scenario.keyKind);
    }

    @Override
    public String snapshotOrder(CaptureInstance instance) {
        return "id";
    }

    @Override
    public Optional<Bound> bound(Lsn previousBound) {
        Database database = execute(Step.BOUND);
        lastBound = database.bound();
        if (database.captured() == 0) {
            return Optional.empty();
        }
        long previous = Lsns.number(previousBound);
        boolean noTransaction = false;
        for (Commit commit : database.log()) {
            noTransaction |= commit.lsn() > previous && commit.edits().isEmpty() && database.maps(commit);
        }
        CommitTime now = new CommitTime(
                LocalDateTime.ofEpochSecond(server.now().getEpochSecond(), 0, ZoneOffset.UTC), server.now());
        return Optional.of(new Bound(
                Lsns.lsn(lastBound), database.log().get(database.captured() - 1).time(), now, noTransaction));
    }

    @Override
    public List<CaptureInstance> instances() {
        Database database = execute(Step.INSTANCES);
        lastListed = database;
        List<CaptureInstance> listed = new ArrayList<>();
        for (Instance instance : database.instances()) {
            boolean hidden =
                    scenario.newInstance == Scenario.NewInstance.SHOWS_NO_START && instance.mark() > database.bound();
            // Newest first, since nothing promises an order.
            listed.add(
                    0,
                    new CaptureInstance(
                            instance.name(),
                            instance.tableName(),
                            instance.objectId(),
                            instance.sourceObjectId(),
                            hidden ? Lsn.ZERO : Lsns.lsn(instance.mark()),
                            instance.enabling().time().local(),
                            false,
                            List.of(),
                            List.of(),
                            List.of()));
        }
        return listed;
    }

    @Override
    public Set<CaptureInstance> mayHaveChanges(Map<CaptureInstance, Position> positions, Lsn bound) {
        Database database = execute(Step.PROBE);
        long upTo = Lsns.number(bound);
        Set<CaptureInstance> changed = new HashSet<>();
        positions.forEach((listed, position) -> {
            Instance instance = open(database, listed, position, upTo);
            Position wholeCommits =
                    position instanceof Position.Inside ? new Position.Before(position.lsn()) : position;
            if (!ChangeTable.rows(database, instance, mode, wholeCommits, upTo, 1)
                    .isEmpty()) {
                changed.add(listed);
            }
        });
        return changed;
    }

    /** As on a real server, anything can happen between the statements of a batch. */
    @Override
    public PageBatch pages(List<PageRequest> requests, long maxBytes) {
        execute(Step.BATCH);
        List<Page> pages = new ArrayList<>();
        long room = maxBytes;
        for (PageRequest request : requests) {
            Page page = page(request.instance(), request.after(), request.upTo(), request.maxRows(), room);
            pages.add(page);
            room -= page.bytes();
            if (page.cutShort() || (room <= 0 && pages.size() < requests.size())) {
                return new PageBatch(pages, Map.of());
            }
        }
        return new PageBatch(
                pages,
                lowWaterMarks(requests.stream().map(PageRequest::instance).toList()));
    }

    /** Reads at READ COMMITTED: a row that cleanup deletes before the scan reaches it is silently not there. */
    @Override
    public Page page(CaptureInstance listed, Position after, Lsn upTo, int maxRows, long maxBytes) {
        Database start = execute(Step.PAGE);
        long end = Lsns.number(upTo);
        Layout layout = Schemas.layout(listed, scenario.keyKind);
        List<ChangeRow> rows = new ArrayList<>();
        long bytes = 0;
        Instance scanned = open(start, listed, after, end);
        List<ChangeTable.Row> ahead = ChangeTable.rows(start, scanned, mode, after, end, maxRows);
        for (int next = 0; next < ahead.size() && rows.size() < maxRows; next++) {
            Database database = execute(Step.NEXT_ROW);
            Instance instance = find(database, listed);
            if (!instance.equals(scanned)) {
                scanned = instance;
                Position reached = rows.isEmpty()
                        ? after
                        : new Position.Inside(rows.get(rows.size() - 1).key(), listed.name(), mode);
                ahead = ChangeTable.rows(database, instance, mode, reached, end, maxRows);
                next = -1;
                continue;
            }
            ChangeTable.Row row = ahead.get(next);
            CommitTime time = database.maps(row.commit()) ? row.commit().time() : null;
            Object[] values = row.values();
            values[1] = row.edit().id() == scenario.unreadableEdit ? UNREADABLE : values[1];
            long size = scenario.isLarge(row.edit()) ? scenario.maxBytes / 2 : ROW_BYTES;
            rows.add(new ChangeRow(row.key(), time, layout, new byte[] {2}, values, size));
            bytes += size;
            if (bytes >= maxBytes && row.operation() != Operation.BEFORE_UPDATE && rows.size() < maxRows) {
                return new Page(rows, true);
            }
        }
        return new Page(rows, false);
    }

    @Override
    public void readRowsAtOldKeys(
            CaptureInstance instance, Lsn commit, Lsn firstSeqval, Lsn lastSeqval, Consumer<Object[]> rows) {
        rowsAfter(instance, List.of())
                .next(Source.KEYS, Long.MAX_VALUE)
                .rows()
                .forEach(row -> rows.accept(row.values()));
    }

    @Override
    public Map<CaptureInstance, Lsn> lowWaterMarks(Collection<CaptureInstance> instances) {
        Database database = execute(Step.MARKS);
        Map<CaptureInstance, Lsn> marks = new HashMap<>();
        for (CaptureInstance listed : instances) {
            Instance instance = database.named(listed.name());
            if (instance != null && !marksUnknown && showsMark(database, instance)) {
                marks.put(listed, Lsns.lsn(instance.mark()));
            }
        }
        marksUnknown = false;
        return marks;
    }

    @Override
    public Optional<LocalDateTime> commitTime(Lsn lsn) {
        return commitTime(execute(Step.COMMIT_TIME), lsn);
    }

    @Override
    public Map<Lsn, LocalDateTime> commitTimes(Collection<Lsn> commits) {
        Database database = execute(Step.COMMIT_TIME);
        Map<Lsn, LocalDateTime> times = new HashMap<>();
        commits.forEach(lsn -> commitTime(database, lsn).ifPresent(time -> times.put(lsn, time)));
        return times;
    }

    private static Optional<LocalDateTime> commitTime(Database database, Lsn lsn) {
        return Optional.ofNullable(database.commitAt(Lsns.number(lsn)))
                .filter(database::maps)
                .map(commit -> commit.time().local());
    }

    @Override
    public Optional<Lsn> firstCommitAtOrAfter(Instant time) {
        Database database = execute(Step.COMMIT_TIME);
        return database.log().stream()
                .filter(commit ->
                        database.maps(commit) && !commit.time().instant().isBefore(time))
                .map(commit -> Lsns.lsn(commit.lsn()))
                .findFirst();
    }

    @Override
    public RowSource rows(CaptureInstance instance, List<Snapshot.KeyPart> afterKey) {
        return snapshotThreads == 1 || scenario.isSnapshotInOnePass(Schemas.indexOf(instance.table()))
                ? rowsAfter(instance, afterKey)
                : new SplitSourceRows(key -> rowsAfter(instance, key), afterKey, snapshotThreads, rangeDice);
    }

    private RowSource rowsAfter(CaptureInstance instance, List<Snapshot.KeyPart> afterKey) {
        int table = Schemas.indexOf(instance.table());
        Supplier<Source> query = sourceOf(instance);
        return new SourceRows(
                query,
                Schemas.layout(instance, scenario.keyKind),
                scenario.isSnapshotInOnePass(table),
                afterKey,
                scenario.hiddenKey);
    }

    Database execute(Step step) {
        steps.accept(step);
        if (era != server.connectionEra()) {
            throw RESET;
        }
        view = toReplica ? server.replica() : server.primary();
        return view;
    }

    /** A change table answers any range; a change function refuses one that it does not hold. */
    private Instance open(Database database, CaptureInstance listed, Position from, long upTo) {
        Instance instance = find(database, listed);
        long first = Lsns.number(from.lsn());
        if (mode == ReadMode.FUNCTION && (first < instance.mark() || first > upTo || upTo > database.bound())) {
            throw BAD_RANGE;
        }
        return instance;
    }

    private static Instance find(Database database, CaptureInstance listed) {
        Instance instance = database.named(listed.name());
        if (instance == null) {
            throw NO_OBJECT;
        }
        return instance;
    }

    private boolean showsMark(Database database, Instance instance) {
        return instance.mark() <= database.bound() || scenario.newInstance == Scenario.NewInstance.SHOWS_ALL;
    }

    private static DatabaseException error(DatabaseException.Kind kind, String message) {
        return new DatabaseException(kind, message, null);
    }

    @Override
    public BackfillSource backfill(CaptureInstance instance, Backfill backfill, BackfillLog.Running from) {
        return new BackfillRows(sourceOf(instance), layout(instance), backfill, from);
    }

    private Supplier<Source> sourceOf(CaptureInstance instance) {
        return () -> {
            Source source = execute(Step.CHUNK).sources().get(Schemas.indexOf(instance.table()));
            if (source.objectId() != instance.sourceObjectId()) {
                throw NO_OBJECT;
            }
            return source;
        };
    }

    @Override
    public void expect(Collection<CaptureInstance> instances) {
        // Here columns cost nothing.
    }
}
