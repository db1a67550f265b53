package dev.tidemark.simulation;

import dev.tidemark.capture.CaptureSettings;
import dev.tidemark.capture.CommitOrder;
import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.capture.port.Share;
import dev.tidemark.model.Backfill;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The settings and the kind of server that a schedule runs with. A scripted test changes the few that it is about. */
final class Scenario {
    /** What the server shows of an instance until the capture job has reached it. */
    enum NewInstance {
        SHOWS_ALL,
        SHOWS_NO_MARK,
        SHOWS_NO_START
    }

    static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(2);

    final Map<Integer, Backfill> backfills = new HashMap<>();
    int tables = 1;
    boolean exactlyOnce;
    SnapshotMode snapshotMode = SnapshotMode.NO_DATA;
    StartFrom startFrom = new StartFrom.Latest();
    /** Null unless Debezium has left an offset. */
    Position debeziumStoppedAt;

    ReadMode readMode = ReadMode.DIRECT;
    CommitOrder order = CommitOrder.TABLE;
    boolean switchesReadMode;
    int pageRows = 100;
    int chunkRows = 100;
    long maxBytes = 1_000_000;
    int pagesABatch = 1;
    /** One edit in so many, or none for 0, has rows of half of {@link #maxBytes}, which overflow a batch. */
    int largeEditEvery;

    int snapshotRowsPerSecond;
    /** Of the first task. Each later one has the next number, up to 4 and then from 1. At 0, all have one. */
    int snapshotThreads;
    /** Decides where ranges start, and in which order they are read. */
    long rangeSeed;

    Duration listInterval = Duration.ofMinutes(1);
    boolean park;

    int noSnapshot = -1;
    int snapshotInOnePass = -1;
    /** An edit whose value cannot be delivered until the operator changes a setting. */
    int unreadableEdit;

    /** A key that the server keeps from snapshots, which find that out at their end. */
    int hiddenKey;

    /** Set by the operator, once a task cannot tell its instance from another team's. */
    boolean excludesForeign;

    long firstLsn = 0x1000;
    long commandIdsFrom;
    boolean forkVisible;
    Layout.KeyKind keyKind = Layout.KeyKind.UNIQUE;
    NewInstance newInstance = NewInstance.SHOWS_ALL;

    /** All but {@link #startFrom}, which may name a commit. */
    static Scenario draw(Dice dice) {
        Scenario drawn = new Scenario();
        drawn.tables = dice.pick(List.of(1, 1, 1, 2, 2, 3));
        drawn.exactlyOnce = dice.oneIn(2);
        drawn.snapshotMode = dice.oneIn(20)
                ? SnapshotMode.INITIAL_ONLY
                : dice.pick(List.of(SnapshotMode.INITIAL, SnapshotMode.NO_DATA, SnapshotMode.WHEN_NEEDED));
        drawn.readMode = dice.oneIn(3) ? ReadMode.FUNCTION : ReadMode.DIRECT;
        drawn.switchesReadMode = dice.oneIn(5);
        drawn.pageRows = dice.pick(List.of(1, 1, 2, 3, 5, 8, 100));
        drawn.chunkRows = dice.pick(List.of(1, 2, 3, 100));
        drawn.maxBytes = dice.oneIn(5) ? Connection.ROW_BYTES * dice.between(1, 4) : drawn.maxBytes;
        drawn.snapshotRowsPerSecond = dice.oneIn(10) ? 1 : 0;
        drawn.listInterval = Duration.ofSeconds(dice.oneIn(3) ? 3 : 60);
        drawn.park = dice.oneIn(2);

        drawn.noSnapshot = drawn.streams() ? dice.below(10) : -1;
        drawn.snapshotInOnePass = dice.below(6);
        drawn.unreadableEdit = dice.oneIn(8) ? dice.between(1, 20) : 0;
        drawn.firstLsn = 0x8000L * dice.between(1, 2) - (long) Server.STRIDE * dice.below(12);
        drawn.commandIdsFrom = dice.oneIn(5) ? drawn.firstLsn + (long) Server.STRIDE * dice.below(30) : 0;
        drawn.forkVisible = dice.oneIn(2);
        drawn.newInstance = dice.pick(List.of(NewInstance.values()));
        drawn.keyKind = dice.oneIn(3) ? Layout.KeyKind.ALONE : Layout.KeyKind.UNIQUE;
        drawn.largeEditEvery = dice.oneIn(4) ? dice.between(2, 5) : 0;
        return drawn;
    }

