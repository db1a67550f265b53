package dev.tidemark.simulation;

import dev.tidemark.capture.port.Chunk;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Range;
import dev.tidemark.capture.port.RowSource;
import dev.tidemark.model.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A snapshot on several connections. Anything can happen between the ranges' reads, which come in any order. */
final class SplitSourceRows implements RowSource {
    private final Function<List<Snapshot.KeyPart>, RowSource> rowsAfter;
    private final int threads;
    private final Dice dice;
    private List<Snapshot.KeyPart> after;

    SplitSourceRows(
            Function<List<Snapshot.KeyPart>, RowSource> rowsAfter,
            List<Snapshot.KeyPart> after,
            int threads,
            Dice dice) {
        this.rowsAfter = rowsAfter;
        this.after = after;
        this.threads = threads;
        this.dice = dice;
    }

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
        return threads;
    }

    @Override
    public Chunk next(int maxRows, long maxBytes) {
        int rowsEach = Math.max(1, maxRows / threads);
        int most = Math.min(threads, maxRows);
        List<List<Snapshot.KeyPart>> starts = starts(dice.between(1, Math.min(rowsEach, 2)), most + 1);
        Range[] ranges = new Range[Math.min(most, starts.size())];
        List<Integer> unread =
                new ArrayList<>(IntStream.range(0, ranges.length).boxed().toList());
        while (!unread.isEmpty()) {
            int i = unread.remove(dice.below(unread.size()));
            try {
                ranges[i] = new Range(
                        starts.get(i),
                        rowsAfter.apply(starts.get(i)).next(rowsEach, Math.max(1, maxBytes / ranges.length)));
            } catch (DatabaseException failed) {
                if (i == 0) {
                    throw failed;
                }
            }
        }
        List<Range> read = Arrays.stream(ranges).takeWhile(Objects::nonNull).toList();
        Chunk chunk = Range.join(Range.endingAtAStart(read, starts.subList(1, starts.size())));
        chunk.rows().forEach(row -> after = row.key());
        return chunk;
    }

    @Override
    public void close() {}

    private List<List<Snapshot.KeyPart>> starts(int step, int most) {
        List<Chunk.Row> ahead =
                rowsAfter.apply(after).next(Source.KEYS, Long.MAX_VALUE).rows();
        List<List<Snapshot.KeyPart>> starts = new ArrayList<>(List.of(after));
        for (int row = step; row <= ahead.size() && starts.size() < most; row += step) {
            starts.add(ahead.get(row - 1).key());
        }
        return starts;
    }
}
