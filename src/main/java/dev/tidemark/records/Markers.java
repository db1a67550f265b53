package dev.tidemark.records;

import dev.tidemark.model.Change;
import dev.tidemark.model.CommitTime;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.model.TransactionMark;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A transaction's BEGIN and END, as records and as the offset of a source partition that each database has for them. */
public final class Markers {
    private static final String TRANSACTIONS = "transactions";
    private static final String COMMIT_LSN = "commit_lsn";
    private static final String HIGHEST_ENDED = "highest_ended";
    private static final String STATUS = "status";
    private static final String BEGIN = "BEGIN";
    private static final String END = "END";
    private static final Schema COLLECTION = SchemaBuilder.struct()
            .name("event.collection")
            .version(1)
            .optional()
            .field("data_collection", Schema.STRING_SCHEMA)
            .field("event_count", Schema.INT64_SCHEMA)
            .build();

    private final String topic;
    private final Schema key;
    private final Schema value;
    private final Clock clock;

    Markers(String topic, RecordFormat format, Clock clock) {
        this.topic = topic;
        this.key = format.markerKey(SchemaBuilder.struct().version(1).field("id", Schema.STRING_SCHEMA));
        this.value = format.markerValue(SchemaBuilder.struct()
                .version(1)
                .field(STATUS, Schema.STRING_SCHEMA)
                .field("id", Schema.STRING_SCHEMA)
                .field("event_count", Schema.OPTIONAL_INT64_SCHEMA)
                .field(
                        "data_collections",
                        SchemaBuilder.array(COLLECTION).optional().build())
                .field("ts_ms", Schema.INT64_SCHEMA));
        this.clock = clock;
    }

    public static Map<String, String> partition(String database) {
        return Map.of(TRANSACTIONS, database);
    }

    public static boolean isPartition(Map<String, ?> partition) {
        return partition.size() == 1 && partition.containsKey(TRANSACTIONS);
    }

    public static String database(Map<String, ?> partition) {
        return String.valueOf(partition.get(TRANSACTIONS));
    }

    public static Map<String, String> write(TransactionMark mark) {
        String commit = mark.commit().toString();
        String status = mark.ended() ? END : BEGIN;
        return mark.highestEnded().equals(mark.lastEnded())
                ? Map.of(COMMIT_LSN, commit, STATUS, status)
                : Map.of(
                        COMMIT_LSN,
                        commit,
                        STATUS,
                        status,
                        HIGHEST_ENDED,
                        mark.highestEnded().toString());
    }

    /** @throws IllegalArgumentException if it is not as it was written */
    public static TransactionMark read(Map<String, ?> offset) {
        Object status = offset.get(STATUS);
        Lsn highest = offset.get(HIGHEST_ENDED) instanceof String text ? Lsn.parse(text) : null;
        if (offset.size() == (highest == null ? 2 : 3)
                && offset.get(COMMIT_LSN) instanceof String lsn
                && (BEGIN.equals(status) || END.equals(status))) {
            return new TransactionMark(Lsn.parse(lsn), END.equals(status), highest == null ? Lsn.ZERO : highest);
        }
        throw new IllegalArgumentException(
                "The markers' offset has the keys 'commit_lsn' and 'status', which is BEGIN or END, and may have 'highest_ended'.");
    }

    public TopicSchemas schemas() {
        return new TopicSchemas(topic, key, value);
    }

    /** One that is only for trying transforms on. */
    public ControlRecord sample() {
        return marker("database", new TransactionMark(Lsn.ZERO, false), null, null, null);
    }

    ControlRecord begin(Change any, TransactionMark mark) {
        return marker(any, mark, null, null);
    }

    ControlRecord end(Change any, TransactionMark mark, long total, Map<Table, Long> counts) {
        List<Struct> collections = counts.entrySet().stream()
                .map(count ->
                        Structs.of(COLLECTION, String.join(".", count.getKey().parts()), count.getValue()))
                .toList();
        return marker(any, mark, total, collections);
    }

    private ControlRecord marker(
            Change any, TransactionMark mark, @Nullable Long total, @Nullable List<Struct> collections) {
        return marker(any.layout().table().database(), mark, any.commitTime(), total, collections);
    }

    private ControlRecord marker(
            String database,
            TransactionMark mark,
            @Nullable CommitTime time,
            @Nullable Long total,
            @Nullable List<Struct> collections) {
        long now = clock.millis();
        String id = mark.commit().toString();
        Struct content = Structs.of(
                value,
                mark.ended() ? END : BEGIN,
                id,
                total,
                collections,
                time == null ? now : time.instant().toEpochMilli(),
                database);
        return new ControlRecord(
                partition(database),
                write(mark),
                topic,
                new SchemaAndValue(key, Structs.of(key, id)),
                new SchemaAndValue(value, content),
                now);
    }
}
