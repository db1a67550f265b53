package dev.tidemark.debezium;

import dev.tidemark.model.Change;
import dev.tidemark.model.ChangeKey;
import dev.tidemark.model.Column;
import dev.tidemark.model.CommitTime;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Operation;
import dev.tidemark.model.Position;
import dev.tidemark.model.SnapshotRow;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.model.Values;
import dev.tidemark.records.Encoding;
import dev.tidemark.records.Encodings;
import dev.tidemark.records.Mask;
import dev.tidemark.records.Op;
import dev.tidemark.records.RecordFormat;
import dev.tidemark.records.RecordSettings;
import dev.tidemark.records.Structs;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records with the schemas of Debezium 3.6.1. The smallest difference, even in the order of parameters, gets a new
 * schema id, and a key's id is part of the bytes that choose its partition.
 */
public final class DebeziumFormat implements RecordFormat {
    private static final Logger LOG = LoggerFactory.getLogger(DebeziumFormat.class);
    private static final String CONNECTOR = "sqlserver";
    private static final Schema SNAPSHOT = SchemaBuilder.string()
            .name("io.debezium.data.Enum")
            .version(1)
            .parameter("allowed", "true,first,first_in_data_collection,last_in_data_collection,last,false,incremental")
            .optional()
            .defaultValue("false")
            .build();
    private static final Schema SOURCE = SchemaBuilder.struct()
            .name("io.debezium.connector.sqlserver.Source")
            .version(1)
            .field("version", Schema.STRING_SCHEMA)
            .field("connector", Schema.STRING_SCHEMA)
            .field("name", Schema.STRING_SCHEMA)
            .field("ts_ms", Schema.INT64_SCHEMA)
            .field("snapshot", SNAPSHOT)
            .field("db", Schema.STRING_SCHEMA)
            .field("sequence", Schema.OPTIONAL_STRING_SCHEMA)
            .field("ts_us", Schema.OPTIONAL_INT64_SCHEMA)
            .field("ts_ns", Schema.OPTIONAL_INT64_SCHEMA)
            .field("schema", Schema.STRING_SCHEMA)
            .field("table", Schema.STRING_SCHEMA)
            .field("change_lsn", Schema.OPTIONAL_STRING_SCHEMA)
            .field("commit_lsn", Schema.OPTIONAL_STRING_SCHEMA)
            .field("event_serial_no", Schema.OPTIONAL_INT64_SCHEMA)
            .build();

    /** What only this format lets the user choose. */
    public record Options(boolean contextHeaders, SourceTypes sourceTypes) {}

    private final RecordSettings settings;
    private final SourceTypes sourceTypes;
    private final String version;
    private final Clock clock;
    private final Headers contextHeaders = new ConnectHeaders();

    public DebeziumFormat(RecordSettings settings, Options options, String version, int taskId, Clock clock) {
        this.settings = settings;
        this.sourceTypes = options.sourceTypes();
        this.version = version;
        this.clock = clock;
        if (options.contextHeaders()) {
            contextHeaders
                    .addString(
                            "__debezium.context.connectorLogicalName",
                            settings.naming().topicPrefix())
                    .addString("__debezium.context.taskId", String.valueOf(taskId))
                    .addString("__debezium.context.connectorName", CONNECTOR)
                    .addString("__debezium.context.runId", UUID.randomUUID().toString());
        }
    }

    @Override
    public Optional<Encoding> encoding(Table table, Column column) {
        if (column.declaration().computed() && !column.nullable()) {
            throw new UndeliverableException("Column " + Text.bracket(column.name()) + " of " + table + " is computed,"
                    + " so change rows hold NULL for it, and Debezium's schema requires a value: Debezium sends zero or"
                    + " empty text. Add it to column.exclude.list, which takes the field out of the schema, and if it is"
                    + " in the key, choose another key with message.key.columns.");
        }
        Encoding bytes = Encodings.binary(settings.modes().binary());
        return switch (column.type().base()) {
            case HIERARCHYID -> Optional.of(bytes.from(Values.Hierarchy.class, Values.Hierarchy::serverBytes));
            case GEOMETRY, GEOGRAPHY -> Optional.of(bytes.from(Values.Spatial.class, Values.Spatial::serverBytes));
            case SQL_VARIANT -> {
                LOG.warn(
                        "Column {} of {} is a sql_variant, for which Debezium's schema has no field, so it is not sent."
                                + " Without compatibility=debezium it is.",
                        Text.bracket(column.name()),
                        table);
                yield Optional.empty();
            }
            default -> Optional.of(Encodings.of(column.type(), settings.modes()));
        };
    }

    @Override
    public Schema keyField(Column column, Encoding encoding) {
        return finish(encoding.type().get(), column, encoding);
    }

