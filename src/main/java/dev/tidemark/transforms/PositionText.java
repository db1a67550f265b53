package dev.tidemark.transforms;

import java.util.HexFormat;

/**
 * A text that sorts in the order in which a key's records were made: commit, place in the commit, seqval and operation.
 * Each part is hexadecimal and of fixed width. Only the place puts key 2 right when a statement shifts keys 1 and 2 up:
 *
 * <pre>
 * L-80000002-s2-1      delete 2
 * L-80000003-s1-2      insert 2
 * L-80000003-s1-5-t-5  a snapshot row, read at time t while the stream stood at that insert
 * L-ffffffff-ff-5-t-5  a snapshot row, read once the stream had passed L
 * </pre>
 *
 * A table's two capture instances draw their command ids from one counter, so a transaction that is read again from the
 * other instance keeps its order.
 */
final class PositionText {
    private static final String NO_COMMIT = "00000000:00000000:0000";
    private static final String PAST_THE_COMMIT = "ffffffff-ffffffff:ffffffff:ffff";
    private static final HexFormat HEX = HexFormat.of();

    private PositionText() {}

    static String of(Envelope envelope) {
        Object source = envelope.source();
        String commit = Fields.value(source, "commit_lsn") instanceof String lsn ? lsn : NO_COMMIT;
        String seqval = Fields.value(source, "change_lsn") instanceof String lsn ? lsn : null;
        // Only our own format names the instance.
        if (!Fields.has(source, "capture_instance")) {
            return commit
                    + '-'
                    + HEX.toHexDigits(nanosWhenMade(envelope))
                    + '-'
                    + (seqval == null ? NO_COMMIT : seqval)
                    + '-'
                    + rank(envelope);
        }
        // As in the change table's key, a NULL comes first.
        int place = Fields.value(source, "command_id") instanceof Number id ? id.intValue() ^ Integer.MIN_VALUE : 0;
        Object snapshot = Fields.value(source, "snapshot");
        if (seqval != null && !"true".equals(snapshot) && !"incremental".equals(snapshot)) {
            return commit + '-' + HEX.toHexDigits(place) + '-' + seqval + '-' + rank(envelope);
        }
        // Two snapshots of a quiet table stand at one place in its stream, and the later one must win.
        // A backfill deletes "ab" and sends "AB" at one time, and a warehouse may take those for one key.
        String readAt = HEX.toHexDigits(number(source, "ts_ms"), 12);
        return commit + '-' + (seqval == null ? PAST_THE_COMMIT : HEX.toHexDigits(place) + '-' + seqval) + "-5-"
                + readAt + '-' + rank(envelope);
    }

    /** Debezium's format has no command id, so only the clock tells the order inside a commit. */
    private static long nanosWhenMade(Envelope envelope) {
        long nanos = number(envelope.value(), "ts_ns");
        return nanos != 0 ? nanos : number(envelope.value(), "ts_ms") * 1_000_000;
    }

    /** With no command id, only this puts a row's insert after the delete that shares its seqval. */
    private static char rank(Envelope envelope) {
        return switch (envelope.op()) {
            case "d" -> '1';
            case "c" -> '2';
            case "u" -> '4';
            default -> '5';
        };
    }

    private static long number(Object data, String field) {
        return Fields.value(data, field) instanceof Number number ? number.longValue() : 0;
    }
}
