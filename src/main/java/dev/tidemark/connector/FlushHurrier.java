package dev.tidemark.connector;

import dev.tidemark.config.Assignment;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.task.ConnectOffsetStore;
import dev.tidemark.task.LocalTasks;
import dev.tidemark.task.Threads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceConnectorContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rule 7: a table sends nothing until its start is stored, and the worker flushes once a minute. It also flushes when a
 * task stops, so this restarts the tasks a few times as the connector starts. Only speed depends on it.
 */
final class FlushHurrier {
    private static final Logger LOG = LoggerFactory.getLogger(FlushHurrier.class);

    private final ConnectorConfig config;
    private final SourceConnectorContext context;
    private volatile int tasks;
    private final AtomicInteger restarts = new AtomicInteger();

    FlushHurrier(ConnectorConfig config, SourceConnectorContext context) {
        this.config = config;
        this.context = context;
    }

    List<Map<String, String>> taskConfigs(int count) {
        tasks = count;
        int current = restarts.get();
        return IntStream.range(0, count)
                .mapToObj(task -> new Assignment(task, count, current).addedTo(config.raw()))
                .toList();
    }

    /** Returns once no restart would help any more. */
    void run() throws InterruptedException {
        if (config.requiresExactlyOnce()) {
            return;
        }
        RestartPolicy policy = new RestartPolicy(this::nothingCanHaveStarted);
        RestartPolicy.Advice advice = RestartPolicy.Advice.WAIT;
        while (advice != RestartPolicy.Advice.STOP_LOOKING) {
            Threads.pause(RestartPolicy.LOOK_EVERY);
            // Until the worker has asked for the task configs, there is nothing to restart.
            if (tasks > 0) {
                // In this order, a task that starts meanwhile is in one or the other.
                boolean anyBeingSetUp = LocalTasks.isAnyBeingSetUp();
                advice = policy.look(tasks, LocalTasks.phases(config.connectorName(), restarts.get()), anyBeingSetUp);
            }
            if (advice == RestartPolicy.Advice.RESTART) {
                LOG.info("Restarting the tasks, so that the worker stores their starts now and not at its next flush.");
                restarts.incrementAndGet();
                context.requestTaskReconfiguration();
            }
        }
    }

    /** At a first start the tables wait for the worker's flush, wherever they start from. */
    boolean nothingCanHaveStarted() {
        try {
            return isFirstStart();
        } catch (ConnectException | UndeliverableException metByTheTasksToo) {
            LOG.debug("Cannot tell whether this is the first start.", metByTheTasksToo);
            return false;
        }
    }

    private boolean isFirstStart() {
        ConnectOffsetStore offsets = new ConnectOffsetStore(context.offsetStorageReader(), config.topicPrefix());
        return config.databaseList()
                .pattern()
                .map(pattern -> offsets.patternStart(pattern).isEmpty())
                .orElseGet(() -> offsets.databaseNotes(config.databases()).isEmpty());
    }
}
