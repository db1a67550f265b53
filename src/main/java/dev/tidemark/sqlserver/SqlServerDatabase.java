package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.BackfillSource;
import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.ChangeDatabase;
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
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.SnapshotFilter;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Capture's view of one SQL Server database. One thread uses it; only {@link #abort} may come from another. */
public final class SqlServerDatabase implements ChangeDatabase, AutoCloseable {
    /** All that lasts as long as one connection does. */
    private record Connected(
            Session session, Catalog catalog, Commits commits, ChangePages pages, InstanceProbes probes) {}

    private final DatabaseSettings settings;
    private final List<SnapshotFilter> filters;
    private final int snapshotThreads;
    private final String database;
    private final SqlLayouts layouts;
    private final ServerFiltering filtering;
    private final Runnable onStatement;
    private final Logins logins;
    private volatile @Nullable Session session;
    private volatile @Nullable ExtraConnections extras;
    private @Nullable Connected connected;
    private Optional<Bound> lastBound = Optional.empty();

    /** @param onStatement counts statements, from any thread */
    public SqlServerDatabase(DatabaseSettings settings, String database, Runnable onStatement) {
        this(settings, List.of(), 1, database, onStatement);
    }

    /** Only a task filters or splits its snapshots: a command compares whole tables. */
    public SqlServerDatabase(
            DatabaseSettings settings,
            List<SnapshotFilter> filters,
            int snapshotThreads,
            String database,
            Runnable onStatement) {
        this.filters = filters;
        this.snapshotThreads = snapshotThreads;
        this.settings = settings;
        this.database = database;
        this.layouts = new SqlLayouts(settings.columns(), settings.management().isPresent());
        this.filtering = new ServerFiltering(settings);
        this.onStatement = onStatement;
        this.logins = Logins.primary();
    }

    @Override
    public History connect() {
        abort();
        connected = null;
        lastBound = Optional.empty();
        Session opened = logIn(settings.connection());
        session = opened;
        Commits commits = new Commits(opened, settings.zone());
        connected = new Connected(
                opened,
                new Catalog(opened),
                commits,
                new ChangePages(opened, commits, settings.readMode()),
                new InstanceProbes(opened, settings.readMode()));
        return commits.history();
    }

    @Override
    public String name() {
        return connected().catalog().database();
    }

    @Override
    public Optional<Bound> bound(Lsn previousBound) {
        lastBound = unlessCdcIsOff(
                () -> connected().commits().bound(previousBound), SqlErrors.INVALID_OBJECT, Optional.empty());
        return lastBound;
    }

    @Override
    public List<CaptureInstance> instances() {
        connected().probes().forget();
        return unlessCdcIsOff(() -> layouts.refresh(connected().catalog()), SqlErrors.CDC_NOT_ENABLED, List.of());
    }

    @Override
    public void expect(Collection<CaptureInstance> instances) {
        layouts.expect(instances);
    }

    @Override
    public InstanceColumns columns(CaptureInstance instance) {
        return layouts.columns(instance);
    }

    @Override
    public Layout layout(CaptureInstance instance) {
        return layouts.of(instance).layout();
    }

    @Override
    public String snapshotOrder(CaptureInstance instance) {
        // Under another filter, too, rows that were not sent may lie before the last key. No SQL goes into an offset.
        return layouts.of(instance).pagingOrder()
                + SnapshotFilter.predicateOf(filters, instance)
                        .map(where -> " filter " + Integer.toHexString(where.hashCode()))
                        .orElse("");
    }

    @Override
    public Set<CaptureInstance> mayHaveChanges(Map<CaptureInstance, Position> positions, Lsn bound) {
        return connected().probes().mayHaveChanges(positions, bound);
    }

    @Override
    public Page page(CaptureInstance instance, Position after, Lsn upTo, int maxRows, long maxBytes) {
        SqlLayout layout = layouts.of(instance);
        Page page = connected().pages().read(layout, after, upTo, maxRows, maxBytes);
        if (!page.rows().isEmpty()) {
            filtering.checkChanges(connected().session(), instance, layout.layout());
        }
        return page;
    }

    @Override
    public PageBatch pages(List<PageRequest> requests, long maxBytes) {
        PageBatch batch = connected().pages().read(requests, layouts::of, maxBytes);
        Map<CaptureInstance, Layout> withRows = new LinkedHashMap<>();
        for (int i = 0; i < batch.pages().size(); i++) {
            CaptureInstance instance = requests.get(i).instance();
            if (!batch.pages().get(i).rows().isEmpty()) {
                withRows.put(instance, layout(instance));
            }
        }
        filtering.checkChanges(connected().session(), withRows);
        return batch;
    }

    @Override
    public void readRowsAtOldKeys(
            CaptureInstance instance, Lsn commit, Lsn firstSeqval, Lsn lastSeqval, Consumer<@Nullable Object[]> rows) {
        SourceTable source = new SourceTable(layouts.of(instance), instance.sourceObjectId());
        OldKeyRows.read(connected().session(), settings.readMode(), source, commit, firstSeqval, lastSeqval, rows);
    }

