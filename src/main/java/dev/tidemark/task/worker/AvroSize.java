package dev.tidemark.task.worker;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** The length of a message from Confluent's Avro converter or ours. Running either would register a schema. */
final class AvroSize {
    /** The magic byte and the schema's id. */
    private static final int PREFIX_BYTES = 5;

    private AvroSize() {}

    static long of(Schema schema, Object data) {
        return PREFIX_BYTES + ofValue(schema, data);
    }

    /** An optional one begins with its branch of the union. */
    private static long ofMember(Schema schema, @Nullable Object data) {
        return (schema.isOptional() ? 1 : 0) + (data == null ? 0 : ofValue(schema, data));
    }

    private static long ofValue(Schema schema, Object data) {
        return switch (schema.type()) {
            case BOOLEAN -> 1;
            case FLOAT32 -> Float.BYTES;
            case FLOAT64 -> Double.BYTES;
            case INT8, INT16, INT32, INT64 -> ofNumber(number(schema, data));
            case STRING -> withLength(Utils.utf8Length((String) data));
            case BYTES -> withLength(length(data));
            case STRUCT ->
                schema.fields().stream()
                        .mapToLong(field -> ofMember(field.schema(), ((Struct) data).getWithoutDefault(field.name())))
                        .sum();
            case ARRAY -> ofItems(schema.valueSchema(), (List<?>) data);
            case MAP ->
                ofItems(schema.valueSchema(), ((Map<?, ?>) data).values())
                        + ((Map<?, ?>) data)
                                .keySet().stream()
                                        .mapToLong(key -> ofMember(schema.keySchema(), key))
                                        .sum();
        };
    }

    /** One block with its count, and the empty block that ends them. */
    private static long ofItems(Schema schema, Collection<?> items) {
        return items.isEmpty()
                ? 1
                : ofNumber(items.size())
                        + items.stream()
                                .mapToLong(item -> ofMember(schema, item))
                                .sum()
                        + 1;
    }

    private static long number(Schema schema, Object data) {
        if (data instanceof java.util.Date time) {
            return Date.LOGICAL_NAME.equals(schema.name())
                    ? Date.fromLogical(schema, time)
                    : time.toInstant().toEpochMilli();
        }
        return ((Number) data).longValue();
    }

    private static int length(Object data) {
        if (data instanceof BigDecimal decimal) {
            return decimal.unscaledValue().toByteArray().length;
        }
        return data instanceof ByteBuffer buffer ? buffer.remaining() : ((byte[]) data).length;
    }

    private static long withLength(int bytes) {
        return ofNumber(bytes) + bytes;
    }

    /** Zigzag, seven bits to a byte. */
    private static long ofNumber(long number) {
        return Math.max(1, (Long.SIZE - Long.numberOfLeadingZeros((number << 1) ^ (number >> 63)) + 6) / 7);
    }
}
