package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.PageBatch;
import dev.tidemark.capture.port.PageRequest;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Lsn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Reads several tables' pages and then, for rule 5, their low-water marks, in one round trip.
 *
 * <p>Each page's statements travel as a parameter of {@code sp_executesql}. So the server keeps a plan for each table and
 * one for each size of batch, where a batch that spelled them out would be compiled anew for every mix of tables.
 */
final class BatchedPages {

    private static final String PAGE =
            "EXEC sys.sp_executesql ?, N'" + ChangeStatements.VARIABLES + "', ?, ?, ?, ?, ?, ?, ?;\n";

    private record Part(PageRequest request, Layout layout, ChangeStatements.Script script) {}

    private final List<Part> parts = new ArrayList<>();
    private final List<CaptureInstance> instances;
    private final List<GatheredPage> pages = new ArrayList<>();

    BatchedPages(List<PageRequest> requests, Function<CaptureInstance, ChangeStatements> statements) {
        instances = requests.stream().map(PageRequest::instance).toList();
        for (PageRequest request : requests) {
            ChangeStatements ofTable = statements.apply(request.instance());
            parts.add(new Part(
                    request,
                    ofTable.sqlLayout().layout(),
                    ofTable.script(request.after(), request.upTo(), request.maxRows())));
        }
    }

    PageBatch read(Session session, Commits commits, long maxBytes) {
        String sql = Results.STOP_AT_AN_ERROR + PAGE.repeat(parts.size()) + InstanceProbes.marksOf(instances);
        List<Object> parameters = new ArrayList<>();
        for (Part part : parts) {
            parameters.add(longText(part.script().sql()));
            parameters.addAll(part.script().values());
        }
        instances.forEach(instance -> parameters.add(instance.name()));
        Map<CaptureInstance, Lsn> marks = session.batch(sql, parameters, results -> gather(results, maxBytes));
        return new PageBatch(pages.stream().map(page -> page.finish(commits)).toList(), marks);
    }

    /** Returns the marks, or none if the pages ran out of room. */
    private Map<CaptureInstance, Lsn> gather(Results results, long maxBytes) throws SQLException {
        long room = maxBytes;
        for (Part part : parts) {
            GatheredPage page = gather(results, part, room);
            pages.add(page);
            room -= page.bytes();
            if (page.isAbandoned() || (room <= 0 && pages.size() < parts.size())) {
                return Map.of();
            }
        }
        Map<CaptureInstance, Lsn> marks = InstanceProbes.lsns(results.next(), instances);
        results.end();
        return marks;
    }

    private static GatheredPage gather(Results results, Part part, long room) throws SQLException {
        GatheredPage page = new GatheredPage(part.layout(), part.request().maxRows(), room);
        if (part.script().choosesItsEnd()) {
            ResultSet end = results.next();
            while (end.next()) {
                page.endsEarly(Lsn.of(end.getBytes(1)).isBelow(part.request().upTo()));
            }
        }
        for (int seek = 0; seek < part.script().seeks() && !page.isAbandoned(); seek++) {
            page.add(results.next());
        }
        return page;
    }

    /** Always nvarchar(max), since the parameters' types are part of what a plan is kept under. */
    private static Session.Binding longText(String text) {
        return (statement, index) -> statement.setObject(index, text, Types.LONGNVARCHAR);
    }
}
