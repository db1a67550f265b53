package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Page;
import dev.tidemark.capture.port.PageBatch;
import dev.tidemark.capture.port.PageRequest;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import java.sql.ResultSetMetaData;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads pages of change rows. Each result is drained before the next statement, or the driver would buffer it whole. */
final class ChangePages {
    private static final Logger LOG = LoggerFactory.getLogger(ChangePages.class);

    private final Session session;
    private final Commits commits;
    private final ReadMode mode;
    private final Map<String, ChangeStatements> statements = new HashMap<>();
    private final Set<String> withoutCommandId = new HashSet<>();

    ChangePages(Session session, Commits commits, ReadMode mode) {
        this.session = session;
        this.commits = commits;
        this.mode = mode;
    }

    /** See {@link dev.tidemark.capture.port.ChangeDatabase#page}. */
    Page read(SqlLayout sqlLayout, Position after, Lsn upTo, int maxRows, long maxBytes) {
        String instance = sqlLayout.layout().captureInstance();
        try {
            GatheredPage page = new GatheredPage(sqlLayout.layout(), maxRows, maxBytes);
            for (ChangeStatements.Seek seek : statements(sqlLayout).after(session, after, upTo, maxRows)) {
                if (page.hasRoom()) {
                    List<Object> parameters = ChangeStatements.concat(List.of(page.rowsLeft()), seek.parameters());
                    session.query(seek.sql(), parameters, page::add);
                    page.endsEarly(seek.endsEarly());
                }
            }
            return page.finish(commits);
        } catch (DatabaseException error) {
            if (SqlErrors.number(error) != SqlErrors.INVALID_COLUMN || !learnsThatCommandIdIsMissing(instance)) {
                throw error;
            }
            return read(sqlLayout, after, upTo, maxRows, maxBytes);
        }
    }

    /** See {@link dev.tidemark.capture.port.ChangeDatabase#pages}. */
    PageBatch read(List<PageRequest> requests, Function<CaptureInstance, SqlLayout> layouts, long maxBytes) {
        try {
            return new BatchedPages(requests, instance -> statements(layouts.apply(instance)))
                    .read(session, commits, maxBytes);
        } catch (DatabaseException error) {
            // Nothing else reports it, unless it comes again when its table is read alone.
            LOG.debug("A batch of {} pages failed. {}", requests.size(), error.getMessage());
            throw error;
        }
    }

    private ChangeStatements statements(SqlLayout sqlLayout) {
        String instance = sqlLayout.layout().captureInstance();
        boolean hasCommandId = mode == ReadMode.DIRECT && !withoutCommandId.contains(instance);
        return statements.compute(
                instance,
                (name, known) -> known != null && known.sqlLayout().equals(sqlLayout)
                        ? known
                        : new ChangeStatements(sqlLayout, mode, hasCommandId));
    }

    /** The server's version proves nothing: the upgrade that adds the column is skipped on some patched servers. */
    private boolean learnsThatCommandIdIsMissing(String instance) {
        if (mode != ReadMode.DIRECT || withoutCommandId.contains(instance)) {
            return false;
        }
        boolean present =
                session.query("SELECT TOP (0) * FROM " + ChangeStatements.changeTable(instance), List.of(), none -> {
                    ResultSetMetaData columns = none.getMetaData();
                    return columns.getColumnName(columns.getColumnCount()).equals("__$command_id");
                });
        if (!present) {
            withoutCommandId.add(instance);
            statements.remove(instance);
        }
        return !present;
    }
}
