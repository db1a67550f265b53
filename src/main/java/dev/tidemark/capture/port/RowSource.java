package dev.tidemark.capture.port;

import java.util.OptionalLong;

/** The existing rows of one table, read at READ COMMITTED with no table lock and no write. */
public interface RowSource extends AutoCloseable {
    /**
     * Whether the table's changes must wait for the snapshot to end. A chunk read by key is newer than every change
     * released before it. A single long pass is not, so where records have keys it could overwrite a newer value.
     */
    boolean holdsStream();

    /** The number of rows in the table, if the server will tell. */
    OptionalLong estimatedRows();

    /** How many chunks' worth of rows {@link #next} can read at once. It has read them all by the time it returns. */
    default int width() {
        return 1;
    }

    /** The rows after the last chunk. After a failure the source is closed, and a new one opened. */
    Chunk next(int maxRows, long maxBytes);

    @Override
    void close();
}
