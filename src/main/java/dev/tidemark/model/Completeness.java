package dev.tidemark.model;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a table's heartbeat tells consumers. It goes by the stored offset: Connect stores one only when Kafka has
 * acknowledged all records up to it, and no restart sends anything below it again.
 *
 * @param through Kafka has every change of the table up to this LSN, which need not be a commit's
 * @param throughTime and every change that was committed up to this time
 * @param snapshot whether rows of a snapshot, or of a backfill that has begun, may still come
 */
public record Completeness(@Nullable Lsn through, @Nullable Instant throughTime, boolean snapshot) {
    /** @param times when the commit at an offset's position took place, if that is known */
    public static Completeness of(Offset current, @Nullable Offset stored, Function<Offset, Optional<Instant>> times) {
        boolean snapshot = hasSnapshot(current) || (stored != null && hasSnapshot(stored));
        if (stored == null || !continues(current, stored)) {
            return new Completeness(null, null, snapshot);
        }
        // A later commit can have the same time.
        return new Completeness(
                stored.position().lastPassed(),
                times.apply(stored).map(time -> time.minusMillis(1)).orElse(null),
                snapshot);
    }

    private static boolean continues(Offset current, Offset stored) {
        return !stored.position().lsn().equals(Lsn.ZERO)
                && !stored.position().lastPassed().isAbove(current.position().lastPassed())
                && Objects.equals(stored.sourceObjectId(), current.sourceObjectId())
                && Objects.equals(topicOf(stored), topicOf(current));
    }

    private static @Nullable String topicOf(Offset offset) {
        return offset.destination() == null ? null : offset.destination().topic();
    }

    private static boolean hasSnapshot(Offset offset) {
        return !offset.snapshot().equals(Snapshot.NONE)
                || offset.backfills().running() != null
                || offset.backfills().columnsAfter() != null;
    }
}
