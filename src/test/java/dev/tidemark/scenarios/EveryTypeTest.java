package dev.tidemark.scenarios;

import static java.time.ZoneOffset.UTC;
import static java.time.format.DateTimeFormatter.ISO_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.ColumnType;
import dev.tidemark.model.Text;
import dev.tidemark.model.Values;
import dev.tidemark.sqlserver.types.ColumnTypes;
import dev.tidemark.sqlserver.types.KeyColumns;
import dev.tidemark.sqlserver.types.OddDefaults;
import dev.tidemark.sqlserver.types.Samples;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rule 12, never a wrong value: random values of every type, from T-SQL literals to what a sink reads. */
class EveryTypeTest extends Scenario {
    private static final List<ColumnType> TYPES = Samples.TYPES;
    private static final int ROWS = 16;

    @AutoClose
    private final Converters converters = new Converters();

    @ParameterizedTest
    @CsvSource({"1,Pacific/Apia,th-TH-u-ca-buddhist-nu-thai", "2,America/Sao_Paulo,tr-TR", "3,America/New_York,ar-EG"})
    void snapshottedAndChangedValuesComeOutOfAvroAndJsonExactly(long seed, String zone, String locale) {
        capture(
                "everything",
                "id int PRIMARY KEY, "
                        + IntStream.range(0, TYPES.size())
                                .mapToObj(at -> "c" + at + " " + ColumnTypes.declaration(TYPES.get(at)))
                                .collect(joining(", ")));
        List<List<Object>> rows = randomRows(new Samples(seed));
        IntStream.range(0, ROWS).forEach(id -> insert(id, rows.get(id)));
        try (OddDefaults unused = new OddDefaults(zone, locale)) {
            startWithSnapshot("snapshot.fetch.size", "7");
            List<SourceRecord> records = new ArrayList<>(rig.take(ROWS));
            IntStream.range(0, ROWS).forEach(id -> insert(ROWS + id, rows.get(id)));
            records.addAll(rig.take(ROWS));

            for (int id = 0; id < records.size(); id++) {
                assertThat(envelope(records.get(id)).get("op")).isEqualTo(id < ROWS ? "r" : "c");
                for (Struct envelope : converters.throughBoth(records.get(id))) {
                    assertRow(envelope.getStruct("after"), rows.get(id % ROWS));
                }
            }
            assertThat(converters.versions(records.get(0))).hasSize(1);
        }
    }

    /** With one row a chunk, every key is sent back to the server, and one that is not exact skips or repeats rows. */
    @Test
    void aSnapshotPagesByAKeyOfAnyType() {
        Samples samples = new Samples(4);
        Map<String, List<Object>> expected = new TreeMap<>();
        for (ColumnType type : TYPES.stream().filter(KeyColumns::canPageBy).toList()) {
            String table = "keyed" + expected.size();
            capture(table, "k " + ColumnTypes.declaration(type) + " NOT NULL, n int NOT NULL, PRIMARY KEY (k, n)");
            List<Object> keys =
                    Stream.generate(() -> samples.next(type)).limit(3).toList();
            db.execute("INSERT INTO " + table + " VALUES "
                    + IntStream.range(0, 6)
                            .mapToObj(n -> "(" + literal(type, keys.get(n % 3)) + ", " + n + ")")
                            .collect(joining(", ")));
            expected.put(
                    table,
                    db.query("SELECT n FROM " + table + " ORDER BY k, n").stream()
                            .map(row -> row.get(0))
                            .toList());
        }
        startWithSnapshot("snapshot.fetch.size", "1");

        Map<String, List<Object>> snapshotted = new TreeMap<>();
        for (SourceRecord row : rig.take(6 * expected.size())) {
            snapshotted
                    .computeIfAbsent(source(row).getString("table"), table -> new ArrayList<>())
                    .add(after(row).get("n"));
        }
        assertThat(snapshotted).isEqualTo(expected);
    }

    @Test
    void aVariantKeepsItsBaseType() {
        Map<String, String> texts = new TreeMap<>(Map.of(
                "tinyint", "255",
                "money", "-922337203685477.5807",
                "datetime", "2024-03-10T02:30:00.007",
                "date", "1582-10-10",
                "datetimeoffset", "0001-01-01T00:00:00.0000001-14:00",
                "uniqueidentifier", "6F9619FF-8B86-D011-B42D-00C04FC964FF",
                "nvarchar", "櫻"));
        capture("setting", "id int IDENTITY PRIMARY KEY, v sql_variant");
        start();
        texts.forEach((type, text) -> {
            db.execute("INSERT INTO setting (v) VALUES (CAST(" + Text.literal(text) + " AS " + type + "))");
        });
        texts.forEach((type, text) -> assertThat(converters.throughBoth(next()))
                .extracting(envelope -> values(envelope.getStruct("after").getStruct("v")))
                .containsOnly(List.of(type, text)));
    }