    /** Every fifth seed keeps commit order, and half of those mark transactions. */
    void orderBy(long seed) {
        if (seed % 5 == 0) {
            order = seed % 2 == 0 ? CommitOrder.MARKED : CommitOrder.DATABASE;
            tables = Math.max(2, tables);
        }
    }

    /** Every third seed snapshots on several connections. */
    void splitBy(long seed) {
        snapshotThreads = seed % 3 == 0 ? 2 + (int) (seed / 3 % 3) : 0;
        rangeSeed = seed;
    }

    /** Every seventh seed has batches of several pages' bytes, as a task with few databases does. */
    void batchBy(long seed) {
        pagesABatch = seed % 7 == 0 ? 4 : 1;
    }

    /** One seed in 29 hides a key, where that stops a lone table's snapshot. */
    void filterBy(long seed) {
        boolean snapshots = snapshotMode != SnapshotMode.NO_DATA && noSnapshot != 0;
        hiddenKey = seed % 29 == 0 && tables == 1 && snapshots ? 1 + (int) (seed % 2) : 0;
    }

    int snapshotThreadsOf(int earlierTasks) {
        return snapshotThreads == 0 ? 1 : 1 + (snapshotThreads - 1 + earlierTasks) % 4;
    }

    boolean isLarge(Edit edit) {
        return largeEditEvery > 0 && edit.id() % largeEditEvery == 0;
    }

    boolean streams() {
        return snapshotMode != SnapshotMode.INITIAL_ONLY;
    }

    boolean startsAtBound() {
        return startFrom instanceof StartFrom.Default || startFrom instanceof StartFrom.Latest;
    }

    boolean isSnapshotInOnePass(int table) {
        return table == snapshotInOnePass;
    }

    boolean snapshotsAtFirst(int table) {
        return snapshotMode != SnapshotMode.NO_DATA
                && table != noSnapshot
                && !(startFrom instanceof StartFrom.Debezium);
    }

    CaptureSettings settings(BiFunction<Table, Offset, String> gapRemedies) {
        return settings(Share.WHOLE, gapRemedies);
    }

    CaptureSettings settings(Share share, BiFunction<Table, Offset, String> gapRemedies) {
        return new CaptureSettings(
                "shop",
                share,
                startFrom,
                snapshotMode,
                readMode,
                pageRows,
                chunkRows,
                maxBytes,
                pagesABatch * maxBytes,
                Duration.ofMillis(500),
                HEARTBEAT_INTERVAL,
                listInterval,
                Duration.ofHours(1),
                park,
                gapRemedies,
                order);
    }

    @Override
    public String toString() {
        return "%d tables, %s, snapshot %s, start %s, %s reads, pages of %d, chunks of %d, %d bytes, %s, fork %s"
                        .formatted(
                                tables,
                                exactlyOnce ? "exactly-once" : "at-least-once",
                                snapshotMode,
                                startFrom,
                                readMode,
                                pageRows,
                                chunkRows,
                                maxBytes,
                                park ? "park" : "fail",
                                forkVisible ? "visible" : "hidden")
                + (keyKind == Layout.KeyKind.UNIQUE ? "" : ", no index on the key")
                + (order == CommitOrder.TABLE ? "" : ", order " + order)
                + (snapshotThreads == 0 ? "" : ", " + snapshotThreads + " threads at first")
                + role(noSnapshot, "not copied")
                + role(snapshotInOnePass, "copied in one pass");
    }

    private String role(int table, String role) {
        return table >= 0 && table < tables ? ", T" + table + " " + role : "";
    }
}
