package dev.tidemark.records;

import dev.tidemark.model.Completeness;
import dev.tidemark.model.Lsn;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Rule 6, every table moves: Connect stores an offset only with a record, and a heartbeat is that record. */
public final class Heartbeats {
    private static final Schema KEY = SchemaBuilder.struct()
            .name("dev.tidemark.HeartbeatKey")
            .version(1)
            .field("table", Schema.STRING_SCHEMA)
            .build();
    private static final Schema VALUE = SchemaBuilder.struct()
            .name("dev.tidemark.Heartbeat")
            .version(2)
            .field("ts_ms", Schema.INT64_SCHEMA)
            .field("complete_through_lsn", Schema.OPTIONAL_STRING_SCHEMA)
            .field("complete_through_ts_ms", Schema.OPTIONAL_INT64_SCHEMA)
            .field("snapshot", Schema.OPTIONAL_BOOLEAN_SCHEMA)
            .build();

    private static final String PROBE = "converters";

    private final String topic;
    private final Clock clock;

    public Heartbeats(String topic, Clock clock) {
        this.topic = topic;
        this.clock = clock;
    }

    public TopicSchemas schemas() {
        return new TopicSchemas(topic, KEY, VALUE);
    }

    /** @param subject what the offset belongs to, such as a table's name. It becomes the record's key. */
    public ControlRecord carrying(String subject, Map<String, ?> partition, Map<String, ?> offset) {
        return carrying(subject, partition, offset, null);
    }

    ControlRecord carrying(
            String subject, Map<String, ?> partition, Map<String, ?> offset, @Nullable Completeness complete) {
        long now = clock.millis();
        Struct value = complete == null
                ? Structs.of(VALUE, now, null, null, null)
                : Structs.of(
                        VALUE,
                        now,
                        Objects.toString(complete.through(), null),
                        complete.throughTime() == null
                                ? null
                                : complete.throughTime().toEpochMilli(),
                        complete.snapshot());
        return new ControlRecord(
                partition,
                offset,
                topic,
                new SchemaAndValue(KEY, Structs.of(KEY, subject)),
                new SchemaAndValue(VALUE, value),
                now);
    }

    /** One that is only for trying transforms on. */
    public ControlRecord sample() {
        return carrying(
                "[database].[schema].[table]", Map.of(), Map.of(), new Completeness(Lsn.ZERO, Instant.EPOCH, false));
    }

    /** One that stores nothing, sent only to see what the worker's converters make of it. */
    @SuppressWarnings("NullAway") // Connect takes a null offset, and keeps none for the partition.
    public ControlRecord probe() {
        return carrying(PROBE, Map.of("probe", PROBE), null);
    }
}
