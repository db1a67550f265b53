package dev.tidemark.capture;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Page;
import dev.tidemark.capture.port.PageBatch;
import dev.tidemark.capture.port.PageRequest;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import dev.tidemark.model.UndeliverableException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One page each of several tables, in turn. Rule 11, bounded work: as many pages as should fit in memory share a round
 * trip, with their low-water marks after them.
 *
 * <p>Rule 15, fail alone: a batch's error does not say whose it is. So nothing of a failed batch is used, and its tables
 * are read one by one, as is a table that is failing already.
 */
final class PageFeed {
    /** At nine parameters a table, this is far below the server's limit of 2,100. */
    private static final int TABLES_A_BATCH = 64;

    /** This share of the room is left for rows that are larger than expected, since a batch that overflows is cut off. */
    private static final int SPARE_SHARE = 8;

    static final class State {
        /** The mean of its last page, or a guess that errs high, since a batch that overflows loses its marks. */
        private long rowBytes = 2000;
        /** It was in a batch that failed, perhaps with its connection, and has not been read alone since. */
        private boolean isSuspect;
    }

    /** @param backlogPageRows the size of the page, or 0 if the table is not known to have a backlog */
    record Wanted(Route route, Position from, int backlogPageRows) {}

    /**
     * @param page was asked for {@code pageRows + 1} rows
     * @param mark the instance's low-water mark, if it was read after the page
     */
    record Fetched(
            Route route, Page page, int pageRows, @Nullable Lsn mark) {
        /** Rule 5: a mark does not vouch for what is looked up after it, which is keys' order and a commit's time. */
        Optional<Lsn> markFor(Changes changes, Bound bound) {
            boolean nothingLookedUp = route.endsAt(bound)
                    && changes.changes().stream().allMatch(sized -> KeyMove.isOrderedByServer(sized.change()));
            return nothingLookedUp ? Optional.ofNullable(mark) : Optional.empty();
        }
    }

    private final Ports ports;
    private final int mostRows;
    private final long pageBytes;
    private final long batchBytes;
    private final int tables;
    private final Deque<Wanted> waiting;
    /** The pages of the first that are waiting. */
    private final Deque<Fetched> fetched = new ArrayDeque<>();

    /** @param pageBytes about the most that one page should hold */
    PageFeed(Ports ports, CaptureSettings settings, List<Wanted> wanted, long pageBytes, long batchBytes) {
        this.ports = ports;
        this.mostRows = Math.min(settings.pageRows(), Integer.MAX_VALUE - 1);
        this.pageBytes = pageBytes;
        this.batchBytes = batchBytes;
        this.tables = wanted.size();
        this.waiting = new ArrayDeque<>(wanted);
    }

    /** Whether the next page is in memory already. */
    boolean holdsPages() {
        return !fetched.isEmpty();
    }

    /**
     * The next table's page. An error is that table's own, or the connection's.
     *
     * @param held the bytes of earlier pages that count against what may be read now
     */
    Fetched next(long held) {
        if (tables > 1 && fetched.isEmpty() && !goesAlone(waiting.element())) {
            fetchBatch(batchBytes - held);
        }
        Wanted wanted = waiting.remove();
        stateOf(wanted).isSuspect = false;
        Fetched next =
                fetched.isEmpty() ? fetchAlone(wanted, Math.min(batchBytes - held, pageBytes)) : fetched.remove();
        if (!next.page().rows().isEmpty()) {
            stateOf(wanted).rowBytes =
                    Math.max(1, next.page().bytes() / next.page().rows().size());
        }
        return next;
    }

    private Fetched fetchAlone(Wanted wanted, long room) {
        PageRequest request = request(wanted, rowsOf(wanted));
        Page page = ports.database().page(request.instance(), request.after(), request.upTo(), request.maxRows(), room);
        return new Fetched(wanted.route(), page, rowsOf(wanted), null);
    }

    private void fetchBatch(long room) {
        List<PageRequest> requests = plan(room);
        PageBatch batch;
        try {
            batch = ports.database().pages(requests, room);
        } catch (DatabaseException | UndeliverableException error) {
            // A table that stalls midway through the reply costs the connection, and would cost the next one too.
            waiting.stream().limit(requests.size()).forEach(wanted -> stateOf(wanted).isSuspect = true);
            if (error instanceof DatabaseException failed && failed.kind() == DatabaseException.Kind.CONNECTION) {
                throw error;
            }
            ports.listener().retried();
            return;
        }
        Iterator<Wanted> wanted = waiting.iterator();
        for (int i = 0; i < batch.pages().size(); i++) {
            Route route = wanted.next().route();
            int pageRows = requests.get(i).maxRows() - 1;
            fetched.add(new Fetched(
                    route, batch.pages().get(i), pageRows, batch.marks().get(route.instance())));
        }
    }

    /** A table with no known backlog gets an equal share. If that is too little, its next pages grow. */
    private List<PageRequest> plan(long room) {
        long left = withSpare(room);
        long fullPage = withSpare(pageBytes);
        long equalShare = Math.min(fullPage, left / Math.min(tables, TABLES_A_BATCH));
        List<PageRequest> requests = new ArrayList<>();
        for (Wanted wanted : waiting) {
            long rowBytes = stateOf(wanted).rowBytes;
            long share = wanted.backlogPageRows() > 0 ? fullPage : equalShare;
            long rows = Math.max(1, Math.min(rowsOf(wanted), share / rowBytes - 1));
            long fitting = left / rowBytes - 1;
            boolean lessThanHalfFits = 2 * fitting < rows;
            if (!requests.isEmpty() && (requests.size() == TABLES_A_BATCH || lessThanHalfFits || goesAlone(wanted))) {
                break;
            }
            PageRequest request = request(wanted, (int) Math.max(1, Math.min(rows, fitting)));
            requests.add(request);
            left -= request.maxRows() * rowBytes;
        }
        return requests;
    }

    private int rowsOf(Wanted wanted) {
        return wanted.backlogPageRows() > 0 ? Math.min(wanted.backlogPageRows(), mostRows) : mostRows;
    }

    /** Rule 2: with one row more, a page can end on an update's second row. */
    private static PageRequest request(Wanted wanted, int pageRows) {
        return new PageRequest(
                wanted.route().instance(), wanted.from(), wanted.route().upTo(), pageRows + 1);
    }

    private static long withSpare(long bytes) {
        return bytes - bytes / SPARE_SHARE;
    }

    private static boolean goesAlone(Wanted wanted) {
        return stateOf(wanted).isSuspect
                || wanted.route().stream().readBackoff().isFailing();
    }

    private static State stateOf(Wanted wanted) {
        return wanted.route().stream().feeding;
    }
}