    @Override
    public Schema rowField(Table table, Column column, Encoding encoding, @Nullable Mask mask) {
        SchemaBuilder field = encoding.type().get();
        // Debezium forgets to hash a column whose type it propagates. Its schema is kept, and the value is hashed.
        if (mask == null || (mask.rule() instanceof Mask.Hash && sourceTypes.includes(table, column))) {
            sourceTypes.describe(table, column, field);
        } else if (mask.rule() instanceof Mask.Truncate truncate) {
            if (SourceTypes.size(column.type()) > truncate.length()) {
                field.parameter("truncateLength", String.valueOf(truncate.length()));
            }
        } else {
            field.parameter("masked", "true");
        }
        return finish(field, column, encoding);
    }

    private static Schema finish(SchemaBuilder field, Column column, Encoding encoding) {
        if (column.nullable()) {
            field.optional();
        }
        ColumnDefaults.literal(column)
                .flatMap(literal -> encoding.ifItFits(literal, field))
                .ifPresent(field::defaultValue);
        return DropInField.whereNeeded(field.build());
    }

    @Override
    public Schema envelopeSchema(String name, Schema row) {
        return RecordFormat.envelopeStart(name, row, SOURCE)
                .version(2)
                .field("ts_us", Schema.OPTIONAL_INT64_SCHEMA)
                .field("ts_ns", Schema.OPTIONAL_INT64_SCHEMA)
                .build();
    }

    @Override
    public Struct source(Change change, Position previous) {
        Table table = change.layout().table();
        ChangeKey key = change.key();
        CommitTime time = change.commitTime();
        if (time == null) {
            throw new UndeliverableException("The change to " + table + " at (" + key + ") has no row in"
                    + " cdc.lsn_time_mapping, and Debezium's schema requires its commit time. Restart the task. If"
                    + " that does not help, remove the compatibility setting, which makes source.ts_ms optional.");
        }
        boolean continues = previous instanceof Position.Inside inside
                && inside.row().seqval().equals(key.seqval())
                && inside.lsn().equals(key.startLsn());
        // Change rows in a row that share a seqval are counted: an update's two, or a changed key's delete and insert.
        long serialNumber = (key.operation() == Operation.AFTER_UPDATE ? 2L : 1L) + (continues ? 1 : 0);
        return source(table, time.instant(), null, key.seqval().toString(), key.startLsn(), serialNumber);
    }

    /** Tables are snapshotted apart, so no row is the first or the last of the whole snapshot. */
    @Override
    public Struct source(SnapshotRow row, Position streamedTo) {
        String notLast = row.first() ? "first_in_data_collection" : "true";
        String marker = row.last() ? "last_in_data_collection" : notLast;
        return source(
                row.layout().table(),
                row.readAt(),
                row.backfilled() ? "incremental" : marker,
                null,
                streamedTo.lsn(),
                null);
    }

    private Struct source(
            Table table,
            Instant time,
            @Nullable String snapshot,
            @Nullable String changeLsn,
            Lsn commit,
            @Nullable Long serialNumber) {
        long nanos = epochNanos(time);
        return Structs.of(
                SOURCE,
                version,
                CONNECTOR,
                settings.naming().topicPrefix(),
                time.toEpochMilli(),
                snapshot,
                table.database(),
                null,
                nanos / 1_000,
                nanos,
                table.schema(),
                table.name(),
                changeLsn,
                commit.toString(),
                serialNumber);
    }

    @Override
    public Struct envelope(
            Schema schema,
            Op op,
            @Nullable Struct before,
            @Nullable Struct after,
            Struct source,
            @Nullable List<String> changedColumns) {
        long now = epochNanos(clock.instant());
        return Structs.of(schema, before, after, source, null, op.code(), now / 1_000_000, now / 1_000, now);
    }

    @Override
    public void addHeaders(Headers headers, Op op, @Nullable Struct otherKey) {
        if (otherKey != null) {
            headers.add(op == Op.DELETE ? "__debezium.newkey" : "__debezium.oldkey", otherKey, otherKey.schema());
        }
        for (Header header : contextHeaders) {
            headers.add(header);
        }
    }

    @Override
    public boolean sendsTombstonesWithoutKey() {
        return true;
    }

    @Override
    public Schema markerKey(SchemaBuilder fields) {
        return fields.name("io.debezium.connector.common.TransactionMetadataKey")
                .build();
    }

    @Override
    public Schema markerValue(SchemaBuilder fields) {
        return fields.name("io.debezium.connector.common.TransactionMetadataValue")
                .build();
    }

    private static long epochNanos(Instant time) {
        return time.getEpochSecond() * 1_000_000_000 + time.get(ChronoField.NANO_OF_SECOND);
    }
}
