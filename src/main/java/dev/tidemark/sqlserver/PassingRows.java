package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.Chunk;
import dev.tidemark.capture.port.RowSource;
import java.util.OptionalLong;

/** A snapshot that leaves out the rows which fail a predicate. A chunk may so be empty, and is never long in coming. */
record PassingRows(RowSource tested) implements RowSource {
    @Override
    public boolean holdsStream() {
        return false;
    }

    @Override
    public OptionalLong estimatedRows() {
        return OptionalLong.empty();
    }

    @Override
    public int width() {
        return tested.width();
    }

    @Override
    public Chunk next(int maxRows, long maxBytes) {
        Chunk chunk = tested.next(maxRows, maxBytes);
        return new Chunk(chunk.rows().stream().filter(KeyedRows::hasPassed).toList(), chunk.last());
    }

    @Override
    public void close() {
        tested.close();
    }
}
