package dev.tidemark.testing;

import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** Runs a task as a worker does: start, poll and stop on one thread, which is never interrupted. */
final class RigTask {
    private final SourceTask task;
    private final RigContext context;
    private final Journal journal;
    private final ToIntFunction<SourceRecord> valueSize;
    private final Thread thread = new Thread(this::run, "rig-task");
    private volatile boolean stopping;

    RigTask(SourceTask task, RigContext context, Journal journal, ToIntFunction<SourceRecord> valueSize) {
        this.valueSize = valueSize;
        this.task = task;
        this.context = context;
        this.journal = journal;
        thread.setDaemon(true);
        thread.start();
    }

    void requestStop() {
        stopping = true;
    }

    void awaitStop() {
        Wait.briskly("the task to return from poll() and stop").until(() -> !thread.isAlive());
    }

    private void run() {
        try {
            task.initialize(context);
            try {
                task.start(context.configs());
                while (!stopping) {
                    deliver(poll());
                }
            } finally {
                task.stop();
            }
        } catch (Exception | Error e) {
            context.fail().accept(e);
        }
    }

    private List<SourceRecord> poll() throws InterruptedException {
        try {
            return task.poll();
        } catch (RetriableException e) {
            // A worker logs this and polls again.
            return List.of();
        }
    }

    private void deliver(List<SourceRecord> records) throws InterruptedException {
        if (records == null || records.isEmpty()) {
            return;
        }
        for (SourceRecord record : records) {
            requireConvertible(record.keySchema(), record.key());
            requireConvertible(record.valueSchema(), record.value());
        }
        journal.append(records);
        for (SourceRecord record : records) {
            task.commitRecord(
                    record,
                    new RecordMetadata(
                            new TopicPartition(record.topic(), 0), 0, 0, 0, 0, valueSize.applyAsInt(record)));
        }
        task.commit();
    }

    private static void requireConvertible(Schema schema, Object value) {
        if (value != null) {
            ConnectSchema.validateValue(schema, value);
        }
    }
}
