package dev.tidemark.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cluster.Cluster;
import dev.tidemark.cluster.Event;
import dev.tidemark.cluster.Http;
import dev.tidemark.cluster.Io;
import dev.tidemark.cluster.Pipeline;
import dev.tidemark.cluster.Worker;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.testing.Settings;
import dev.tidemark.testing.TestDatabase;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One row's life, through a real worker, with each of three converters. */
class ConvertersIT {
    private static final int RECORDS = 4;

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private final Table orders = database.createCaptured(
            "dbo.Orders",
            "id int NOT NULL PRIMARY KEY, amount decimal(10,2), note nvarchar(20) DEFAULT N'none', due date,"
                    + " placed datetime2(3)");

    @Test
    void ourAvroConverter() {
        try (Pipeline pipeline = Pipeline.start(Cluster.sharedWorker(), database)) {
            changeOneRow(pipeline);
            List<Event> events = pipeline.events(orders, RECORDS);

            assertOneRowsLife(events);
            GenericRecord source = events.get(2).source();
            assertThat(events.get(2).value().getSchema().getFullName()).isEqualTo(pipeline.topic(orders) + ".Envelope");
            assertThat(source.get("capture_instance")).hasToString("dbo_Orders");
            Lsn deleted = Lsn.of(
                    database.value(byte[].class, "SELECT __$start_lsn FROM cdc.dbo_Orders_CT WHERE __$operation = 1"));
            assertThat(source.get("commit_lsn")).hasToString(deleted.toString());
            pipeline.connector()
                    .awaitOffset(
                            orders,
                            offset ->
                                    !Lsn.parse(offset.get("start_lsn").asText()).isBelow(deleted));
        }
    }

    @Test
    void apicuriosAvroConverter() {
        Map<String, String> settings = withConverter(
                EquippedWorker.APICURIO_CONVERTER,
                Settings.of(
                        "apicurio.registry.url", Cluster.shared().registry().apicurioUrl(),
                        "apicurio.registry.auto-register", "true",
                        "apicurio.registry.as-confluent", "true",
                        "apicurio.registry.use-id", "contentId",
                        "apicurio.registry.headers.enabled", "false"));
        try (Pipeline pipeline = Pipeline.start(EquippedWorker.get(), settings)) {
            changeOneRow(pipeline);

            assertOneRowsLife(pipeline.events(orders, RECORDS));
        }
    }

    @Test
    void kafkasJsonConverter() {
        Map<String, String> settings = withConverter(
                "org.apache.kafka.connect.json.JsonConverter",
                Map.of("schemas.enable", "false", "decimal.format", "NUMERIC"));
        try (Pipeline pipeline = Pipeline.start(Cluster.sharedWorker(), settings)) {
            changeOneRow(pipeline);
            List<ConsumerRecord<byte[], byte[]>> records = pipeline.records(orders, RECORDS);

            assertThat(records).map(record -> json(record.key()).toString()).containsOnly("{\"id\":7}");
            assertThat(records)
                    .map(record -> record.value() == null
                            ? null
                            : json(record.value()).get("op").asText())
                    .containsExactly("c", "u", "d", null);
            JsonNode update = json(records.get(1).value());
            assertThat(update.get("before"))
                    .hasToString("{\"id\":7,\"amount\":150.25,\"note\":null,\"due\":19782,\"placed\":1709210096789}");
            assertThat(update.at("/after/amount").asDouble()).isEqualTo(200.5);
        }
    }

    private Map<String, String> withConverter(String type, Map<String, String> options) {
        // A prefix of its own keeps this converter's heartbeats apart from the others'.
        Map<String, String> settings =
                Settings.with(Pipeline.settings("minimal", database), "topic.prefix", database.name());
        settings.keySet().removeIf(name -> name.contains(".converter"));
        for (String converter : List.of("key.converter", "value.converter")) {
            settings.put(converter, type);
            options.forEach((name, value) -> settings.put(converter + "." + name, value));
        }
        return settings;
    }

    private void changeOneRow(Pipeline pipeline) {
        pipeline.connector().awaitStarted(orders);
        database.execute(
                "INSERT INTO dbo.Orders VALUES (7, 150.25, NULL, '2024-02-29', '2024-02-29T12:34:56.789')",
                "UPDATE dbo.Orders SET amount = 200.50, note = N'Grüße' WHERE id = 7",
                "DELETE FROM dbo.Orders WHERE id = 7");
    }

    private static void assertOneRowsLife(List<Event> events) {
        assertThat(events).map(Event::summary).containsExactly("c 7", "u 7", "d 7", "tombstone 7");
        GenericRecord inserted = events.get(0).after();
        assertThat(events.get(0).before()).isNull();
        assertThat(inserted.get("amount")).isEqualTo(new BigDecimal("150.25"));
        assertThat(inserted.get("note")).as("a NULL in a column with a default").isNull();
        assertThat(inserted.get("due")).isEqualTo(LocalDate.of(2024, 2, 29));
        assertThat(inserted.get("placed")).isEqualTo(Instant.parse("2024-02-29T12:34:56.789Z"));
        GenericRecord updated = events.get(1).after();
        assertThat(events.get(1).before()).hasToString(inserted.toString());
        assertThat(updated.get("amount")).isEqualTo(new BigDecimal("200.50"));
        assertThat(updated.get("note")).hasToString("Grüße");
        assertThat(events.get(2).before()).hasToString(updated.toString());
        assertThat(events.get(2).after()).isNull();
    }

    private static JsonNode json(byte[] bytes) {
        return Io.unchecked(() -> Http.JSON.readTree(bytes));
    }

    /** Only as base64 is the value too large, and the resumed task reads it before it has sent anything. */
    @Test
    void aRecordThatTheWorkersOwnConverterMakesTooLargeParksItsTableAlone() {
        Table docs = database.createCaptured("docs", "id int PRIMARY KEY, body varbinary(max)");
        Map<String, String> settings = Settings.with(
                Pipeline.settings("minimal", database),
                "topic.prefix",
                database.name(),
                "on.table.error",
                "park",
                "producer.override.max.request.size",
                "50000");
        settings.keySet().removeIf(name -> name.contains(".converter"));
        Worker worker = Cluster.sharedWorker();
        try (Pipeline pipeline = Pipeline.start(worker, settings)) {
            pipeline.connector().awaitStarted(orders, docs);
            pipeline.connector().stop();
            database.update("INSERT INTO docs VALUES (1, ?), (2, ?), (3, NULL)", new byte[30_000], new byte[40_000]);
            database.awaitCapture("dbo_docs", 3);
            pipeline.connector().resume();
            pipeline.connector()
                    .await(
                            "the table to be parked",
                            () -> !worker.logLines(docs.toString(), "is parked", "max.request.size")
                                    .isEmpty());

            database.execute("INSERT INTO dbo.Orders (id) VALUES (7)");
            assertThat(pipeline.records(orders, 1)).hasSize(1);
            assertThat(pipeline.records(docs, 1)).hasSize(1);
            assertThat(pipeline.connector().taskStates()).containsOnly("RUNNING");

            pipeline.connector().reconfigure("producer.override.max.request.size", "100000");
            assertThat(pipeline.records(docs, 3))
                    .map(record -> json(record.key()).at("/payload/id").asInt())
                    .containsExactly(1, 2, 3);
        }
    }
}
