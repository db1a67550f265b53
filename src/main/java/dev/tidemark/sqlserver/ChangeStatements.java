package dev.tidemark.sqlserver;

import dev.tidemark.model.ChangeKey;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Operation;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The statements that read change rows. Rule 11: T-SQL cannot compare rows of values, and a chain of ORs scans from the
 * start of the transaction for every page. So the rows above a position are read by seeks whose predicates are all
 * ANDs, one for each prefix of the key, in the order that rule 1 gives.
 */
public final class ChangeStatements {
    static final int FIRST_CAPTURED_COLUMN = 7;

    /** What a {@link Script} takes. The statements below are written with these names. */
    static final String VARIABLES =
            "@rows int, @from binary(10), @above binary(10), @end binary(10), @command int, @seqval binary(10), @operation int";

    private static final Pattern VARIABLE = Pattern.compile("@\\w+");

    private static final String SELECT = """
            SELECT TOP (%s) c.[__$start_lsn], %s, c.[__$seqval], c.[__$operation], c.[__$update_mask], m.tran_end_time%s
            FROM %s AS c
            LEFT JOIN cdc.lsn_time_mapping AS m ON m.start_lsn = c.[__$start_lsn]
            WHERE %s
            ORDER BY c.[__$start_lsn], %sc.[__$seqval], c.[__$operation]""";

    private static final String SAME_COMMIT = "c.[__$start_lsn] = CAST(@from AS binary(10))";
    private static final String LATER_OPERATION =
            " AND c.[__$seqval] = CAST(@seqval AS binary(10)) AND c.[__$operation] > @operation";
    private static final String LATER_SEQVAL = " AND c.[__$seqval] > CAST(@seqval AS binary(10))";
    private static final String LATER_COMMITS =
            "c.[__$start_lsn] > CAST(@above AS binary(10)) AND c.[__$start_lsn] <= CAST(@end AS binary(10))";

    /** This order is the clustered index's own, so nothing is sorted. */
    private static final String COMMIT_OF_ROW = """
            SELECT c.[__$start_lsn] FROM %s AS c
            WHERE c.[__$start_lsn] > CAST(%s AS binary(10))
            ORDER BY c.[__$start_lsn] OFFSET %s ROWS FETCH NEXT 1 ROWS ONLY""";

    /**
     * @param parameters follow the row count
     * @param endsEarly whether it stops below the commit that was asked for
     */
    public record Seek(String sql, List<Object> parameters, boolean endsEarly) {}

    /**
     * A page's statements in one text, which gives a result for each seek.
     *
     * @param values of the {@link #VARIABLES}
     * @param choosesItsEnd whether a result comes first, with the commit at which the seeks stop
     */
    record Script(String sql, List<Object> values, boolean choosesItsEnd, int seeks) {}

    private final SqlLayout sqlLayout;
    private final ReadMode mode;
    private final boolean hasCommandId;
    private final Map<String, String> sqlByPredicate = new HashMap<>();
    private final Map<List<String>, String> scripts = new HashMap<>();

    /** A change function has no command id, and neither has the change table of an unpatched server. */
    public ChangeStatements(SqlLayout sqlLayout, ReadMode mode, boolean hasCommandId) {
        this.sqlLayout = sqlLayout;
        this.mode = mode;
        this.hasCommandId = hasCommandId;
    }

    SqlLayout sqlLayout() {
        return sqlLayout;
    }

    public static String changeTable(String instance) {
        return "cdc." + Text.bracket(instance + "_CT");
    }

    /** It takes the two ends of a range, and returns rows in no order. */
    public static String allChanges(String instance) {
        return allChanges(instance, "?", "?");
    }

    /** The seeks whose results, one after another, begin with that many rows after a position and up to a commit. */
    public List<Seek> after(Session session, Position position, Lsn upTo, int rows) {
        Lsn end = choosesItsEnd(position, upTo)
                ? commitOfRow(session, position, upTo, rows).orElse(upTo)
                : upTo;
        Map<String, Object> values = values(position, end, rows);
        List<Seek> seeks = new ArrayList<>();
        for (String predicate : predicates(position, upTo)) {
            boolean later = predicate.equals(LATER_COMMITS);
            List<Object> parameters = new ArrayList<>();
            if (mode == ReadMode.FUNCTION) {
                parameters.addAll(List.of(position.lsn(), later ? end : position.lsn()));
            }
            VARIABLE.matcher(predicate)
                    .results()
                    .forEach(name -> parameters.add(Objects.requireNonNull(values.get(name.group()))));
            String sql = sqlByPredicate.computeIfAbsent(
                    predicate,
                    named -> select("?", "?", "?", VARIABLE.matcher(named).replaceAll("?")));
            seeks.add(new Seek(sql, parameters, later && end.isBelow(upTo)));
        }
        return seeks;
    }

