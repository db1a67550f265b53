package dev.tidemark.cli.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class FlushHurryTest {
    private Instant now = Instant.EPOCH;
    private final FlushHurry hurry = new FlushHurry(() -> now);

    @Test
    void restartsAtDoublingWaitsAndThenLeavesItToTheWorker() {
        assertThat(restartsWithin(600, second -> 0)).containsExactly(4, 12, 28, 60);
    }

    @Test
    void whatARestartStoredSaysHowLongTheRestTakes() {
        assertThat(restartsWithin(11, second -> second > 4 ? 0.5 : 0)).containsExactly(4, 10);
    }

    @Test
    void theNextBatchGetsALittleLessThanTheLastTook() {
        assertThat(restartsWithin(13, second -> 0)).containsExactly(4, 12);
        assertThat(restartsWithin(13, second -> 0)).containsExactly(10);
    }

    @Test
    void aWorkerThatStoresOftenIsLeftAlone() {
        assertThat(restartsWithin(600, second -> second / 600.0)).isEmpty();
    }

    private List<Integer> restartsWithin(int seconds, IntToDoubleFunction stored) {
        hurry.batchBegan();
        List<Integer> restarts = new ArrayList<>();
        for (int second = 1; second <= seconds; second++) {
            now = now.plusSeconds(1);
            if (hurry.isDue(stored.applyAsDouble(second))) {
                restarts.add(second);
            }
        }
        return restarts;
    }
}
