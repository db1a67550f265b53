package dev.tidemark.cli.repair;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;

/**
 * The worker stores offsets once a minute, but also when a task stops. So the tasks are restarted when a batch of keys
 * has probably been sent. Only speed depends on it: a task that is stopped too soon goes on from its last part.
 */
final class FlushHurry {
    private static final Duration SHORTEST_WAIT = Duration.ofSeconds(2);

    /** By then a worker at its defaults has flushed by itself. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final InstantSource clock;
    private Duration lastBatchTook = Duration.ofSeconds(5);
    private Duration wait = Duration.ZERO;
    private Instant began = Instant.MIN;
    private Instant since = Instant.MIN;
    private double stored;

    FlushHurry(InstantSource clock) {
        this.clock = clock;
    }

    /** It waits a fifth less than the last batch took, since only a restart shows that less would do. */
    void batchBegan() {
        began = clock.instant();
        stored = 0;
        waitFor(lastBatchTook, 0.8);
    }

    /**
     * Whether to restart the tasks now.
     *
     * @param nowStored the part of the batch that the stored offsets count, from 0 to 1
     */
    boolean isDue(double nowStored) {
        Instant now = clock.instant();
        if (nowStored > stored) {
            stored = nowStored;
            // The first keys pay for the task's start, so a few of them say little about the rest.
            waitFor(Duration.between(began, now), Math.min(2, (1 - stored) / stored));
        }
        if (now.isBefore(since.plus(wait)) || wait.compareTo(LONGEST_WAIT) >= 0) {
            return false;
        }
        lastBatchTook = Collections.min(List.of(Duration.between(began, now), LONGEST_WAIT));
        waitFor(wait, 2);
        return true;
    }

    private void waitFor(Duration length, double times) {
        since = clock.instant();
        wait = Duration.ofMillis(Math.max(SHORTEST_WAIT.toMillis(), Math.round(length.toMillis() * times)));
    }
}
