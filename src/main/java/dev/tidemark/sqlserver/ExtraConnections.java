package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Range;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.UndeliverableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connections that one table's snapshot reads on beside the stream's, each with a thread. They only add speed: one
 * that fails is closed, and its rows are read again. Only {@link #close} may come from another thread than the reader's.
 */
final class ExtraConnections implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ExtraConnections.class);

    /** A login can take long to fail, and the stream waits for it. */
    private static final Duration WAIT_AFTER_FAILURE = Duration.ofSeconds(30);

    private final int most;
    private final CaptureInstance instance;
    private final Supplier<Optional<Bound>> bound;
    private final Supplier<Session> opener;
    private final List<Extra> open = new CopyOnWriteArrayList<>();
    private final ExecutorService threads;
    private long growsAtNanos = System.nanoTime();

    /** @param bound the newest that the stream's connection has shown */
    ExtraConnections(int most, CaptureInstance instance, Supplier<Optional<Bound>> bound, Supplier<Session> opener) {
        this.most = most;
        this.instance = instance;
        this.bound = bound;
        this.opener = opener;
        this.threads = Executors.newCachedThreadPool(work -> {
            Thread thread = new Thread(work, Thread.currentThread().getName() + "-snapshot");
            thread.setDaemon(true);
            return thread;
        });
    }

    int most() {
        return most;
    }

    /** They grow by one login at a time, so that a changed password cannot lock the account. */
    int available() {
        return Math.min(most, open.size() + (System.nanoTime() - growsAtNanos < 0 ? 0 : 1));
    }

    /** Runs {@code own} on this thread and the others at once. Returns the results up to the first other that failed. */
    List<Range> beside(Supplier<Range> own, List<Function<Session, Range>> others) {
        Optional<Bound> streamSees = bound.get();
        if (others.size() > open.size()) {
            open.add(new Extra());
        }
        List<Extra> used = List.copyOf(open);
        List<Future<Range>> running = new ArrayList<>();
        try {
            for (Function<Session, Range> read : others) {
                Extra extra = used.get(running.size());
                running.add(threads.submit(() -> read.apply(extra.reaching(streamSees))));
            }
        } catch (RejectedExecutionException closed) {
            throw new DatabaseException(DatabaseException.Kind.CONNECTION, "The connection was closed.", closed);
        }
        List<Range> ranges = new ArrayList<>(List.of(own.get()));
        for (int i = 0; i < running.size(); i++) {
            Optional<Range> range = await(running.get(i), used.get(i));
            if (ranges.size() == i + 1) {
                range.ifPresent(ranges::add);
            }
        }
        return ranges;
    }

    @Override
    public void close() {
        threads.shutdown();
        open.forEach(Extra::abort);
    }

    /** An error that lies in the table is met again on the stream's connection, which reports it. */
    private Optional<Range> await(Future<Range> read, Extra extra) {
        try {
            return Optional.of(read.get());
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new DatabaseException(DatabaseException.Kind.CONNECTION, "The task is stopping.", stopping);
        } catch (ExecutionException failed) {
            Throwable cause = failed.getCause();
            if (!(cause instanceof DatabaseException || cause instanceof UndeliverableException)) {
                throw new IllegalStateException("The snapshot of " + instance.table() + " failed.", cause);
            }
            extra.abort();
            open.remove(extra);
            growsAtNanos = System.nanoTime() + WAIT_AFTER_FAILURE.toNanos();
            if (!threads.isShutdown()) {
                LOG.warn(
                        "The snapshot of {} goes on with fewer connections than snapshot.max.threads for {} s. {}",
                        instance.table(),
                        WAIT_AFTER_FAILURE.toSeconds(),
                        cause.getMessage());
            }
            return Optional.empty();
        }
    }

    private final class Extra {
        private volatile @Nullable Session session;
        private boolean isPrimary;

        /** Rule 8: a listener may have sent it to another replica than the stream's. A primary never falls behind. */
        Session reaching(Optional<Bound> streamSees) {
            Session own = session;
            if (own == null) {
                own = opener.get();
                session = own;
                if (threads.isShutdown()) {
                    own.abort();
                }
                requireCaughtUp(own, streamSees);
                isPrimary = !Commits.isReadOnly(own);
            } else if (!isPrimary) {
                requireCaughtUp(own, streamSees);
            }
            return own;
        }

        /** Every change that was released lies at or below the bound, and a table's start there or at its instance's. */
        private void requireCaughtUp(Session own, Optional<Bound> streamSees) {
            boolean hasBound = streamSees
                    .map(seen -> Commits.localTime(own, seen.lsn())
                            .filter(time -> time.equals(seen.localCommitTime()))
                            .isPresent())
                    .orElse(true);
            boolean startsAbove = streamSees.map(Bound::lsn).orElse(Lsn.ZERO).isBelow(instance.startLsn());
            if (!hasBound
                    || (startsAbove
                            && new Catalog(own)
                                    .instances().stream()
                                            .noneMatch(
                                                    listed -> listed.instance().isSameAs(instance)))) {
                throw new DatabaseException(
                        DatabaseException.Kind.CONTENTION,
                        "One reached a replica that is behind the server that the changes are read from.",
                        null);
            }
        }

        void abort() {
            Session own = session;
            if (own != null) {
                own.abort();
            }
        }
    }
}
