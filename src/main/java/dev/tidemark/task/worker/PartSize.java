package dev.tidemark.task.worker;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/**
 * How many bytes a converter makes of keys, or of values. One that may call a registry or a store is never run. The
 * worker's own cannot be seen, so it is told by the size that Kafka reports for a record of ours.
 */
final class PartSize {
    /** These write each text and each byte as it is, or longer. An unknown one of the worker's is taken to. */
    private static final Set<String> NEVER_SHRINK =
            Set.of("", "Json", "TidemarkAvro", "Avro", "Protobuf", "JsonSchema", "ByteArray");

    /** A field's name and schema as JSON, and its value if that is a number. */
    private static final int FIELD_BYTES = 512;

    private static final int LONGEST_ESCAPE = 6;

    /** The exact length of a converter's output, or 0 if the converter would fail. */
    @FunctionalInterface
    private interface Measure {
        long of(@Nullable Schema schema, Object data);
    }

    private static final Measure AVRO = (schema, data) -> schema == null ? 0 : AvroSize.of(schema, data);

    private final boolean isKey;
    private final String name;
    private volatile Optional<Measure> exact;

    PartSize(Map<String, String> connector, boolean isKey) {
        String setting = isKey ? "key.converter" : "value.converter";
        String converter = connector.getOrDefault(setting, "").strip();
        this.isKey = isKey;
        this.name = converter.replaceAll(".*\\.|Converter$", "");
        boolean isKafkas = !converter.contains(".") || converter.startsWith("org.apache.kafka.");
        this.exact = switch (name) {
            case "Json" ->
                isKafkas
                        ? Optional.of(json(Utils.entriesWithPrefix(connector, setting + "."), isKey))
                        : Optional.empty();
            case "Avro", "TidemarkAvro" -> Optional.of(AVRO);
            default -> Optional.empty();
        };
    }

    boolean isTheWorkers() {
        return name.isEmpty();
    }

    /** Takes the worker's converter for the one, if any, that makes just so many bytes of the data. */
    void learn(@Nullable Schema schema, @Nullable Object data, int bytes) {
        if (isTheWorkers() && data != null && bytes > 0) {
            exact = Stream.of(
                            json(Map.of("schemas.enable", "true"), isKey),
                            json(Map.of("schemas.enable", "false"), isKey),
                            AVRO)
                    .filter(measure -> measure.of(schema, data) == bytes)
                    .findFirst();
        }
    }

    /** Looks at no character. */
    static long atMost(@Nullable Object data) {
        return sum(data, FIELD_BYTES, text -> (long) LONGEST_ESCAPE * text.length(), 2);
    }

    /** Exact for Kafka's JSON converter and for Avro, unless it is above {@code enough} in any case. */
    long atLeast(@Nullable Schema schema, @Nullable Object data, long enough) {
        if (data == null || !NEVER_SHRINK.contains(name)) {
            return 0;
        }
        long plain = sum(data, 0, Utils::utf8Length, 1);
        return plain > enough
                ? plain
                : exact.map(measure -> measure.of(schema, data)).orElse(plain);
    }

    private static Measure json(Map<String, String> settings, boolean isKey) {
        Converter json = new JsonConverter();
        json.configure(settings, isKey);
        return (schema, data) -> {
            try {
                return json.fromConnectData("", schema, data).length;
            } catch (DataException workerReportsIt) {
                return 0;
            }
        };
    }

    private static long sum(@Nullable Object data, int perField, ToLongFunction<String> ofText, int perByte) {
        ToLongFunction<@Nullable Object> ofMember = member -> perField + sum(member, perField, ofText, perByte);
        if (data instanceof Struct struct) {
            return struct.schema().fields().stream()
                    .mapToLong(field -> ofMember.applyAsLong(struct.getWithoutDefault(field.name())))
                    .sum();
        }
        if (data instanceof Map<?, ?> map) {
            return map.values().stream().mapToLong(ofMember).sum();
        }
        if (data instanceof List<?> list) {
            return list.stream().mapToLong(ofMember).sum();
        }
        if (data instanceof String text) {
            return ofText.applyAsLong(text);
        }
        return data instanceof byte[] bytes ? (long) perByte * bytes.length : 0;
    }
}
