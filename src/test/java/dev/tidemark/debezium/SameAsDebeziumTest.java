package dev.tidemark.debezium;

import static dev.tidemark.debezium.Peer.call;
import static dev.tidemark.debezium.Peer.make;
import static dev.tidemark.debezium.Peer.type;
import static dev.tidemark.records.Rows.insert;
import static dev.tidemark.records.Rows.layout;
import static dev.tidemark.records.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.config.RecordRig;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Position;
import dev.tidemark.model.Table;
import dev.tidemark.records.RandomValues;
import dev.tidemark.records.Rows;
import dev.tidemark.records.SchemaText;
import dev.tidemark.records.TopicSchemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs Debezium 3.6.1's own classes beside ours, on the same columns and values. */
class SameAsDebeziumTest {
    private static final Layout ORDERS = layout("id int not null key", "amount int");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time.precision.mode=adaptive",
                "time.precision.mode=adaptive_time_microseconds",
                "time.precision.mode=connect",
                "time.precision.mode=microseconds",
                "time.precision.mode=nanoseconds",
                "time.precision.mode=isostring",
                "decimal.handling.mode=double",
                "decimal.handling.mode=string",
                "binary.handling.mode=base64",
                "binary.handling.mode=base64-url-safe",
                "binary.handling.mode=hex",
                "column.propagate.source.type=.*",
                "datatype.propagate.source.type=.+\\.varchar,.+\\.DECIMAL",
                "column.truncate.to.5.chars=.*(char|text|binary|image|int|money).*",
                "column.truncate.to.8.chars=.*(char|binary).*;column.propagate.source.type=.*",
                "column.truncate.to.6.chars=.*binary.*;binary.handling.mode=hex",
                "column.mask.with.3.chars=.*(char|text|xml|json|vector|unique).*",
                "column.mask.hash.SHA-256.with.salt.pepper=.*(char|text|xml|json|vector|unique).*",
                "column.mask.hash.v2.MD5.with.salt.pe.pper=.*(char|text|xml|json|vector|unique).*",
            })
    void everyTypeInEveryMode(String setting) {
        Layout layout = RandomValues.everyType();
        RandomValues values = new RandomValues(1, 1900, 2261);
        assertSame(layout, Stream.generate(() -> values.row(layout)).limit(30).toList(), setting.split(";"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time.precision.mode=adaptive",
                "time.precision.mode=connect",
                "time.precision.mode=isostring",
                "decimal.handling.mode=double",
                "decimal.handling.mode=string",
                "binary.handling.mode=hex",
                "column.truncate.to.2.chars=dbo.Orders.s.*",
                "column.mask.with.2.chars=dbo.Orders.s.*",
                "column.propagate.source.type=.*"
            })
    void defaultsAndRequiredFields(String setting) {
        Layout layout = layout("""
                k1 int not null key default ((7))
                s0 varchar(9) not null key default ('key')
                b1 bit not null default ((1))
                b2 bit default ((0))
                b3 bit default ('true')
                b4 bit default (NULL)
                b5 bit default (CONVERT([bit],(1)))
                b6 bit default (1)
                i1 tinyint default ((255))
                i2 smallint not null default ((-3))
                i3 int default (5)
                i4 int default (NULL)
                i5 int default ('12')
                i6 int default ((1)+(2))
                i7 int default (NEXT VALUE FOR [dbo].[s])
                i8 int default ((1.5))
                i9 int default (CONVERT([int],(5)))
                l1 bigint default ((3147483648.))
                l2 bigint default ((42))
                d1 decimal(9,4) default ((1.5))
                d2 decimal(9,1) default (155)
                d3 decimal(9,2) not null default ((0))
                d4 decimal(18,0) default ((12345678901.))
                d5 decimal(9,2) default ('1.5')
                m1 money default ((922337203685477.58))
                m2 smallmoney default ($1.2345)
                f1 float default ((1.2345000000000000e+003))
                f2 real default ((0.5))
                s1 varchar(9) default ('abc')
                s2 nvarchar(9) not null default (N'ä')
                s3 nvarchar(9) default ('plain')
                s4 varchar(9) default (N'wide')
                s5 varchar(9) default ('it''s')
                s6 varchar(9) default ('')
                s7 varchar(9) default (NULL)
                s8 varchar(40) default (suser_sname())
                s9 varchar(9) default ((0))
                sa char(3) default ('a'+'b')
                sb text default ('t')
                sc nvarchar(40) default (newid())
                sd varchar(9) default ('NULL')
                se nvarchar(9) default (N'')
                sf nvarchar(9) default (NULL)
                sg nchar(9) default ((12))
                sh varchar(9) default ('a(b)c')
                si varchar(9) default ('a)b(c')
                sj varchar(9) default (CONVERT([varchar](9),'ab'))
                sk varchar(9) default (space((3)))
                x1 xml default ('<a/>')
                u1 uniqueidentifier default (newid())
                u2 uniqueidentifier default ('00000000-0000-0000-0000-000000000000')
                y1 varbinary(4) default (0x0A0B)
                y2 binary(4) default ((0))
                y3 image default (0x)
                y4 varbinary(4) default (NULL)
                t1 date default ('2019-02-03')
                t2 datetime default ('2019-01-01 12:34:56.790')
                t3 datetime2(7) not null default ('2019-01-01T12:34:56.123456')
                t4 smalldatetime default ('2019-01-01 12:34:00')
                t5 time(3) default ('12:34:56.123')
                tb time(7) default ('12:34:56.1234567')
                t6 datetime default (getdate())
                t7 datetime default ((0))
                t8 datetime2(7) default ('9999-12-31')
                t9 date default (N'2019-02-03')
                ta datetime2(3) default ('1900-01-01')
                """.lines().toArray(String[]::new));
        RandomValues values = new RandomValues(2, 1900, 2261);
        assertSame(layout, Stream.generate(() -> values.row(layout)).limit(5).toList(), setting);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "avro", "avro_unicode"})
    void names(String mode) {
        List<Table> tables = List.of(
                new Table("shop-eu", "2nd", "North Co$Item]Log"),
                new Table("a.b", "dbo", "注文_😀"),
                new Table("d".repeat(128), "dbo", "t".repeat(128)));
        for (Table table : tables) {
            Layout layout = layout(table, "[Line #] int not null key", "[1st col_é] int", "a.b int", "注😀Ā int");
            for (String prefix : List.of("my-srv", "1.x_y")) {
                assertSame(
                        layout,
                        List.<Object[]>of(row(1, 2, 3, 4)),
                        "topic.prefix=" + prefix,
                        "schema.name.adjustment.mode=" + mode,
                        "field.name.adjustment.mode=" + mode);
            }
        }
    }

    @Test
    void keys() {
        assertSame(layout("a int", "b int"), List.<Object[]>of(row(1, 2)));
        assertSame(layout("a int key", "b int not null key"), List.of(row(1, 2), row(null, 2)));
        assertSame(
                layout("a varchar(9) not null key only", "b int"),
                List.<Object[]>of(row("x", 2)),
                "column.exclude.list=dbo.Orders.a");
    }

    /** The docs list these as deliberate differences. */
    @Test
    void whereItSendsAWrongValue() {
        Layout layout = layout("ssn int", "paid bit not null", "ends datetime2(7)", "at datetimeoffset(0)");
        Map<String, String> settings =
                RecordRig.parse("column.mask.with.3.chars=dbo.Orders.ssn", "column.truncate.to.4.chars=dbo.Orders.at");
        Object[] row =
                row(123, null, LocalDateTime.parse("9999-12-31T00:00"), OffsetDateTime.parse("2020-01-02T00:00Z"));

        assertThat(new PeerTable(layout, settings).row(row)).hasToString("Struct{ssn=123,paid=false,at=2020}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"column.propagate.source.type=.*", "datatype.propagate.source.type=.*"})
    void aHashThatItForgetsIsAppliedUnderTheSameSchema(String propagate) {
        Layout layout = layout("mail varchar(32)");
        String hash = "column.mask.hash.v2.MD5.with.salt.pepper=dbo.Orders.mail";
        PeerTable theirs = new PeerTable(layout, RecordRig.parse(hash, propagate));

        SourceRecord ours = dropIn(hash, propagate).first(insert(layout, "ada"));

        assertThat(theirs.row(row("ada")).get("mail")).isEqualTo("ada");
        assertThat(RecordRig.after(ours).getString("mail")).matches("[0-9a-f]{32}");
        assertSameLines(SchemaText.of(ours.valueSchema()), SchemaText.of(theirs.envelopeSchema()));
    }

    @Test
    void theSourceBlock() {
        PeerTable peer = new PeerTable(ORDERS, RecordRig.parse());
        Object offset = offset(peer, Rows.SEQVAL.toString());
        call(offset, "setChangePosition", call(offset, "getChangePosition"), 0);
        call(offset, "event", peer.id, Rows.COMMITTED.instant());
        Struct theirs = ((Struct) call(offset, "getSourceInfo")).put("version", "1.2.3");

        SourceRecord ours = dropIn().first(insert(ORDERS, 1, 2));

        assertThat(SchemaText.value(RecordRig.value(ours).get("source"))).isEqualTo(SchemaText.value(theirs));
    }

    @Test
    void theContextHeaders() {
        PeerTable peer = new PeerTable(ORDERS, RecordRig.parse());
        Object context = make(
                "connector.common.CdcSourceTaskContext", call(peer.config, "getConfig"), peer.config, "0", Map.of());
        Headers theirs = (Headers) call(make("connector.common.DebeziumHeaderProducer", context), "contextHeaders");
        Function<Headers, String> withoutRunId = headers -> headers.toString().replaceAll("[-0-9a-f]{36}", "");

        assertThat(withoutRunId.apply(dropIn().first(insert(ORDERS, 1, 2)).headers()))
                .isEqualTo(withoutRunId.apply(theirs));
    }

    @Test
    @SuppressWarnings("unchecked")
    void itsOwnOffsetsAreTakenOver() {
        PeerTable peer = new PeerTable(ORDERS, RecordRig.parse());
        Object partition = call(make("connector.sqlserver.SqlServerPartition", "p", "shop"), "getSourcePartition");
        var inside = (Map<String, ?>) call(offset(peer, Rows.SEQVAL.toString()), "getOffset");
        var boundary = (Map<String, ?>) call(offset(peer, "NULL"), "getOffset");

        assertThat(DebeziumOffsets.partitions("p", "shop")).map(Map::toString).contains(partition.toString());
        assertThat(DebeziumOffsets.read(inside).position()).isEqualTo(new Position.Before(Rows.COMMIT));
        assertThat(DebeziumOffsets.read(boundary).position()).isEqualTo(new Position.Through(Rows.COMMIT));
    }

    @Test
    void everyOneOfItsSettingsHasAVerdictAndIsOnTheMigrationPage() throws IllegalAccessException, IOException {
        List<String> names = new ArrayList<>();
        for (var field : type("connector.sqlserver.SqlServerConnectorConfig").getFields()) {
            if (field.getType() == type("config.Field")) {
                names.add((String) call(field.get(null), "name"));
            }
        }
        ((Iterable<?>) Peer.constant("connector.sqlserver.SqlServerConnectorConfig", "ALL_FIELDS"))
                .forEach(field -> names.add((String) call(field, "name")));

        assertThat(names)
                .hasSizeGreaterThan(100)
                .allSatisfy(name -> assertThat(
                                DebeziumSettings.review(Map.of(name, "x")).findings())
                        .as(name)
                        .singleElement()
                        .matches(finding -> !finding.message().contains("driver.")));
        String page = Files.readString(Path.of("docs", "debezium.md"));
        for (String name : names) {
            String heading = "### "
                    + DebeziumSettings.review(Map.of(name, name.equals("snapshot.mode") ? "initial" : "x"))
                            .findings()
                            .get(0)
                            .verdict();
            String section = page.split("(?i)" + heading, 2)[1].split("\n##", 2)[0];
            assertThat(Pattern.compile("`([a-z.]+)(\\*?)`").matcher(section).results())
                    .as("%s under %s", name, heading)
                    .anyMatch(entry ->
                            entry.group(2).isEmpty() ? name.equals(entry.group(1)) : name.startsWith(entry.group(1)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"compatibility=none", "compatibility=debezium"})
    @SuppressWarnings("unchecked")
    void itsFlatteningTransformReadsOurRecords(String format) {
        RecordRig rig = new RecordRig(format);
        try (var flatten = (Transformation<SourceRecord>) make("transforms.ExtractNewRecordState")) {
            flatten.configure(Map.of("add.fields", "op,table,source.ts_ms,commit_lsn"));

            Struct flat = RecordRig.value(flatten.apply(rig.first(insert(ORDERS, 1, 150))));
            SourceRecord deleted = flatten.apply(rig.first(Rows.delete(ORDERS, 1, 150)));
            SourceRecord heartbeat = rig.factory().heartbeat(Rows.TABLE, RecordRig.REACHED);

            assertThat(flat.schema().fields())
                    .map(field -> flat.get(field))
                    .containsExactly(1, 150, "c", "Orders", 1772557200123L, Rows.COMMIT.toString());
            assertThat(deleted.value()).isNull();
            assertThat(flatten.apply(heartbeat)).isSameAs(heartbeat);
        }
    }

    @Test
    void transactionMarkers() {
        TopicSchemas ours = new RecordRig("compatibility=debezium", "provide.transaction.metadata=true")
                .factory()
                .markers()
                .orElseThrow()
                .schemas();
        Object theirs = call(type("schema.SchemaFactory"), "get");
        Object unadjusted = Peer.constant("schema.SchemaNameAdjuster", "NO_OP");

        assertThat(ours.topic()).isEqualTo("p.transaction");
        assertThat(ours.key()).isEqualTo(call(theirs, "transactionKeySchema", unadjusted));
        assertThat(ours.value()).isEqualTo(call(theirs, "transactionValueSchema", unadjusted));
    }

    private static Object offset(PeerTable peer, String changeLsn) {
        Class<?> lsn = type("connector.sqlserver.Lsn");
        Object position = call(
                type("connector.sqlserver.TxLogPosition"),
                "valueOf",
                call(lsn, "valueOf", Rows.COMMIT.toString()),
                call(lsn, "valueOf", changeLsn));
        return make("connector.sqlserver.SqlServerOffsetContext", peer.config, position, null, false);
    }

    private static RecordRig dropIn(String... settings) {
        return new RecordRig(Stream.concat(Arrays.stream(settings), Stream.of("compatibility=debezium"))
                .toArray(String[]::new));
    }

    private static void assertSame(Layout layout, List<Object[]> rows, String... settings) {
        PeerTable theirs = new PeerTable(layout, RecordRig.parse(settings));
        RecordRig rig = dropIn(settings);
        for (Object[] row : rows) {
            SourceRecord ours = rig.first(insert(layout, row));
            assertThat(ours.topic()).isEqualTo(theirs.topic());
            assertSameLines(SchemaText.of(ours.keySchema()), SchemaText.of(theirs.keySchema()));
            assertSameLines(SchemaText.of(ours.valueSchema()), SchemaText.of(theirs.envelopeSchema()));
            assertSameLines(SchemaText.value(ours.key()), SchemaText.value(theirs.key(row)));
            assertSameLines(SchemaText.value(RecordRig.after(ours)), SchemaText.value(theirs.row(row)));
        }
    }

    /** The first assertion only makes a failure short. */
    private static void assertSameLines(String ours, String theirs) {
        assertThat(linesOnlyIn(ours, theirs)).isEqualTo(linesOnlyIn(theirs, ours));
        assertThat(ours).isEqualTo(theirs);
    }

    private static List<String> linesOnlyIn(String text, String other) {
        List<String> others = other.lines().toList();
        return text.lines().filter(line -> !others.contains(line)).distinct().toList();
    }
}
