package dev.tidemark.records;

import dev.tidemark.model.Change;
import dev.tidemark.model.ChangeKey;
import dev.tidemark.model.Column;
import dev.tidemark.model.CommitTime;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import dev.tidemark.model.SnapshotRow;
import dev.tidemark.model.Table;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Our own records. Rule 12, never a wrong value: no column default enters a schema, where a converter would put it in
 * place of a NULL, and every field of a row is optional, since change rows hold NULL in NOT NULL columns.
 */
public final class TidemarkFormat implements RecordFormat {
    private static final Schema SOURCE = SchemaBuilder.struct()
            .name("dev.tidemark.Source")
            .version(1)
            .field("connector", Schema.STRING_SCHEMA)
            .field("version", Schema.STRING_SCHEMA)
            .field("name", Schema.STRING_SCHEMA)
            .field("db", Schema.STRING_SCHEMA)
            .field("schema", Schema.STRING_SCHEMA)
            .field("table", Schema.STRING_SCHEMA)
            .field("capture_instance", Schema.STRING_SCHEMA)
            .field("snapshot", Schema.STRING_SCHEMA)
            .field("ts_ms", Schema.OPTIONAL_INT64_SCHEMA)
            .field("commit_lsn", Schema.STRING_SCHEMA)
            .field("change_lsn", Schema.OPTIONAL_STRING_SCHEMA)
            .field("command_id", Schema.OPTIONAL_INT32_SCHEMA)
            .build();
    private static final Schema CHANGED_COLUMNS =
            SchemaBuilder.array(Schema.STRING_SCHEMA).optional().build();

    private final RecordSettings settings;
    private final String version;
    private final Clock clock;

    public TidemarkFormat(RecordSettings settings, String version, Clock clock) {
        this.settings = settings;
        this.version = version;
        this.clock = clock;
    }

    @Override
    public Optional<Encoding> encoding(Table table, Column column) {
        return Optional.of(Encodings.of(column.type(), settings.modes()));
    }

    @Override
    public Schema keyField(Column column, Encoding encoding) {
        SchemaBuilder type = encoding.type().get();
        return (column.nullable() ? type.optional() : type).build();
    }

    @Override
    public Schema rowField(Table table, Column column, Encoding encoding, @Nullable Mask mask) {
        return encoding.type().get().optional().build();
    }

    @Override
    public Schema envelopeSchema(String name, Schema row) {
        SchemaBuilder envelope = RecordFormat.envelopeStart(name, row, SOURCE).version(1);
        if (settings.includeChangedColumns()) {
            envelope.field("changed_columns", CHANGED_COLUMNS);
        }
        return envelope.build();
    }

    @Override
    public Struct source(Change change, Position previous) {
        CommitTime time = change.commitTime();
        Long millis = time == null ? null : time.instant().toEpochMilli();
        return source(change.layout(), "false", millis, change.key().startLsn(), change.key());
    }

    /** A row names the last change ahead of it, or the whole commit, so that it can be ranked among the changes. */
    @Override
    public Struct source(SnapshotRow row, Position streamedTo) {
        ChangeKey after = streamedTo instanceof Position.Inside inside ? inside.row() : null;
        return source(
                row.layout(),
                row.backfilled() ? "incremental" : "true",
                row.readAt().toEpochMilli(),
                after == null ? streamedTo.lastPassed() : after.startLsn(),
                after);
    }

    private Struct source(
            Layout layout, String snapshot, @Nullable Long millis, Lsn commit, @Nullable ChangeKey change) {
        Table table = layout.table();
        return Structs.of(
                SOURCE,
                "sqlserver",
                version,
                settings.naming().topicPrefix(),
                table.database(),
                table.schema(),
                table.name(),
                layout.captureInstance(),
                snapshot,
                millis,
                commit.toString(),
                change == null ? null : change.seqval().toString(),
                change == null ? null : change.commandId());
    }

    @Override
    public Struct envelope(
            Schema schema,
            Op op,
            @Nullable Struct before,
            @Nullable Struct after,
            Struct source,
            @Nullable List<String> changedColumns) {
        return Structs.of(schema, before, after, source, null, op.code(), clock.millis(), changedColumns);
    }

    @Override
    public void addHeaders(Headers headers, Op op, @Nullable Struct otherKey) {
        // Our records say everything in their value.
    }

    @Override
    public boolean sendsTombstonesWithoutKey() {
        return false;
    }
}
