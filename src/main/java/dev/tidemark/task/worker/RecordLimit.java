package dev.tidemark.task.worker;

import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Position;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.records.ControlRecord;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a record that the producer would refuse. Left to the worker, that fails the whole task and names no table.
 *
 * <p>Only a record that is certain to be too large is refused, so it is judged by a lower bound of its size.
 */
public final class RecordLimit implements AutoCloseable {
    /** What the producer counts for a batch's header and a record's own fields. */
    private static final int FRAME_BYTES = 86;

    /** A record is at most so many times the size of its row, with JSON's escapes, both images and their schemas. */
    private static final int LARGEST_GROWTH = 64;

    private static final String RECORD_LIMIT = "max.record.bytes";
    private static final String PRODUCER_LIMIT = "producer.override.max.request.size";

    private final Map<String, String> settings;
    private final long limit;
    private final PartSize keys;
    private final PartSize values;
    private final CountDownLatch convertersSeen;
    private @Nullable TransformChain transforms;

    /** @param settings the connector's, with Connect's own */
    public RecordLimit(Map<String, String> settings, long limit) {
        this.settings = settings;
        // Under that, the user has chosen to have such a record skipped.
        this.limit = WorkerChecks.toleratesLoss(settings) ? Long.MAX_VALUE : limit;
        this.keys = new PartSize(settings, true);
        this.values = new PartSize(settings, false);
        this.convertersSeen = new CountDownLatch(keys.isTheWorkers() || values.isTheWorkers() ? 1 : 0);
    }

    public static RecordLimit of(ConnectorConfig config) {
        return new RecordLimit(WorkerChecks.settings(config), config.records().maxRecordBytes());
    }

    /** For a command, which cannot tell the workers' converter: the limit if that is Kafka's default, JSON with schemas. */
    public static RecordLimit withDefaultConverter(ConnectorConfig config) {
        Map<String, String> settings = WorkerChecks.settings(config);
        settings.putIfAbsent("value.converter", "JsonConverter");
        return new RecordLimit(settings, config.records().maxRecordBytes());
    }

    /** No transform changes a control record, so its size in Kafka tells the worker's converters. */
    public void acknowledged(ControlRecord record, RecordMetadata metadata) {
        if (convertersSeen.getCount() > 0) {
            keys.learn(record.keySchema(), record.key(), metadata.serializedKeySize());
            values.learn(record.valueSchema(), record.value(), metadata.serializedValueSize());
            convertersSeen.countDown();
        }
    }

    /** Whether the record cannot be judged until a control record is {@link #acknowledged}. */
    public boolean needsConverters(SourceRecord record) {
        return convertersSeen.getCount() > 0 && !surelyFits(record);
    }

    public void awaitConverters() throws InterruptedException {
        convertersSeen.await();
    }

    /** Spares the usual row any further look. */
    public boolean mayRefuse(long rowBytes) {
        return rowBytes > limit / LARGEST_GROWTH;
    }

    /** @throws UndeliverableException if the record is too large */
    public void check(SourceRecord record, Table table, Position position, boolean ofSnapshot) {
        if (surelyFits(record)) {
            return;
        }
        long bytes = atLeast(record);
        if (bytes > limit) {
            throw new UndeliverableException(String.format(
                    Locale.ROOT,
                    "A record of %s is too large for Kafka: %s position %s takes at least %,d bytes, and the limit is %,d. Neither it nor any later record of the table was sent. %s"
                            + " The topic's max.message.bytes must allow as much. Or cut the large column with column.exclude.list or column.truncate.to.N.chars.",
                    table,
                    ofSnapshot ? "a row that its snapshot read at" : "the change at",
                    position,
                    bytes,
                    limit,
                    howToRaise()));
        }
    }

    private boolean surelyFits(SourceRecord record) {
        return PartSize.atMost(record.key()) + PartSize.atMost(record.value()) <= limit;
    }

    private String howToRaise() {
        String producers = PRODUCER_LIMIT + " (and producer.override.buffer.memory, if above 32 MB)";
        if (isSet(RECORD_LIMIT)) {
            return "Raise " + RECORD_LIMIT + ", and unless the producer already allows more, " + producers + ".";
        }
        return isSet(PRODUCER_LIMIT)
                ? "Raise " + producers + "."
                : "That is Kafka's default, since a connector cannot see its workers' producer.max.request.size. If that is higher, set "
                        + RECORD_LIMIT + " to it; if not, set " + producers + ".";
    }

    private boolean isSet(String setting) {
        return !settings.getOrDefault(setting, "").isBlank();
    }

    @Override
    public synchronized void close() {
        if (transforms != null) {
            transforms.close();
        }
    }

    /** A task's readers take turns, since transforms and converters serve one thread. */
    private synchronized long atLeast(SourceRecord made) {
        if (transforms == null) {
            transforms = new TransformChain(settings);
        }
        SourceRecord record = transforms.foresee(made).orElse(null);
        if (record == null) {
            return 0;
        }
        long bytes = FRAME_BYTES
                + keys.atLeast(record.keySchema(), record.key(), limit)
                + values.atLeast(record.valueSchema(), record.value(), limit);
        for (Header header : record.headers()) {
            bytes += header.key().length();
        }
        return bytes;
    }
}
