package dev.tidemark.connector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.testing.Settings;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceConnectorContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.junit.jupiter.api.Test;

class FlushHurrierTest {
    private static final Map<String, String> SETTINGS = Settings.of(
            "name",
            "hurried",
            "topic.prefix",
            "p",
            "database.hostname",
            "127.0.0.1",
            "database.user",
            "u",
            "database.password",
            "p",
            "database.names",
            "shop");

    private final Worker worker = new Worker();

    @Test
    void aConnectorThatRequiresExactlyOnceIsNeverRestarted() throws InterruptedException {
        FlushHurrier hurrier = hurrier("exactly.once.support", "required");
        hurrier.taskConfigs(1);

        hurrier.run();

        assertThat(worker.restarts).isZero();
    }

    @Test
    void aStartAtAnLsnWaitsForTheFirstStartLikeAnyOther() {
        assertThat(hurrier().nothingCanHaveStarted()).isTrue();
        assertThat(hurrier("start.from", "0000002a:00000899:0004").nothingCanHaveStarted())
                .isTrue();
    }

    @Test
    void offsetsThatCannotBeReadDoNotFailTheConnector() {
        worker.offsetsAreAway = true;

        assertThat(hurrier().nothingCanHaveStarted()).isFalse();
    }

    private FlushHurrier hurrier(String... overrides) {
        return new FlushHurrier(new ConnectorConfig(Settings.with(SETTINGS, overrides)), worker);
    }

    /** It has stored nothing, and runs its tasks elsewhere. */
    private static final class Worker implements SourceConnectorContext, OffsetStorageReader {
        int restarts;
        boolean offsetsAreAway;

        @Override
        public void requestTaskReconfiguration() {
            restarts++;
        }

        @Override
        public void raiseError(Exception error) {
            throw new AssertionError(error);
        }

        @Override
        public PluginMetrics pluginMetrics() {
            throw new UnsupportedOperationException();
        }

        @Override
        public OffsetStorageReader offsetStorageReader() {
            return this;
        }

        @Override
        public <T> Map<String, Object> offset(Map<String, T> partition) {
            return offsets(List.of(partition)).get(partition);
        }

        @Override
        public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
            if (offsetsAreAway) {
                throw new ConnectException("Failed to fetch offsets.");
            }
            return Map.of();
        }
    }
}
