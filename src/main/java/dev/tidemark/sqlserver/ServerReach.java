package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * For one pass over many databases. Rule 15: silence from some of them says nothing of the rest, so only a server whose
 * master database is silent too is given up on.
 */
public final class ServerReach {
    /** How many databases a pass should try at a time, so that those which hang delay it little. */
    public static final int AT_A_TIME = 16;

    private final ConnectionSettings connection;
    private volatile boolean answered;
    private volatile boolean anySilent;
    private @Nullable DatabaseException ofMaster;

    public ServerReach(ConnectionSettings connection) {
        this.connection = connection;
    }

    /** With a session or with an error of its own. */
    public boolean hasAnswered() {
        return answered;
    }

    public <T> T ask(Supplier<T> question) {
        if (anySilent && !answered) {
            requireServer();
        }
        return noting(question);
    }

    private synchronized void requireServer() {
        if (ofMaster == null && !answered) {
            try {
                noting(() -> Session.open(connection, DatabaseList.MASTER)).close();
            } catch (DatabaseException error) {
                ofMaster = error;
            }
        }
        if (ofMaster != null && !answered) {
            throw ofMaster;
        }
    }

    private <T> T noting(Supplier<T> question) {
        try {
            T answer = question.get();
            answered = true;
            return answer;
        } catch (DatabaseException error) {
            if (SqlErrors.number(error) == 0) {
                anySilent = true;
            } else {
                answered = true;
            }
            throw error;
        }
    }
}