    @Test
    void anAliasTypeIsItsBaseType() {
        db.execute("CREATE TYPE dbo.Phone FROM varchar(20)", "CREATE TYPE dbo.Price FROM decimal(9, 2)");
        capture("shop", "id int PRIMARY KEY, phone dbo.Phone, price dbo.Price, owner sysname");
        start();
        db.execute("INSERT INTO shop VALUES (1, '555', 2.5, N'Zoë')");
        assertThat(values(after(next()))).containsExactly(1, "555", new BigDecimal("2.50"), "Zoë");
    }

    /** One value in sixteen of each column is NULL. */
    private static List<List<Object>> randomRows(Samples samples) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> IntStream.range(0, TYPES.size())
                        .mapToObj(at -> at % ROWS == row ? null : samples.next(TYPES.get(at)))
                        .toList())
                .toList();
    }

    private void insert(int id, List<Object> row) {
        db.execute("INSERT INTO everything VALUES (" + id + ", "
                + IntStream.range(0, TYPES.size())
                        .mapToObj(at -> literal(TYPES.get(at), row.get(at)))
                        .collect(joining(", "))
                + ")");
    }

    private static void assertRow(Struct row, List<Object> inserted) {
        for (int at = 0; at < TYPES.size(); at++) {
            Object field = row.get("c" + at);
            assertThat(field == null ? null : meaning(TYPES.get(at), field))
                    .as(ColumnTypes.declaration(TYPES.get(at)))
                    .isEqualTo(comparable(inserted.get(at)));
        }
    }

    private static String literal(ColumnType type, Object value) {
        String cast = " AS " + ColumnTypes.declaration(type) + ")";
        if (value == null) {
            return "NULL";
        } else if (value instanceof Values.Hierarchy node) {
            return "CAST(" + hex(node.serverBytes()) + cast;
        } else if (value instanceof Values.Spatial shape) {
            return "CAST(" + hex(shape.serverBytes()) + cast;
        } else if (value instanceof byte[] bytes) {
            return hex(bytes);
        } else if (value instanceof String text) {
            return Text.literal(text);
        } else if (value instanceof BigDecimal decimal) {
            return "CAST('" + decimal.toPlainString() + "'" + cast;
        } else if (value instanceof LocalTime time) {
            return "CAST('" + ISO_LOCAL_TIME.format(time) + "'" + cast;
        } else if (value instanceof LocalDateTime || value instanceof OffsetDateTime) {
            return "CAST('" + ISO_DATE_TIME.format((TemporalAccessor) value) + "'" + cast;
        }
        return "CAST('" + (value instanceof Float real ? (Object) real.doubleValue() : value) + "'" + cast;
    }

    /** Reads a field as docs/types.md tells a consumer to. */
    private static Object meaning(ColumnType type, Object field) {
        return switch (type.base()) {
            case DATE -> local(field).toLocalDate();
            case TIME ->
                type.scale() == 7
                        ? LocalTime.ofNanoOfDay((Long) field)
                        : local(field).toLocalTime();
            case DATETIME, SMALLDATETIME, DATETIME2 -> local(field);
            case DATETIMEOFFSET -> OffsetDateTime.parse((String) field);
            case GEOMETRY, GEOGRAPHY ->
                values((Struct) field).stream().map(EveryTypeTest::comparable).toList();
            default -> comparable(field);
        };
    }

    private static LocalDateTime local(Object field) {
        if (field instanceof String iso) {
            return LocalDateTime.parse(iso);
        }
        return LocalDateTime.ofInstant(
                field instanceof Date date ? date.toInstant() : Instant.EPOCH.plus((Long) field, MICROS), UTC);
    }

    private static Object comparable(Object value) {
        if (value instanceof Values.Hierarchy node) {
            return node.path();
        } else if (value instanceof Values.Spatial shape) {
            return List.of(comparable(shape.wkb()), shape.srid());
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    private static String hex(byte[] bytes) {
        return "0x" + HexFormat.of().formatHex(bytes);
    }
}
