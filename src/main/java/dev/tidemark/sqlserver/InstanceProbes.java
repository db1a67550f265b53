package dev.tidemark.sqlserver;

import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Asks one question of many instances at once. Rule 11: N tables must not cost N round trips. */
final class InstanceProbes {
    /** With three parameters each, this stays below the server's limit of 2,100. */
    private static final int INSTANCES_A_STATEMENT = 500;

    private final Session session;
    private final ReadMode mode;

    /** The instances asked about since the last listing. Asking about them all keeps the text, and so the query plan. */
    private final Set<String> probed = new LinkedHashSet<>();

    private List<String> probedInOrder = List.of();
    private List<String> newestCommitStatements = List.of();

    InstanceProbes(Session session, ReadMode mode) {
        this.session = session;
        this.mode = mode;
    }

    /** After a listing, when an instance may be gone. */
    void forget() {
        probed.clear();
    }

    /** See {@link dev.tidemark.capture.port.ChangeDatabase#lowWaterMarks}. */
    Map<CaptureInstance, Lsn> lowWaterMarks(Collection<CaptureInstance> instances) {
        List<CaptureInstance> all = List.copyOf(instances);
        Map<CaptureInstance, Lsn> marks = new HashMap<>();
        for (List<CaptureInstance> group : groups(all)) {
            collect(marksOf(group), group.stream().map(CaptureInstance::name).toList(), group, marks);
        }
        return marks;
    }

    /** It takes their names, and {@link #lsns} reads its result. */
    static String marksOf(List<CaptureInstance> group) {
        return union(group, instance -> "sys.fn_cdc_get_min_lsn(?)");
    }

    /** See {@link dev.tidemark.capture.port.ChangeDatabase#commitTimes}. */
    Map<Lsn, LocalDateTime> commitTimes(Collection<Lsn> commits) {
        Map<Lsn, LocalDateTime> times = new HashMap<>();
        for (List<Lsn> group : groups(List.copyOf(commits))) {
            String sql = union(group, commit -> "(" + Commits.LOCAL_TIME + ")");
            session.query(sql, group, rows -> {
                while (rows.next()) {
                    Lsn commit = group.get(rows.getInt(1));
                    Optional.ofNullable(rows.getObject(2, LocalDateTime.class))
                            .ifPresent(time -> times.put(commit, time));
                }
                return times;
            });
        }
        return times;
    }

    Set<CaptureInstance> mayHaveChanges(Map<CaptureInstance, Position> positions, Lsn bound) {
        return mode == ReadMode.DIRECT ? byChangeTables(positions, bound) : byFunctions(positions, bound);
    }

    /** Rows above the bound may belong to the capture job's open batch, and a read of them would wait for it. */
    private Set<CaptureInstance> byChangeTables(Map<CaptureInstance, Position> positions, Lsn bound) {
        if (probed.addAll(positions.keySet().stream().map(CaptureInstance::name).toList())) {
            probedInOrder = probed.stream().sorted().toList();
            newestCommitStatements = groups(probedInOrder).stream()
                    .map(group -> union(
                            group,
                            name -> "(SELECT TOP (1) [__$start_lsn] FROM " + ChangeStatements.changeTable(name)
                                    + " WHERE [__$start_lsn] <= CAST(? AS binary(10)) ORDER BY [__$start_lsn] DESC)"))
                    .toList();
        }
        Map<String, Lsn> newest = new HashMap<>();
        List<List<String>> groups = groups(probedInOrder);
        for (int i = 0; i < groups.size(); i++) {
            collect(
                    newestCommitStatements.get(i),
                    Collections.nCopies(groups.get(i).size(), bound),
                    groups.get(i),
                    newest);
        }
        Set<CaptureInstance> changed = new HashSet<>();
        positions.forEach((instance, position) -> {
            Lsn commit = newest.get(instance.name());
            if (commit != null && !position.hasPassed(commit)) {
                changed.add(instance);
            }
        });
        return changed;
    }

    private Set<CaptureInstance> byFunctions(Map<CaptureInstance, Position> positions, Lsn bound) {
        Map<CaptureInstance, Lsn> anyCommit = new HashMap<>();
        for (List<CaptureInstance> group : groups(List.copyOf(positions.keySet()))) {
            String sql = union(
                    group,
                    instance -> "(SELECT TOP (1) c.[__$start_lsn] FROM " + ChangeStatements.allChanges(instance.name())
                            + " AS c WHERE c.[__$start_lsn] > CAST(? AS binary(10)))");
            List<Lsn> parameters = group.stream()
                    .map(instance -> Objects.requireNonNull(positions.get(instance)))
                    .flatMap(position -> Stream.of(position.lsn(), bound, position.lastPassed()))
                    .toList();
            collect(sql, parameters, group, anyCommit);
        }
        return anyCommit.keySet();
    }

    /** A row for each item: its place in the group, and a value or NULL. */
    private static <T> String union(List<T> group, Function<T, String> value) {
        return IntStream.range(0, group.size())
                .mapToObj(i -> "SELECT " + i + ", " + value.apply(group.get(i)))
                .collect(Collectors.joining("\nUNION ALL "));
    }

    private <T> void collect(String sql, List<?> parameters, List<T> group, Map<T, Lsn> into) {
        into.putAll(session.query(sql, parameters, rows -> lsns(rows, group)));
    }

    static <T> Map<T, Lsn> lsns(ResultSet rows, List<T> group) throws SQLException {
        Map<T, Lsn> found = new HashMap<>();
        while (rows.next()) {
            T item = group.get(rows.getInt(1));
            Session.lsn(rows.getBytes(2)).ifPresent(lsn -> found.put(item, lsn));
        }
        return found;
    }

    private static <T> List<List<T>> groups(List<T> all) {
        List<List<T>> groups = new ArrayList<>();
        for (int from = 0; from < all.size(); from += INSTANCES_A_STATEMENT) {
            groups.add(all.subList(from, Math.min(all.size(), from + INSTANCES_A_STATEMENT)));
        }
        return groups;
    }
}
