package dev.tidemark.sqlserver;

import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.IncompleteSnapshotException;
import dev.tidemark.model.Layout;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rule 12, where the server shows this login less than it holds: stops that table, or warns once. */
public final class ServerFiltering {
    public static final String SETTING = "on.server.filtering";
    public static final String WAYS_AROUND_MASKS =
            "Grant UNMASK, name those columns in column.exclude.list, or accept masked values with " + SETTING
                    + "=warn.";
    public static final String WAYS_AROUND_POLICIES =
            "Or name the table in snapshot.exclude.collection.list, or accept a partial snapshot with " + SETTING
                    + "=warn.";

    private static final Logger LOG = LoggerFactory.getLogger(ServerFiltering.class);

    private record Login(Session session, String user, boolean owner) {}

    private final DatabaseSettings settings;
    private final Set<List<Object>> said = new HashSet<>();
    private @Nullable Login login;

    public ServerFiltering(DatabaseSettings settings) {
        this.settings = settings;
    }

    /** To be called after each read, since a mask can come, or a grant go, at any time. */
    public void checkChanges(Session session, CaptureInstance instance, Layout layout) {
        checkChanges(session, Map.of(instance, layout));
    }

    void checkChanges(Session session, Map<CaptureInstance, Layout> read) {
        if (!read.isEmpty() && !login(session).owner()) {
            ReadMode mode = settings.readMode();
            ServerMasks masks = ServerMasks.ofTables(
                    session,
                    read.keySet().stream()
                            .map(instance -> ServerMasks.tableBehindChanges(instance, mode))
                            .toList());
            read.forEach((instance, layout) -> refuseMasks(session, layout, masks.inChanges(instance, layout, mode)));
        }
    }

    void checkRows(Session session, CaptureInstance instance, Layout layout) {
        if (!login(session).owner()) {
            refuseMasks(
                    session,
                    layout,
                    ServerMasks.ofTables(session, List.of(instance.sourceObjectId()))
                            .inRows(instance, layout));
        }
    }

    void judge(Table table, RowVisibility visibility) {
        if (visibility instanceof RowVisibility.Fewer fewer) {
            if (settings.failsOnFiltering()) {
                throw new IncompleteSnapshotException(
                        "The snapshot would lack rows. " + fewer.message() + " " + WAYS_AROUND_POLICIES);
            }
            warnOnce(List.of(table), fewer.message());
        } else if (visibility instanceof RowVisibility.Unknown unknown) {
            Consumer<String> log = unknown.suspect() ? LOG::warn : LOG::info;
            log.accept(unknown.message());
        }
    }

    private void refuseMasks(Session session, Layout layout, List<String> masked) {
        if (masked.isEmpty()) {
            return;
        }
        String problem = ServerMasks.describe(layout.table(), masked);
        if (settings.failsOnFiltering()) {
            throw new UndeliverableException(problem + " " + WAYS_AROUND_MASKS + " The grant is: "
                    + ServerMasks.grant(login(session).user()));
        }
        warnOnce(List.of(layout.table(), masked), problem);
    }

    private void warnOnce(List<Object> subject, String problem) {
        if (said.add(subject)) {
            LOG.warn("{} Going on, since {} is warn.", problem, SETTING);
        }
    }

    /** No mask applies to an owner, which spares it a statement for each read. */
    private Login login(Session session) {
        if (login == null || !login.session().equals(session)) {
            login = session.list(
                            "SELECT USER_NAME(), IS_MEMBER(N'db_owner')",
                            List.of(),
                            row -> new Login(session, row.getString(1), row.getInt(2) == 1))
                    .get(0);
        }
        return login;
    }
}
