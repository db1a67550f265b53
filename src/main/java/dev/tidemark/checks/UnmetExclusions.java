package dev.tidemark.checks;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.model.Layout;
import dev.tidemark.sqlserver.ConnectionSettings;
import dev.tidemark.sqlserver.DatabaseList;
import dev.tidemark.sqlserver.Logins;
import dev.tidemark.sqlserver.Session;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Finds, for a running task, the masks and exclusions that match nothing. An entry that has no match in the database in
 * question is looked for in the others. The task's readers share one, so that each need not ask them all.
 */
public final class UnmetExclusions {
    private static final Duration TIMEOUT = Duration.ofSeconds(8);
    /** Each answer takes a login, so among more databases than this it lasts longer. */
    private static final int FEW_DATABASES = 8;

    /** @param met empty if the database could not be asked */
    private record Answer(long atNanos, Optional<Map<Hiding.Entry, Precedent>> met) {}

    private final Hiding hiding;
    private final DatabaseList databases;
    private final ConnectionSettings connection;
    private final Duration answersLast;
    private final Logins logins = Logins.secondary();
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();

    /** @param answersLast how long what another database has said is believed */
    public UnmetExclusions(Hiding hiding, DatabaseList databases, ConnectionSettings connection, Duration answersLast) {
        this.hiding = hiding;
        this.databases = databases;
        this.connection = connection;
        this.answersLast = answersLast;
    }

    public Hiding hiding() {
        return hiding;
    }

    /** For a layout of this database, why its columns may not be sent for the first time, if there is a reason. */
    public Function<Layout, Optional<String>> in(String database) {
        if (!hiding.refusesUnmet()) {
            return layout -> Optional.empty();
        }
        VisibleNames here = read(connection, database, false);
        List<String> others = databases.names().stream()
                .filter(other -> !other.equalsIgnoreCase(database))
                .toList();
        Map<Hiding.Entry, Function<Layout, Optional<String>>> unmet = new LinkedHashMap<>();
        VisibleNames withDropped = null;
        for (Hiding.Entry entry : hiding.entries()) {
            boolean isOfAnother =
                    !entry.namesDatabase(database) && others.stream().anyMatch(entry::namesDatabase);
            if (isOfAnother || here.meet(entry)) {
                continue;
            }
            Optional<Precedent> elsewhere = others.stream()
                    .map(other -> metIn(other).orElse(Map.of()).get(entry))
                    .filter(Objects::nonNull)
                    .findFirst();
            if (elsewhere.isPresent()) {
                unmet.put(entry, layout -> elsewhere.get().doubt(layout, here, hiding));
            } else {
                withDropped = withDropped == null ? read(connection, database, true) : withDropped;
                // While an instance holds a dropped column its entry is needed, and only a stand-in for it is in doubt.
                Optional<Precedent> dropped = Precedent.of(entry, withDropped);
                String why = VisibleNames.unmet(
                        entry,
                        List.of(here),
                        others.stream().filter(other -> metIn(other).isEmpty()).toList());
                unmet.put(
                        entry,
                        layout -> dropped.isEmpty() || dropped.get().concerns(layout)
                                ? Optional.of(why)
                                : Optional.empty());
            }
        }
        return layout -> unmet.entrySet().stream()
                .filter(found -> !isMetBy(layout, found.getKey()))
                .flatMap(found -> found.getValue().apply(layout).stream())
                .findFirst()
                .map(why -> why + " " + Hiding.ON_PURPOSE);
    }

    /** By a column that has been dropped, or under a former name. */
    private static boolean isMetBy(Layout layout, Hiding.Entry entry) {
        return layout.columns().stream().anyMatch(column -> entry.hides(layout.table(), column));
    }

    private Optional<Map<Hiding.Entry, Precedent>> metIn(String database) {
        Answer answer = answers.get(database);
        if (answer == null
                || System.nanoTime() - answer.atNanos()
                        > answersLast.toNanos() * (1 + databases.names().size() / FEW_DATABASES)) {
            Optional<Map<Hiding.Entry, Precedent>> met = ask(database);
            answer = new Answer(System.nanoTime(), met);
            answers.put(database, answer);
        }
        return answer.met();
    }

    private Optional<Map<Hiding.Entry, Precedent>> ask(String database) {
        try {
            VisibleNames names = read(connection.withTimeout(TIMEOUT), database, false);
            return Optional.of(hiding.entries().stream()
                    .flatMap(entry -> Precedent.of(entry, names).stream())
                    .collect(Collectors.toMap(Precedent::entry, found -> found)));
        } catch (DatabaseException reportedByItsOwnReader) {
            return Optional.empty();
        }
    }

    private VisibleNames read(ConnectionSettings connection, String database, boolean withDropped) {
        try (Session session = logins.attempt(() -> Session.open(connection, database))) {
            return VisibleNames.read(session, withDropped);
        }
    }
}
