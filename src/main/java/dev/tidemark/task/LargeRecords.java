package dev.tidemark.task;

import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.records.ControlRecord;
import dev.tidemark.task.worker.RecordLimit;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps back a record that the producer is certain to refuse, and names one that Kafka refuses all the same. The worker
 * fails the task without saying which that was, so those that might be too large are watched until acknowledged.
 */
final class LargeRecords {
    private static final Logger LOG = LoggerFactory.getLogger(LargeRecords.class);
    private static final String PRODUCER_LIMIT = "producer.override.max.request.size";

    /** Kafka's default limit is 1 MB, and JSON with its escapes and schemas can be many times the values' size. */
    private static final long WATCHED_FROM_BYTES = 64 * 1024;

    private record Origin(Table table, Position position, boolean duringSnapshot, long bytes) {}

    private final IdentityHashMap<SourceRecord, Origin> unacknowledged = new IdentityHashMap<>();
    private final Set<SourceRecord> handedOver = Collections.newSetFromMap(new IdentityHashMap<>());
    private final RecordLimit limit;
    private volatile boolean any;

    LargeRecords(RecordLimit limit) {
        this.limit = limit;
    }

    /** Takes the records of one change or row. If one is too large, it takes them all out of the list, and throws. */
    void refuseIfTooLarge(List<SourceRecord> records, Table table, Offset at, boolean ofSnapshot) {
        try {
            records.forEach(record -> limit.check(record, table, at.position(), ofSnapshot));
        } catch (UndeliverableException tooLarge) {
            records.clear();
            throw tooLarge;
        }
    }

    boolean needsConverters(List<SourceRecord> records) {
        return records.stream().anyMatch(limit::needsConverters);
    }

    void awaitConverters() throws InterruptedException {
        limit.awaitConverters();
    }

    boolean mayBeTooLarge(long bytes) {
        return limit.mayRefuse(bytes);
    }

    boolean isLarge(long bytes) {
        return bytes >= WATCHED_FROM_BYTES;
    }

    synchronized void watch(SourceRecord record, Table table, Offset at, long bytes) {
        if (record.value() != null) {
            unacknowledged.put(
                    record, new Origin(table, at.position(), at.snapshot() instanceof Snapshot.Running, bytes));
            any = true;
        }
    }

    void handedOver(List<SourceRecord> records) {
        if (any) {
            synchronized (this) {
                records.stream().filter(unacknowledged::containsKey).forEach(handedOver::add);
            }
        }
    }

    void acknowledged(SourceRecord record, @Nullable RecordMetadata metadata) {
        if (record instanceof ControlRecord control && metadata != null) {
            limit.acknowledged(control, metadata);
        }
        if (any) {
            synchronized (this) {
                unacknowledged.remove(record);
                handedOver.remove(record);
                any = !unacknowledged.isEmpty();
            }
        }
    }

    synchronized void reportAtStop() {
        handedOver.stream()
                .map(unacknowledged::get)
                .filter(Objects::nonNull)
                .max(Comparator.comparingLong(Origin::bytes))
                .ifPresent(origin -> LOG.warn(
                        "The task stops before Kafka acknowledged a large record of {} at position {}{}, with up to {}"
                                + " bytes of values. It is not skipped: a restart sends it again. If the task failed"
                                + " with RecordTooLargeException, raise {} (and producer.override.buffer.memory above"
                                + " it) and the topic's max.message.bytes, or exclude or truncate the column. If it was the broker that refused it, later records of the table may be in the topic ahead of it until the restart sends them again.",
                        origin.table(),
                        origin.position(),
                        origin.duringSnapshot() ? " during its snapshot" : "",
                        origin.bytes(),
                        PRODUCER_LIMIT));
        unacknowledged.clear();
        handedOver.clear();
        limit.close();
    }
}