    /** The same seeks as {@link #after} gives, for the server to run in one go. */
    Script script(Position position, Lsn upTo, int rows) {
        List<String> predicates = predicates(position, upTo);
        boolean choosesItsEnd = choosesItsEnd(position, upTo);
        String sql = scripts.computeIfAbsent(
                predicates,
                unused -> (choosesItsEnd ? chooseEnd() : "")
                        + predicates.stream()
                                .map(predicate -> select(
                                        "@rows",
                                        "@from",
                                        predicate.equals(LATER_COMMITS) ? "@end" : "@from",
                                        predicate))
                                .collect(Collectors.joining(";\nSET @rows = @rows - @@ROWCOUNT;\n")));
        return new Script(sql, List.copyOf(values(position, upTo, rows).values()), choosesItsEnd, predicates.size());
    }

    /** No index gives a change function's rows in our order, so the server sorts all of the range that it is asked for. */
    private boolean choosesItsEnd(Position position, Lsn upTo) {
        return mode == ReadMode.FUNCTION && upTo.isAbove(above(position));
    }

    private Optional<Lsn> commitOfRow(Session session, Position position, Lsn upTo, int row) {
        String sql = COMMIT_OF_ROW.formatted(allChanges(instance()), "?", "?");
        return session.first(
                sql, List.of(position.lsn(), upTo, above(position), row - 1), found -> Session.lsn(found.getBytes(1)));
    }

    private String chooseEnd() {
        String commitOfRow = COMMIT_OF_ROW.formatted(allChanges(instance(), "@from", "@end"), "@above", "@rows - 1");
        return "SET @end = ISNULL((" + commitOfRow + "), @end);\nSELECT @end;\n";
    }

    private List<String> predicates(Position position, Lsn upTo) {
        List<String> predicates = new ArrayList<>();
        if (position instanceof Position.Inside inside) {
            addRestOfTransaction(inside.row(), predicates);
        }
        if (upTo.isAbove(above(position))) {
            predicates.add(LATER_COMMITS);
        }
        return predicates;
    }

    private void addRestOfTransaction(ChangeKey row, List<String> predicates) {
        boolean numbered = row.commandId() != null;
        String sameCommand = SAME_COMMIT
                + (!hasCommandId
                        ? ""
                        : numbered ? " AND c.[__$command_id] = @command" : " AND c.[__$command_id] IS NULL");
        if (row.operation() != Operation.AFTER_UPDATE) {
            predicates.add(sameCommand + LATER_OPERATION);
        }
        predicates.add(sameCommand + LATER_SEQVAL);
        if (hasCommandId) {
            predicates.add(SAME_COMMIT
                    + (numbered ? " AND c.[__$command_id] > @command" : " AND c.[__$command_id] IS NOT NULL"));
        }
    }

    /** In the order of {@link #VARIABLES}. One that no predicate names is zero. */
    private static Map<String, Object> values(Position position, Lsn end, int rows) {
        Optional<ChangeKey> row =
                position instanceof Position.Inside inside ? Optional.of(inside.row()) : Optional.empty();
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("@rows", rows);
        values.put("@from", position.lsn());
        values.put("@above", above(position));
        values.put("@end", end);
        values.put("@command", row.map(ChangeKey::commandId).orElse(0));
        values.put("@seqval", row.map(ChangeKey::seqval).orElse(Lsn.ZERO));
        values.put("@operation", row.map(key -> key.operation().code()).orElse(0));
        return values;
    }

    /** The commits above this are read whole. */
    private static Lsn above(Position position) {
        return position instanceof Position.Before ? position.lastPassed() : position.lsn();
    }

    private String select(String rows, String from, String to, String predicate) {
        return SELECT.formatted(
                rows,
                hasCommandId ? "c.[__$command_id]" : "CAST(NULL AS int)",
                sqlLayout.layout().columns().stream()
                        .map(column -> ", c." + Text.bracket(column.name()))
                        .collect(Collectors.joining()),
                mode == ReadMode.FUNCTION ? allChanges(instance(), from, to) : changeTable(instance()),
                predicate,
                hasCommandId ? "c.[__$command_id], " : "");
    }

    private String instance() {
        return sqlLayout.layout().captureInstance();
    }

    private static String allChanges(String instance, String from, String to) {
        return "cdc." + Text.bracket("fn_cdc_get_all_changes_" + instance) + "(CAST(" + from + " AS binary(10)), CAST("
                + to + " AS binary(10)), N'all update old')";
    }

    public static List<Object> concat(List<?> first, List<?> second) {
        return Stream.<Object>concat(first.stream(), second.stream()).toList();
    }
}
