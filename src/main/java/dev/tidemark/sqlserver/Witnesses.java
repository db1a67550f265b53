package dev.tidemark.sqlserver;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Ranks an account's databases by how likely each is to accept its login: the last that did, those not tried, the rest. */
final class Witnesses {
    private static final long TRIED = 1L << 32;

    private final Map<String, Long> ranks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private long events;

    /** Neighbours in a list tend to share a fate, so the order is the last, the middle, the quarters, and so on. */
    void offer(List<String> databases) {
        int size = databases.size();
        long rank = 0;
        for (long parts = 1; parts < 2L * size; parts *= 2) {
            for (long part = parts; part > 0; part--) {
                ranks.putIfAbsent(databases.get((int) ((part * size - 1) / parts)), rank++);
            }
        }
    }

    void tried(String database) {
        ranks.put(database, TRIED + ++events);
    }

    void accepted(String database) {
        ranks.put(database, - ++events);
    }

    Optional<String> best() {
        return ranks.entrySet().stream().min(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }
}
