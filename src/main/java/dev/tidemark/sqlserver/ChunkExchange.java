package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.Chunk;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Passes a single pass's chunks from the thread that reads them to the one that delivers them. A result that is read
 * slowly keeps its locks, and the application's writers queue behind them. So while the statement runs, a chunk that is
 * not taken soon goes to disk, and is offered again once the statement has ended.
 */
final class ChunkExchange {
    /** The least pace of the read, in bytes of heap: about 10,000 narrow rows a second. */
    private static final long BYTES_A_MILLISECOND = 5_000;

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);
    private static final Duration WAIT_FOR_A_CHUNK = Duration.ofMillis(50);

    sealed interface Outcome {}

    record Rows(Chunk chunk) implements Outcome {}

    record Failure(Throwable cause) implements Outcome {}

    /** It holds nothing, so at most one chunk waits in memory. */
    private final BlockingQueue<Outcome> queue = new SynchronousQueue<>();

    private volatile long askedAtNanos = System.nanoTime();

    /** Null if nothing is ready. */
    @Nullable
    Outcome poll() {
        askedAtNanos = System.nanoTime();
        try {
            return queue.poll(WAIT_FOR_A_CHUNK.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    /** Returns whether the chunk was taken. Nothing waits for a taker who has not asked lately. */
    boolean offer(Chunk chunk, long bytes) {
        long patience = Math.min(
                TimeUnit.MILLISECONDS.toNanos(1 + bytes / BYTES_A_MILLISECOND),
                askedAtNanos + LONGEST_WAIT.toNanos() - System.nanoTime());
        try {
            return queue.offer(new Rows(chunk), patience, TimeUnit.NANOSECONDS);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Waits for as long as it takes, so no statement may be running. */
    void put(Outcome outcome) {
        try {
            queue.put(outcome);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }
}
