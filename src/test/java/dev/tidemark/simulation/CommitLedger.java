package dev.tidemark.simulation;

import dev.tidemark.capture.CommitOrder;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.TransactionMark;
import dev.tidemark.records.Markers;
import dev.tidemark.simulation.Violation.Check;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.connect.data.Struct;

/** Rule 16: all topics as one log, in the order in which Kafka got their records, and the markers' stored offset. */
final class CommitLedger {
    private final World world;
    private final Map<Long, List<Sent>> byCommit = new TreeMap<>();
    private final Map<Integer, Integer> runs = new HashMap<>();
    private final Set<ReadMode> modes = EnumSet.noneOf(ReadMode.class);
    /** How often the repeat of an earlier transaction has cut into each one, which then begins again. */
    private final Map<Long, Integer> interruptions = new HashMap<>();

    private long open;
    private Sent last;
    private TransactionMark stored;
    private boolean countsMayChange;

    CommitLedger(World world) {
        this.world = world;
    }

    Optional<TransactionMark> stored() {
        return Optional.ofNullable(stored);
    }

    void store(Sent marker) {
        stored = Markers.read(marker.record().sourceOffset());
    }

    /** One table has been rewound alone, perhaps to changes that it never sent. */
    void countsMayChange() {
        countsMayChange = true;
    }

    void append(Sent sent) {
        if (world.scenario.order == CommitOrder.TABLE || !(sent.isMarker() || sent.edit() > 0)) {
            return;
        }
        Lsn commit = sent.isMarker()
                ? Lsn.parse(value(sent).getString("id"))
                : place(sent).lsn();
        byCommit.computeIfAbsent(Lsns.number(commit), unseen -> new ArrayList<>())
                .add(sent);
        if (sent.isMarker()) {
            if (Lsns.number(commit) < open) {
                interruptions.merge(open, 1, Integer::sum);
            }
            open = is(sent, "BEGIN") ? Lsns.number(commit) : 0;
        } else {
            modes.add(place(sent).mode());
            checkOrder(sent);
        }
    }

    /** Each record as {@code T0:1}, which is its table and key, or as {@code BEGIN} or {@code END 2}. */
    List<String> of(long commit) {
        return byCommit.getOrDefault(commit, List.of()).stream()
                .map(sent -> !sent.isMarker()
                        ? "T" + sent.table() + ":" + sent.key()
                        : is(sent, "END") ? "END " + value(sent).get("event_count") : "BEGIN")
                .toList();
    }

    /** For when capture has caught up. What cleanup has removed from any table cannot be counted again. */
    void checkMarkers() {
        if (world.scenario.order != CommitOrder.MARKED || countsMayChange || world.server.restores() > 0) {
            return;
        }
        long oldest = 0;
        for (int table = 0; table < world.scenario.tables; table++) {
            if (world.ledger(table).hadGap() || world.wasReplaced(table)) {
                return;
            }
            oldest = Math.max(oldest, world.server.primary().oldestLeft(table));
        }
        for (Map.Entry<Long, List<Sent>> entry : byCommit.entrySet()) {
            if (entry.getKey() >= oldest
                    && entry.getValue().stream().noneMatch(sent -> sent.task().overlapped())) {
                checkMarkers(entry.getKey(), entry.getValue());
            }
        }
    }

    private void checkOrder(Sent sent) {
        boolean stepsBack = !Objects.equals(runs.getOrDefault(sent.table(), 0), sent.run());
        runs.put(sent.table(), sent.run());
        boolean continues = last != null && (world.scenario.exactlyOnce || last.task() == sent.task());
        if (continues && !stepsBack && world.server.restores() == 0 && isBefore(place(sent), place(last))) {
            throw new Violation(Check.COMMIT_ORDER, sent + " comes after " + last);
        }
        last = sent;
    }

    private boolean isBefore(Position.Inside one, Position.Inside other) {
        if (!one.lsn().equals(other.lsn()) || modes.size() > 1) {
            return Lsns.number(one.lsn()) < Lsns.number(other.lsn());
        }
        return one.row().commandId() != null
                ? one.row().commandId() < other.row().commandId()
                : Lsns.number(one.row().seqval()) < Lsns.number(other.row().seqval());
    }

    private void checkMarkers(long commit, List<Sent> all) {
        Map<List<Integer>, Sent> envelopes = new HashMap<>();
        for (Sent sent : all) {
            if (!sent.isMarker() && value(sent) != null) {
                Sent before = envelopes.put(List.of(sent.edit(), sent.part()), sent);
                require(
                        before == null || modes.size() > 1 || block(before).equals(block(sent)),
                        commit,
                        sent + " changes its number");
            }
        }
        Map<String, Long> counts = envelopes.values().stream()
                .collect(Collectors.groupingBy(
                        sent -> String.join(
                                ".", Schemas.TABLES.get(sent.table()).parts()),
                        Collectors.counting()));
        List<Sent> ends = all.stream().filter(sent -> is(sent, "END")).toList();
        require(!ends.isEmpty() && all.stream().anyMatch(sent -> is(sent, "BEGIN")), commit, "a marker is missing");
        for (Sent end : ends) {
            Map<String, Long> said = value(end).<Struct>getArray("data_collections").stream()
                    .collect(Collectors.toMap(
                            one -> one.getString("data_collection"), one -> one.getInt64("event_count")));
            require(
                    said.equals(counts) && value(end).getInt64("event_count") == envelopes.size(),
                    commit,
                    end + " stands for " + counts);
        }
        List<Long> numbers = envelopes.values().stream()
                .map(sent -> block(sent).getInt64("total_order"))
                .sorted()
                .toList();
        require(
                modes.size() > 1
                        || numbers.equals(LongStream.rangeClosed(1, envelopes.size())
                                .boxed()
                                .toList()),
                commit,
                "its records are numbered " + numbers);
        boolean repeats = all.stream()
                        .filter(sent -> !sent.isMarker() && value(sent) != null)
                        .count()
                > envelopes.size();
        if (world.scenario.exactlyOnce && !repeats) {
            require(
                    is(all.get(0), "BEGIN")
                            && is(all.get(all.size() - 1), "END")
                            && ends.size() == 1
                            && all.stream().filter(Sent::isMarker).count() == 2 + interruptions.getOrDefault(commit, 0),
                    commit,
                    "one BEGIN and one END must enclose it");
        }
    }

    private void require(boolean holds, long commit, String fault) {
        if (!holds) {
            throw new Violation(
                    Check.MARKERS, "in commit " + Lsns.lsn(commit) + ", which came as " + of(commit) + ", " + fault);
        }
    }

    private static boolean is(Sent sent, String status) {
        return sent.isMarker() && value(sent).getString("status").equals(status);
    }

    private static Position.Inside place(Sent sent) {
        return (Position.Inside) sent.offset().position();
    }

    private static Struct value(Sent sent) {
        return (Struct) sent.record().value();
    }

    private static Struct block(Sent sent) {
        return value(sent).getStruct("transaction");
    }
}
