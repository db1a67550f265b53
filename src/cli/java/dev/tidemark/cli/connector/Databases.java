package dev.tidemark.cli.connector;

import dev.tidemark.cli.terminal.Columns;
import dev.tidemark.cli.terminal.Output;
import dev.tidemark.cli.terminal.Ticker;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Works on several databases at a time, so that one that hangs does not delay the rest. */
public final class Databases {
    private static final int AT_A_TIME = 4;

    /** What is done in one database. */
    @FunctionalInterface
    public interface Work<T> {
        void in(T database) throws InterruptedException;
    }

    private Databases() {}

    public static <T> void forEach(Collection<T> databases, String doing, Output output, Work<T> work)
            throws InterruptedException {
        forEach(databases, AT_A_TIME, doing, output, work);
    }

    static <T> void forEach(Collection<T> databases, int atATime, String doing, Output output, Work<T> work)
            throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(atATime);
        AtomicInteger done = new AtomicInteger();
        Ticker ticker = new Ticker(
                output, () -> doing + ": " + done + " of " + Columns.count(databases.size(), "database") + " done");
        try (ticker) {
            List<Callable<Integer>> jobs = databases.stream()
                    .<Callable<Integer>>map(database -> () -> {
                        work.in(database);
                        return done.incrementAndGet();
                    })
                    .toList();
            for (Future<Integer> job : pool.invokeAll(jobs)) {
                job.get();
            }
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof Error error) {
                throw error;
            }
            throw failed.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(failed);
        } finally {
            pool.shutdownNow();
        }
    }
}
