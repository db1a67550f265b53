package dev.tidemark.task.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.avro.FakeRegistry;
import dev.tidemark.avro.TidemarkAvroConverter;
import dev.tidemark.records.ControlRecord;
import dev.tidemark.records.Heartbeats;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartSizeTest {
    private static final Schema ROW = SchemaBuilder.struct()
            .name("Row")
            .optional()
            .field("id", Schema.INT32_SCHEMA)
            .field("big", Schema.OPTIONAL_INT64_SCHEMA)
            .field("none", Schema.OPTIONAL_STRING_SCHEMA)
            .field("text", Schema.OPTIONAL_STRING_SCHEMA)
            .field("bytes", Schema.BYTES_SCHEMA)
            .field("flag", Schema.BOOLEAN_SCHEMA)
            .field("real", Schema.FLOAT32_SCHEMA)
            .field("double", Schema.FLOAT64_SCHEMA)
            .field("amount", Decimal.schema(2))
            .field("day", Date.SCHEMA)
            .field("at", Timestamp.SCHEMA)
            .field("list", SchemaBuilder.array(Schema.OPTIONAL_INT16_SCHEMA).build())
            .field(
                    "map",
                    SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT8_SCHEMA).build())
            .build();
    private static final Schema ENVELOPE = SchemaBuilder.struct()
            .name("Envelope")
            .field("before", ROW)
            .field("after", ROW)
            .build();

    private final ControlRecord probe = new Heartbeats("p.heartbeat", Clock.systemUTC()).probe();
    private final PartSize workers = new PartSize(Map.of(), false);
    private final Struct value = new Struct(ENVELOPE)
            .put(
                    "after",
                    new Struct(ROW)
                            .put("id", -65)
                            .put("big", Long.MIN_VALUE)
                            .put("text", "Grüße \"".repeat(100))
                            .put("bytes", new byte[9000])
                            .put("flag", true)
                            .put("real", 1f)
                            .put("double", 2d)
                            .put("amount", new BigDecimal("-123456.78"))
                            .put("day", java.util.Date.from(Instant.parse("2030-01-01T00:00:00Z")))
                            .put("at", java.util.Date.from(Instant.parse("1900-01-01T01:02:03Z")))
                            .put("list", List.of((short) 0, (short) 64))
                            .put("map", Map.of("k", (byte) 1)));

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void theWorkersJsonIsMeasuredToTheByte(String schemas) {
        Converter json = new JsonConverter();
        json.configure(Map.of("schemas.enable", schemas), false);
        assertRecognised(json);
    }

    @Test
    void theWorkersAvroIsMeasuredToTheByte() {
        try (FakeRegistry registry = new FakeRegistry()) {
            Converter avro = new TidemarkAvroConverter();
            avro.configure(Map.of("schema.registry.url", registry.url()), false);
            assertRecognised(avro);
        }
    }

    @Test
    void anyOtherConverterIsTakenToWriteTheTextAndBytesAlone() {
        workers.learn(probe.valueSchema(), probe.value(), 77);
        assertThat(workers.atLeast(ENVELOPE, value, Long.MAX_VALUE)).isEqualTo(9900);
    }

    private void assertRecognised(Converter converter) {
        workers.learn(
                probe.valueSchema(),
                probe.value(),
                converter.fromConnectData(probe.topic(), probe.valueSchema(), probe.value()).length);
        assertThat(workers.atLeast(ENVELOPE, value, Long.MAX_VALUE))
                .isEqualTo(converter.fromConnectData("t", ENVELOPE, value).length);
    }
}