    @Override
    public Map<CaptureInstance, Lsn> lowWaterMarks(Collection<CaptureInstance> instances) {
        return connected().probes().lowWaterMarks(instances);
    }

    @Override
    public Optional<LocalDateTime> commitTime(Lsn commit) {
        return connected().commits().localTime(commit);
    }

    @Override
    public Map<Lsn, LocalDateTime> commitTimes(Collection<Lsn> commits) {
        return connected().probes().commitTimes(commits);
    }

    @Override
    public Optional<Lsn> firstCommitAtOrAfter(Instant time) {
        return connected().commits().firstAtOrAfter(time);
    }

    @Override
    public RowSource rows(CaptureInstance instance, List<Snapshot.KeyPart> afterKey) {
        Supplier<SourceTable> source = () -> new SourceTable(layouts.of(instance), instance.sourceObjectId());
        return new UnfilteredRows(
                new UnfilteredRows.Source(instance, source, key -> open(instance, source, key)),
                afterKey,
                filtering,
                connected().session(),
                more -> logIn(settings.connection().withQueriesLongerBy(more)));
    }

    @Override
    public BackfillSource backfill(CaptureInstance instance, Backfill backfill, BackfillLog.Running from) {
        return new UnfilteredBackfill(
                spelledOut(backfill, instance),
                from,
                instance,
                () -> new SourceTable(layouts.of(instance), instance.sourceObjectId()),
                filtering,
                connected().session(),
                () -> logIn(settings.connection()));
    }

    /** Rule 13: nobody has asked for a rotation's rows, so what keeps rows out of a snapshot keeps them out here. */
    private Backfill spelledOut(Backfill backfill, CaptureInstance instance) {
        if (!(backfill.rows() instanceof Backfill.WithColumnsAfter added)) {
            return backfill;
        }
        String hasValue = layouts.describe(instance).hasValueAfter(added.columnId(), settings.columns());
        String predicate = SnapshotFilter.predicateOf(filters, instance)
                .map(filter -> "(" + hasValue + ") AND (" + filter + ")")
                .orElse(hasValue);
        return new Backfill(backfill.name(), backfill.version(), new Backfill.Where(predicate));
    }

    private RowSource open(CaptureInstance instance, Supplier<SourceTable> source, List<Snapshot.KeyPart> afterKey) {
        Optional<String> filter = SnapshotFilter.predicateOf(filters, instance);
        if (!source.get().sqlLayout().pagingKey().isEmpty()) {
            RowSource rows = snapshotThreads == 1
                    ? new KeyedRows(connected().session(), source, afterKey, filter.orElse(null))
                    : new SplitRows(connected().session(), extrasFor(instance), source, afterKey, filter.orElse(null));
            return filter.isPresent() ? new PassingRows(rows) : rows;
        }
        ConnectionSettings patient =
                settings.connection().withLockTimeout(settings.connection().queryTimeout());
        return new SinglePassRows(connected().session(), () -> logIn(patient), source.get(), instance, filter);
    }

    private ExtraConnections extrasFor(CaptureInstance instance) {
        ExtraConnections opened = new ExtraConnections(
                snapshotThreads - 1, instance, () -> lastBound, () -> logIn(settings.connection()));
        extras = opened;
        return opened;
    }

    /** The time of the commit at an offset's position. No result may be open. */
    public Optional<Instant> instantOf(Offset offset) {
        return Optional.ofNullable(connected)
                .map(open -> open.commits().inUtc(offset.position().lsn(), offset.commitTime()))
                .map(CommitTime::instant);
    }

    /** Present under automatic management. Its caller closes it. */
    public Optional<SqlInstanceManager> newManager() {
        return settings.management()
                .map(management -> new SqlInstanceManager(
                        management,
                        settings.columns(),
                        layouts,
                        () -> connected().session(),
                        () -> connected().catalog()));
    }

    /** Lets go of all prepared statements but those used last. */
    public void keepStatements(int most) {
        if (connected != null) {
            connected.session().keepStatements(most);
        }
    }

    /** Makes a call that is under way fail. */
    public void abort() {
        Session current = session;
        if (current != null) {
            current.abort();
        }
        ExtraConnections others = extras;
        if (others != null) {
            others.close();
        }
    }

    @Override
    public void close() {
        abort();
    }

    /** A database whose CDC was switched off captures nothing. Its tables are then reported, and other databases go on. */
    private static <T> T unlessCdcIsOff(Supplier<T> call, int errorIfOff, T nothing) {
        try {
            return call.get();
        } catch (DatabaseException error) {
            if (SqlErrors.number(error) == errorIfOff) {
                return nothing;
            }
            throw error;
        }
    }

    private Session logIn(ConnectionSettings connection) {
        return logins.attempt(() -> Session.open(connection, database, onStatement));
    }

    private Connected connected() {
        return Objects.requireNonNull(connected);
    }
}
