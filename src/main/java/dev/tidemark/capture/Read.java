package dev.tidemark.capture;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.Page;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import java.time.LocalDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A page that was read and may not be released yet.
 *
 * @param endTime the commit time of the route's end
 * @param mark the low-water mark, if it has been read since
 */
record Read(
        Route route,
        Position from,
        Changes changes,
        @Nullable LocalDateTime endTime,
        Optional<Lsn> mark) {

    /** The finding that a table has no change up to the bound. */
    static Read nothing(Route route, Bound bound) {
        return new Read(
                route, route.stream().position(), Changes.of(Page.EMPTY, 1), bound.localCommitTime(), Optional.empty());
    }

    TableStream stream() {
        return route.stream();
    }
}
