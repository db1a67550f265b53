package dev.tidemark.model;

import java.time.Instant;
import java.util.Objects;

/** What Connect's offset storage may hold for a table. */
public sealed interface StoredOffset permits Offset, StoredOffset.AtTime {
    Snapshot snapshot();

    /** Whether it says that it belongs to that table. One that an operator has set need not say. */
    default boolean isOf(int objectId) {
        return this instanceof Offset offset && Objects.equals(offset.sourceObjectId(), objectId);
    }

    /** An operator's request to deliver what was committed at or after a time. The task resolves it. */
    record AtTime(Instant time, Snapshot snapshot) implements StoredOffset {}
}
