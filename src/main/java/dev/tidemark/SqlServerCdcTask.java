package dev.tidemark;

import dev.tidemark.config.Assignment;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.task.LocalTasks;
import dev.tidemark.task.RunningTask;
import dev.tidemark.task.worker.ControlGate;
import dev.tidemark.task.worker.KafkaTransactions;
import dev.tidemark.task.worker.WorkerChecks;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Hands Connect the records of its share of the tables. Public only because Connect creates it. */
public final class SqlServerCdcTask extends SourceTask {
    private final Object setUp = LocalTasks.beginSetUp();
    private volatile @Nullable RunningTask running;
    private volatile @Nullable ControlGate gate;
    private volatile Optional<KafkaTransactions> boundaries = Optional.empty();

    @Override
    public String version() {
        return Version.TEXT;
    }

    @Override
    public void start(Map<String, String> settings) {
        try {
            ConnectorConfig config = new ConnectorConfig(settings);
            WorkerChecks.require(config);
            gate = new ControlGate(config);
            boundaries = config.wholeTransactions().map(limits -> KafkaTransactions.of(context));
            running = RunningTask.start(config, Version.TEXT, Assignment.from(settings), context.offsetStorageReader());
        } finally {
            LocalTasks.endSetUp(setUp);
        }
    }

    @Override
    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        List<SourceRecord> records =
                Objects.requireNonNull(running, "The task has not started.").poll();
        List<SourceRecord> passed = gate().pass(records);
        boundaries.ifPresent(transactions -> transactions.endWith(passed));
        return passed;
    }

    @Override
    public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
        RunningTask task = running;
        if (task != null) {
            gate().acknowledged(record, metadata);
            task.acknowledged(record, metadata);
        }
    }

    @Override
    public void commit() {
        RunningTask task = running;
        if (task != null) {
            gate().committed();
            task.committed();
        }
    }

    @Override
    public void stop() {
        RunningTask task = running;
        if (task != null) {
            gate().reportAtStop();
            task.close();
        }
    }

    private ControlGate gate() {
        return Objects.requireNonNull(gate);
    }
}
