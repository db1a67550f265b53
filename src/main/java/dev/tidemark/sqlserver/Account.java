package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one account's logins from locking it, for all of a process's databases and tasks, since a policy counts by account.
 *
 * <p>The server gives one error for a wrong password and for a user that one database lacks. So after a refusal, the
 * database most likely to accept is tried before any other. If it accepts, only the one that refused has to wait (rule
 * 15). If three such refuse as well, all wait.
 */
final class Account {
    /** After each refusal by one database. The last outlasts the 10 or 15 minutes for which policies commonly count. */
    private static final List<Duration> DATABASE_WAITS =
            List.of(Duration.ofSeconds(2), Duration.ofMinutes(1), Duration.ofMinutes(5), Duration.ofMinutes(16));
    /** After each refusal in a row, by whichever database. */
    private static final List<Duration> ACCOUNT_WAITS = List.of(
            Duration.ZERO,
            Duration.ZERO,
            Duration.ZERO,
            Duration.ofMinutes(1),
            Duration.ofMinutes(5),
            Duration.ofMinutes(16));
    /** For so long after a good login, others need not go one by one. */
    private static final Duration TRUSTED_FOR = Duration.ofSeconds(5);
    /** A login that takes longer is taken to hang, and is not waited for. */
    private static final Duration HUNG = Duration.ofSeconds(2);

    private static final Map<Integer, Account> ALL = new ConcurrentHashMap<>();

    private record Refusals(int count, Instant retryAt, DatabaseException last) {}

    private record Attempt(String database, boolean inDoubt, long beganNanos) {}

    private final InstantSource clock;
    private final Witnesses witnesses = new Witnesses();
    private final Map<String, Refusals> byDatabase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Attempt> underWay = new ArrayList<>();
    private @Nullable Refusals inARow;
    private Instant trustedUntil = Instant.MIN;

    Account(InstantSource clock) {
        this.clock = clock;
    }

    static Account of(ConnectionSettings settings) {
        return ALL.computeIfAbsent(settings.accountHash(), unused -> new Account(InstantSource.system()));
    }

    /** Someone may have removed the cause of a refusal, so the next login does not wait. */
    synchronized void begin(List<String> databases) {
        witnesses.offer(databases);
        byDatabase.clear();
        if (inARow != null) {
            inARow = new Refusals(inARow.count(), Instant.MIN, inARow.last());
        }
    }

    /** @param login is also given other databases, whose sessions are closed at once */
    <T> T logIn(String database, Function<String, T> login, Consumer<T> close) {
        boolean mayAskAnother = true;
        while (true) {
            Attempt attempt = admit(database, mayAskAnother);
            if (attempt.database().equalsIgnoreCase(database)) {
                return run(attempt, () -> login.apply(database));
            }
            try {
                close.accept(run(attempt, () -> login.apply(attempt.database())));
                mayAskAnother = false;
            } catch (DatabaseException ofTheOther) {
                mayAskAnother = isRefusal(ofTheOther);
            }
        }
    }

    private <T> T run(Attempt attempt, Supplier<T> login) {
        try {
            T session = login.get();
            accepted(attempt.database());
            return session;
        } catch (DatabaseException error) {
            if (isRefusal(error)) {
                refused(attempt, error);
            } else if (SqlErrors.number(error) == SqlErrors.CANNOT_OPEN_DATABASE) {
                // The server looks at the database only once the password has passed.
                passwordPassed();
            }
            throw error;
        } finally {
            ended(attempt);
        }
    }

    private synchronized Attempt admit(String database, boolean mayAskAnother) {
        while (true) {
            requireDue(byDatabase.get(database), "this database is next tried");
            requireDue(inARow, "no database is tried after four refusals in a row. The next try is");
            if (hasRoom()) {
                break;
            }
            try {
                wait(HUNG.dividedBy(10).toMillis());
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
                throw new DatabaseException(DatabaseException.Kind.CONNECTION, "The login was interrupted.", stopping);
            }
        }
        String chosen = inARow != null && mayAskAnother ? witnesses.best().orElse(database) : database;
        witnesses.tried(chosen);
        Attempt attempt = new Attempt(chosen, inARow != null, System.nanoTime());
        underWay.add(attempt);
        return attempt;
    }

    private void requireDue(@Nullable Refusals refusals, String nextTry) {
        if (refusals != null && clock.instant().isBefore(refusals.retryAt())) {
            throw new DatabaseException(
                    refusals.last().kind(),
                    refusals.last().getMessage() + " To keep the account from being locked, " + nextTry + " at "
                            + refusals.retryAt().truncatedTo(ChronoUnit.SECONDS)
                            + ", or when a task or a check starts.",
                    refusals.last().getCause());
        }
    }

    /** While the password is unproven, one login at a time, and one more for each that hangs. */
    private boolean hasRoom() {
        long now = System.nanoTime();
        long hung = underWay.stream()
                .filter(attempt -> now - attempt.beganNanos() > HUNG.toNanos())
                .count();
        return inARow == null
                ? clock.instant().isBefore(trustedUntil) || underWay.size() <= 2 * hung
                : underWay.size() == hung;
    }

    private synchronized void accepted(String database) {
        byDatabase.remove(database);
        witnesses.accepted(database);
        passwordPassed();
        trustedUntil = clock.instant().plus(TRUSTED_FOR);
    }

    private synchronized void passwordPassed() {
        if (inARow != null && inARow.count() > 1) {
            // It may have been the account that they refused, and not for reasons of their own.
            byDatabase.clear();
        }
        inARow = null;
    }

    private synchronized void refused(Attempt attempt, DatabaseException error) {
        byDatabase.put(attempt.database(), oneMore(byDatabase.get(attempt.database()), DATABASE_WAITS, error));
        // Logins that began together count once, or they would stop all others before a witness was heard.
        if (inARow == null || attempt.inDoubt()) {
            inARow = oneMore(inARow, ACCOUNT_WAITS, error);
        }
    }

    private synchronized void ended(Attempt attempt) {
        underWay.remove(attempt);
        notifyAll();
    }

    private Refusals oneMore(@Nullable Refusals before, List<Duration> waits, DatabaseException error) {
        int count = before == null ? 0 : before.count();
        Duration wait = waits.get(Math.min(count, waits.size() - 1));
        return new Refusals(
                count + 1, wait.isZero() ? Instant.MIN : clock.instant().plus(wait), error);
    }

    /** A token service's refusal comes from the driver, with no number. */
    private static boolean isRefusal(DatabaseException error) {
        return SqlErrors.isLoginRefused(error)
                || (error.kind() == DatabaseException.Kind.PERMANENT && SqlErrors.number(error) == 0);
    }
}
