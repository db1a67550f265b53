package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.Bound;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.History;
import dev.tidemark.model.CommitTime;
import dev.tidemark.model.Lsn;
import dev.tidemark.sqlserver.clock.ServerClock;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Questions about commits and the database's history. None fails for want of a grant. */
public final class Commits {
    static final String LOCAL_TIME =
            "SELECT tran_end_time FROM cdc.lsn_time_mapping WHERE start_lsn = CAST(? AS binary(10))";

    private static final BigInteger SLOTS = BigInteger.TEN.pow(5);
    private static final BigInteger BLOCKS = BigInteger.TEN.pow(10);

    private static final Lsn ABOVE_ALL = new Lsn(-1L, (short) -1);

    private final Session session;
    private final ServerClock clock;
    private final Map<Instant, Lsn> firstCommits = new HashMap<>();
    private boolean seesInstanceStarts = true;

    /** @param zone the server's zone, where the settings give it */
    public Commits(Session session, Optional<ZoneId> zone) {
        this.session = session;
        this.clock = session.withConnection(connection -> ServerClock.detect(connection, zone));
    }

    public History history() {
        boolean readOnly = isReadOnly(session);
        return withFork(readOnly).orElse(new History(readOnly, null, null));
    }

    static boolean isReadOnly(Session session) {
        String sql = "SELECT CAST(DATABASEPROPERTYEX(DB_NAME(), 'Updateability') AS nvarchar(128))";
        return session.list(sql, List.of(), row -> "READ_ONLY".equals(row.getString(1)))
                .contains(true);
    }

    /**
     * Rule 4. A commit with no transaction id is an idle row, or the enabling of an instance. A busy database has neither,
     * so only the commits since the previous bound are searched. With no previous bound, any instance may be new.
     */
    public Optional<Bound> bound(Lsn previous) {
        record Row(Lsn lsn, @Nullable LocalDateTime committed, OffsetDateTime now, boolean noTransaction) {}
        String sql = """
                SELECT TOP (1) start_lsn, tran_end_time, SYSDATETIMEOFFSET(),
                  (SELECT TOP (1) m.start_lsn FROM cdc.lsn_time_mapping AS m
                   WHERE m.start_lsn > CAST(? AS binary(10)) AND m.tran_id = 0x00 ORDER BY m.start_lsn DESC) AS marker_lsn
                FROM cdc.lsn_time_mapping
                ORDER BY start_lsn DESC""";
        boolean first = previous.equals(Lsn.ZERO);
        Optional<Row> newest = session.first(
                sql,
                List.of(first ? ABOVE_ALL : previous),
                row -> Optional.of(new Row(
                        Lsn.of(row.getBytes(1)),
                        row.getObject(2, LocalDateTime.class),
                        row.getObject(3, OffsetDateTime.class),
                        row.getBytes(4) != null)));
        newest.ifPresent(row -> clock.observe(row.now(), row.lsn()));
        return newest.map(row -> new Bound(
                row.lsn(),
                inUtc(row.lsn(), row.committed()),
                new CommitTime(row.now().toLocalDateTime(), row.now().toInstant()),
                first || (row.noTransaction() && mayStartAbove(previous))));
    }

    /**
     * Tells an idle row from an enabling. Unlike the listing, this waits for no DDL on a captured table. An instance starts
     * at the commit that enabled it, and cleanup only raises that.
     */
    private boolean mayStartAbove(Lsn previous) {
        String sql =
                "SELECT TOP (1) object_id FROM cdc.change_tables WHERE start_lsn IS NULL OR start_lsn > CAST(? AS binary(10))";
        try {
            return !seesInstanceStarts
                    || !session.list(sql, List.of(previous), row -> row.getInt(1))
                            .isEmpty();
        } catch (DatabaseException error) {
            if (error.kind() == DatabaseException.Kind.CONNECTION) {
                throw error;
            }
            seesInstanceStarts = error.kind() == DatabaseException.Kind.CONTENTION;
            return true;
        }
    }

    public Optional<LocalDateTime> localTime(Lsn commit) {
        return localTime(session, commit);
    }

    static Optional<LocalDateTime> localTime(Session session, Lsn commit) {
        return session.first(
                LOCAL_TIME, List.of(commit), row -> Optional.ofNullable(row.getObject(1, LocalDateTime.class)));
    }

    /** The search may read every earlier commit, so it is made once for all tables, and only when it will find one. */
    public Optional<Lsn> firstAtOrAfter(Instant time) {
        if (!firstCommits.containsKey(time)) {
            String local = asDatetime(clock.toLocal(time));
            if (anyAtOrAfter(local)) {
                lowestAtOrAfter(local).ifPresent(first -> firstCommits.put(time, first));
            }
        }
        return Optional.ofNullable(firstCommits.get(time));
    }

    /** One seek in the server's index of commit times. */
    private boolean anyAtOrAfter(String local) {
        String sql = """
                SELECT TOP (1) start_lsn FROM cdc.lsn_time_mapping
                WHERE tran_end_time >= CAST(? AS datetime)
                ORDER BY tran_end_time""";
        return !session.list(sql, List.of(local), row -> row.getBytes(1)).isEmpty();
    }

    /** The lowest LSN, not the earliest time: local times repeat in autumn. */
    private Optional<Lsn> lowestAtOrAfter(String local) {
        String sql = """
                SELECT TOP (1) start_lsn FROM cdc.lsn_time_mapping
                WHERE tran_end_time >= CAST(? AS datetime)
                ORDER BY start_lsn""";
        return session.first(sql, List.of(local), row -> Session.lsn(row.getBytes(1)));
    }

    /** May send a statement, so no result may be open. */
    public @Nullable CommitTime inUtc(Lsn commit, @Nullable LocalDateTime local) {
        return local == null ? null : session.withConnection(unused -> clock.commitTime(commit, local));
    }

    /** Most logins see no row of this view, and Azure may not have it. */
    private Optional<History> withFork(boolean readOnly) {
        String sql = """
                SELECT recovery_fork_guid, fork_point_lsn FROM sys.database_recovery_status
                WHERE database_id = DB_ID()""";
        try {
            return session.first(
                    sql,
                    List.of(),
                    row -> Optional.of(new History(readOnly, row.getString(1), fromDecimal(row.getBigDecimal(2)))));
        } catch (DatabaseException error) {
            if (error.kind() == DatabaseException.Kind.CONNECTION
                    || error.kind() == DatabaseException.Kind.CONTENTION) {
                throw error;
            }
            return Optional.empty();
        }
    }

    /** In decimal an LSN is its three parts side by side, the last two in ten and five digits. */
    static @Nullable Lsn fromDecimal(@Nullable BigDecimal decimal) {
        if (decimal == null) {
            return null;
        }
        BigInteger[] slot = decimal.toBigInteger().divideAndRemainder(SLOTS);
        BigInteger[] block = slot[0].divideAndRemainder(BLOCKS);
        return new Lsn(block[0].longValue() << Integer.SIZE | block[1].longValue(), slot[1].shortValue());
    }

    /** Within datetime's range, in the one text form that no language setting changes. */
    private static String asDatetime(LocalDateTime local) {
        if (local.getYear() < 1753) {
            return "1753-01-01T00:00:00.000";
        }
        return local.getYear() > 9998
                ? "9999-01-01T00:00:00.000"
                : String.format(Locale.ROOT, "%1$tFT%1$tT.%1$tL", local);
    }
}
