package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import java.util.List;
import java.util.function.Supplier;

/**
 * One user of connections. A first login that is refused is a mistake in the settings. After a good one, a refusal may
 * pass: Azure refuses valid logins during maintenance, and a token service can time out. {@link Account} paces the retries.
 */
public final class Logins {
    private volatile boolean everAccepted;

    private Logins(boolean everAccepted) {
        this.everAccepted = everAccepted;
    }

    public static Logins primary() {
        return new Logins(false);
    }

    /** For connections beside a reader's own, which is the one to say that the settings are wrong. No refusal is final. */
    public static Logins secondary() {
        return new Logins(true);
    }

    /** A task, a check or a command begins, whose first login does not wait because of earlier refusals. */
    public static void begin(DatabaseSettings settings, DatabaseList databases) {
        List<String> named = databases.pattern().isPresent() ? List.of() : databases.names();
        Account.of(settings.connection()).begin(named);
        settings.management()
                .ifPresent(management -> Account.of(management.connection()).begin(named));
    }

    public <T> T attempt(Supplier<T> login) {
        try {
            T session = login.get();
            everAccepted = true;
            return session;
        } catch (DatabaseException error) {
            if (everAccepted && (error.kind() == DatabaseException.Kind.PERMANENT || SqlErrors.isLoginRefused(error))) {
                throw new DatabaseException(
                        DatabaseException.Kind.CONNECTION,
                        error.getMessage() + " This login worked before, so the refusal may pass.",
                        error.getCause());
            }
            throw error;
        }
    }
}
