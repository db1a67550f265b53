package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.InstanceManager;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.SpareInstance;
import dev.tidemark.model.Table;
import dev.tidemark.sqlserver.admin.Access;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides by what the reader's login sees, and acts on a connection of the owner's. That lasts for one call, so a call
 * that fails leaves no transaction open. One thread uses it; only {@link #close} may come from another.
 */
public final class SqlInstanceManager implements InstanceManager, AutoCloseable {
    private final Management settings;
    private final ColumnChoice choice;
    private final SqlLayouts layouts;
    private final Supplier<Session> reader;
    private final Supplier<Catalog> catalog;
    private final Logins logins;
    private final String maker;
    private volatile @Nullable Session owner;
    private volatile boolean closed;

    SqlInstanceManager(
            Management settings,
            ColumnChoice choice,
            SqlLayouts layouts,
            Supplier<Session> reader,
            Supplier<Catalog> catalog) {
        this.settings = settings;
        this.choice = choice;
        this.layouts = layouts;
        this.reader = reader;
        this.catalog = catalog;
        this.logins = Logins.primary();
        this.maker = ManagedName.makerOf(settings.connector());
    }

    @Override
    public Duration quietPeriod() {
        return settings.quietPeriod();
    }

    @Override
    public Map<Table, Integer> uncaptured() {
        if (settings.tables().include().isEmpty()) {
            return Map.of();
        }
        Access access = new Access(reader.get());
        List<Access.VisibleTable> tables = settings.toEnable(access.tables());
        return tables.isEmpty() || !access.isCdcEnabled()
                ? Map.of()
                : tables.stream().collect(Collectors.toMap(Access.VisibleTable::table, Access.VisibleTable::objectId));
    }

    @Override
    public Set<Integer> wantedColumns(CaptureInstance instance) {
        return layouts.describe(instance).wanted(choice).stream()
                .filter(column -> !column.computed())
                .map(SourceColumn::id)
                .collect(Collectors.toSet());
    }

    @Override
    public Map<String, Optional<Lsn>> whenAdded(
            CaptureInstance instance, Set<Integer> columnIds, Optional<CaptureInstance> older) {
        Map<String, Lsn> history = older.map(catalog.get()::addedColumns).orElse(Map.of());
        Map<String, Optional<Lsn>> added = new LinkedHashMap<>();
        layouts.describe(instance).source().stream()
                .filter(column -> columnIds.contains(column.id()))
                .forEach(column -> added.put(column.name(), Optional.ofNullable(history.get(column.name()))));
        return added;
    }

    @Override
    public boolean owns(CaptureInstance instance) {
        return settings.created(instance);
    }

    /** With no gating role, the changes are open to those who may select the table's columns, and to nobody else. */
    @Override
    public String enable(Table table, int objectId) {
        String name = new ManagedName(maker, objectId, 0).text(table);
        return create(
                new NewInstance(
                        table, name, List.of(), null, null, null, false, new NewInstance.Switching.NotPartitioned()),
                objectId,
                List.of());
    }

    @Override
    public String createSuccessor(CaptureInstance instance) {
        InstanceDescription older = layouts.describe(instance);
        int lastColumnId =
                older.source().stream().mapToInt(SourceColumn::id).max().orElse(0);
        String name = new ManagedName(maker, instance.sourceObjectId(), lastColumnId).text(instance.table());
        return create(
                NewInstance.after(older, catalog.get()).named(name),
                instance.sourceObjectId(),
                List.of(instance.name()));
    }

    @Override
    public void drop(CaptureInstance older, CaptureInstance newer) {
        try (Session session = logIn()) {
            List<String> present = instancesOf(session, newer.table(), newer.sourceObjectId());
            if (!present.contains(newer.name())) {
                throw refusal("Capture instance " + newer.name() + " is gone, so " + older.name() + " stays.");
            }
            if (present.contains(older.name())) {
                execute(session, SpareInstance.dropStatement(older.name(), newer.table()));
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        Session session = owner;
        if (session != null) {
            session.abort();
        }
    }

    /** @param expected the instances that the table must have, and no others */
    private String create(NewInstance instance, int objectId, List<String> expected) {
        if (!choice.instances().allows(instance.table().database(), instance.name())) {
            throw refusal(
                    "The capture.instance lists do not allow " + instance.name() + ". Let them allow .*_tidemark_.*");
        }
        try (Session session = logIn()) {
            List<String> present = instancesOf(session, instance.table(), objectId);
            if (present.contains(instance.name())) {
                throw refusal(
                        "Capture instance " + instance.name()
                                + " is there, but the connector does not see it. If that lasts, give database.user SELECT on all of the table's columns.");
            }
            if (present.size() > 1) {
                throw refusal(
                        "A table has at most two capture instances, and both places are taken, by "
                                + String.join(" and ", present)
                                + ". Its records lack the added columns until the other one's owner drops it. One that the connector has read may go only once the log says that it is safe to drop.");
            }
            if (!present.equals(expected)) {
                throw refusal("Someone else has just changed its capture instances.");
            }
            execute(session, instance.sql());
            return instance.name();
        }
    }

    /** As the primary has them now, with those that the reader cannot see. The procedures go by the table's name. */
    private static List<String> instancesOf(Session session, Table table, int objectId) {
        if (!session.list("SELECT OBJECT_ID(?)", List.of(table.inDatabase()), row -> row.getInt(1))
                .contains(objectId)) {
            throw refusal("The table was dropped or renamed.");
        }
        return session.list(
                "SELECT capture_instance FROM cdc.change_tables WHERE source_object_id = ? ORDER BY create_date",
                List.of(objectId),
                row -> row.getString(1));
    }

    /** A task that was stopped while it logged in changes nothing. */
    private Session logIn() {
        Session session = logins.attempt(() -> settings.logIn(catalog.get().database()));
        owner = session;
        if (closed) {
            session.abort();
        }
        return session;
    }

    /** The driver reports an error only when the results before it have been read. */
    private static void execute(Session session, String batch) {
        session.withConnection(connection -> {
            try (Statement statement = connection.createStatement()) {
                boolean isResult = statement.execute(batch);
                while (isResult || statement.getUpdateCount() != -1) {
                    isResult = statement.getMoreResults();
                }
                return true;
            }
        });
    }

    private static DatabaseException refusal(String why) {
        return new DatabaseException(DatabaseException.Kind.PERMANENT, why, null);
    }
}
