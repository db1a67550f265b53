package dev.tidemark.cli.status;

import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.terminal.Columns;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Backfill;
import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.BackfillRequest;
import dev.tidemark.model.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far one backfill has got in one table, by the stored offset.
 *
 * @param read keys looked up, or rows tested; null unless it has begun and not ended
 * @param keys how many were asked for, if any were
 */
record BackfillStatus(
        String name,
        Table table,
        State state,
        @Nullable Long read,
        @Nullable Integer keys) {
    enum State {
        WAITING,
        RUNNING,
        FAILED,
        DONE
    }

    static List<BackfillStatus> of(ConnectorConfig config, Stored stored, List<Table> shown) {
        Set<Table> names = new HashSet<>(stored.presentNames());
        names.addAll(shown);
        List<BackfillStatus> all = new ArrayList<>();
        for (BackfillRequest request : config.backfills()) {
            request.among(names).stream()
                    .filter(shown::contains)
                    .sorted()
                    .forEach(table -> all.add(of(request.backfill(), table, stored.backfills(table))));
        }
        for (Table table : shown) {
            stored.backfills(table).owed().ifPresent(owed -> all.add(of(owed, table, stored.backfills(table))));
        }
        return all;
    }

    private static BackfillStatus of(Backfill backfill, Table table, BackfillLog log) {
        String name = backfill.name();
        BackfillLog.Running running = log.running();
        Long read = running != null && running.name().equals(name) ? running.read() : null;
        State unfinished = log.failed().contains(name) ? State.FAILED : read == null ? State.WAITING : State.RUNNING;
        return new BackfillStatus(
                name,
                table,
                log.done().contains(name) ? State.DONE : unfinished,
                read,
                backfill.rows() instanceof Backfill.Keys listed ? listed.keys().size() : null);
    }

    String text() {
        String progress = read == null
                ? ""
                : keys == null
                        ? ", " + Columns.count(read, "row") + " tested"
                        : ", " + Columns.number(read) + " of " + Columns.count(keys, "key");
        return "Backfill " + name + " of " + table + ": " + state.name().toLowerCase(Locale.ROOT) + progress + ".";
    }
}
