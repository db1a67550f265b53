package dev.tidemark.capture.port;

import dev.tidemark.model.Snapshot;
import java.util.ArrayList;
import java.util.List;

/**
 * One of several chunks that were read at once, each above a key of its own. They may have been read in any order.
 *
 * @param after the key that the chunk's rows lie above
 */
public record Range(List<Snapshot.KeyPart> after, Chunk chunk) {

    /**
     * Cuts the last range where the next would have started, so that the starts after that serve again. The table's end
     * is not cut, since its last row must come in the chunk that says so.
     *
     * @param starts of the ranges after the first
     */
    public static List<Range> endingAtAStart(List<Range> ranges, List<List<Snapshot.KeyPart>> starts) {
        int last = ranges.size() - 1;
        if (last >= starts.size() || ranges.get(last).chunk().last()) {
            return ranges;
        }
        List<Range> cut = new ArrayList<>(ranges);
        cut.add(new Range(starts.get(last), new Chunk(List.of(), false)));
        return cut;
    }

    /**
     * Rule 8: the ranges as one chunk with no hole. A range is joined to the one before it only at the very row that it
     * starts after. If writes or large rows kept that row out of reach, the later ranges are left to be read again. So
     * where the ranges start decides only the speed, and keys are never ordered here.
     */
    public static Chunk join(List<Range> ranges) {
        List<Chunk.Row> rows = new ArrayList<>();
        for (int i = 0; ; i++) {
            Chunk chunk = ranges.get(i).chunk();
            int joint = i + 1 == ranges.size() ? -1 : placeOf(ranges.get(i + 1).after(), chunk.rows());
            if (joint < 0) {
                rows.addAll(chunk.rows());
                return new Chunk(rows, chunk.last());
            }
            rows.addAll(chunk.rows().subList(0, joint + 1));
        }
    }

    private static int placeOf(List<Snapshot.KeyPart> key, List<Chunk.Row> rows) {
        int place = rows.size() - 1;
        while (place >= 0 && !rows.get(place).key().equals(key)) {
            place--;
        }
        return place;
    }
}
