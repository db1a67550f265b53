package dev.tidemark.standin.engine;

import dev.tidemark.standin.sql.Name;
import dev.tidemark.standin.sql.SqlError;
import dev.tidemark.standin.tds.Collation;
import dev.tidemark.standin.tds.Parameter;
import dev.tidemark.standin.tds.Reply;
import dev.tidemark.standin.tds.Session;
import dev.tidemark.standin.value.Tagged;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/** One connection, as the wire sees it. */
public final class SqlSession implements Session {
    /** A request may have 2,100 parameters, and the driver's call of sp_executesql takes two of them. */
    private static final int MOST_PARAMETERS = 2098;

    private final Context context;
    private final ReentrantLock running = new ReentrantLock();

    SqlSession(Context context) {
        this.context = context;
    }

    @Override
    public String database() {
        return context.database().name();
    }

    @Override
    public Collation collation() {
        return context.database().collator().wire();
    }

    @Override
    public void execute(String sql, List<Parameter> parameters, Reply reply) {
        serve(reply, () -> {
            if (parameters.size() > MOST_PARAMETERS) {
                throw new SqlError(
                        8003,
                        "The incoming request has too many parameters. The server supports a maximum of 2100 parameters. Reduce the number of parameters and resend the request.");
            }
            Map<String, Tagged> variables = new HashMap<>();
            parameters.forEach(parameter -> variables.put(parameter.name().toLowerCase(Locale.ROOT), value(parameter)));
            if (parameters.isEmpty()) {
                Interpreter.run(context, sql, variables);
            } else {
                // Parameters come only by sp_executesql and its kin.
                context.options.restoredAfter(() -> Interpreter.run(context, sql, variables));
            }
        });
    }

    @Override
    public void callProcedure(String name, List<Parameter> parameters, Reply reply) {
        serve(reply, () -> {
            List<Procedures.Argument> arguments = parameters.stream()
                    .map(parameter -> new Procedures.Argument(
                            parameter.name().isEmpty() ? null : parameter.name().toLowerCase(Locale.ROOT),
                            value(parameter)))
                    .toList();
            Procedures.call(context, Name.parse(name).orElse(Name.of(name)), arguments);
            reply.returnStatus(0);
        });
    }

    /** Answers a request with an error, with the effect that this error has on an open transaction. */
    public void fail(SqlError error, Reply reply) {
        serve(reply, () -> {
            throw error;
        });
    }

    private Tagged value(Parameter parameter) {
        return Tagged.fromWire(
                parameter.type(), parameter.value(), context.database().collator());
    }

    private void serve(Reply reply, Runnable request) {
        running.lock();
        try {
            context.reply = reply;
            if (!context.killed) {
                request.run();
            }
        } catch (SqlError error) {
            Interpreter.report(context, error);
        } finally {
            context.server().tableLocks().hasAnswered(context);
            running.unlock();
            if (context.killed) {
                kill();
                reply.disconnect();
            }
        }
    }

    /** Nothing to do: whatever waits or loops asks its reply whether it is still wanted. */
    @Override
    public void cancel() {}

    /** Since the session began. Only for the thread that runs its requests. */
    public long rowsRead() {
        return context.rowsRead;
    }

    Context context() {
        return context;
    }

    boolean isIn(Database database) {
        return context.isIn(database);
    }

    boolean isRunning(Context other) {
        return context.equals(other);
    }

    /** Ends the session from outside. Its client finds the connection gone at its next request. */
    void kill() {
        context.killed = true;
        context.server().forget(this);
        if (running.tryLock()) {
            try {
                context.transactions.discard();
            } finally {
                running.unlock();
            }
        }
    }

    @Override
    public void close() {
        kill();
    }
}
