package dev.tidemark.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Table;
import dev.tidemark.standin.Hold;
import dev.tidemark.standin.Request;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows are selected by name, and a name can pass to another table between two chunks. */
class SnapshotIdentityTest extends FaultScene {
    /** Rows of 60,000 characters fill the chunk early, so that the rest of its reply is cancelled. */
    @ParameterizedTest
    @ValueSource(ints = {1, 60_000})
    void noRowComesFromATableThatTakesTheNameInTheMiddle(int length) {
        db.execute(
                "CREATE TABLE stock (id int PRIMARY KEY, note varchar(max))",
                "INSERT stock SELECT value, 'x' FROM GENERATE_SERIES(1, 30)",
                "CREATE TABLE other (id int PRIMARY KEY, note varchar(max))",
                "INSERT other SELECT value, REPLICATE(CAST('x' AS varchar(max)), " + length
                        + ") FROM GENERATE_SERIES(101, 130)");
        Table stock = db.enableCdc("stock");
        Hold second = faults.hold(snapshotting(stock).and(Request.containing("[id] > ")));
        start("snapshot.fetch.size", "10", "max.queue.size.in.bytes", "400000");
        second.awaitHeld();

        db.execute("EXEC sp_rename 'stock', 'former'", "EXEC sp_rename 'other', 'stock'");
        second.release();

        rig.await(
                "the snapshot under the new name",
                () -> sent(db.table("former")).contains("r 30"));
        assertThat(sent(stock)).hasSize(10).endsWith("r 10");
    }
}
