package dev.tidemark.simulation;

import dev.tidemark.capture.port.BackfillSource;
import dev.tidemark.model.Backfill;
import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.SnapshotRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A backfill of a source table. Its rows hold minus its number in place of an edit's id. */
final class BackfillRows implements BackfillSource {
    private final Supplier<Source> query;
    private final Layout layout;
    private final Backfill backfill;
    private final List<Integer> keys;
    private int done;

    BackfillRows(Supplier<Source> query, Layout layout, Backfill backfill, BackfillLog.Running from) {
        this.query = query;
        this.layout = layout;
        this.backfill = backfill;
        boolean listed = backfill.rows() instanceof Backfill.Keys;
        this.keys = listed
                ? keysOf(backfill)
                : IntStream.rangeClosed(1, Source.KEYS).boxed().toList();
        this.done = listed
                ? (int) from.read()
                : from.key().isEmpty() ? 0 : Integer.parseInt(from.key().get(0).value());
    }

    static Backfill ofKeys(int number, int... keys) {
        return new Backfill(
                "b" + number,
                "v",
                new Backfill.Keys(IntStream.of(keys)
                        .mapToObj(key -> Map.of("id", Integer.toString(key)))
                        .toList()));
    }

    static Backfill ofOddRows(int number) {
        return new Backfill("b" + number, "v", new Backfill.Where("id % 2 = 1"));
    }

    static int numberOf(Backfill backfill) {
        return Integer.parseInt(backfill.name().substring(1));
    }

    /** Those that it may send. */
    static List<Integer> keysOf(Backfill backfill) {
        return backfill.rows() instanceof Backfill.Keys listed
                ? listed.keys().stream()
                        .map(key -> Integer.valueOf(key.get("id")))
                        .toList()
                : IntStream.rangeClosed(1, Source.KEYS)
                        .filter(key -> key % 2 == 1)
                        .boxed()
                        .toList();
    }

    @Override
    public Part next(int maxRows, long maxBytes) {
        Source source = query.get();
        boolean listed = backfill.rows() instanceof Backfill.Keys;
        // An added column has a default.
        boolean all = backfill.rows() instanceof Backfill.WithColumnsAfter;
        List<Integer> tested = keys.subList(done, Math.min(keys.size(), done + maxRows));
        List<Row> rows = new ArrayList<>();
        for (int key : tested) {
            Object[] values = {key, source.values()[key], all ? 0 : -numberOf(backfill)};
            if (listed || ((all || key % 2 == 1) && source.values()[key] != 0)) {
                rows.add(new Row(
                        new SnapshotRow(layout, values, Instant.EPOCH, false, false, source.values()[key] == 0, true),
                        Connection.ROW_BYTES));
            }
        }
        done += tested.size();
        return new Part(
                rows,
                tested.size(),
                listed ? List.of() : List.of(new Snapshot.KeyPart("id", Integer.toString(done))),
                done == keys.size());
    }

    @Override
    public void close() {}
}
