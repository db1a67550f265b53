package dev.tidemark.cli.repair;

import dev.tidemark.cli.connector.BackfillSettings;
import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.terminal.Columns;
import dev.tidemark.cli.terminal.CommandException;
import dev.tidemark.cli.terminal.Json;
import dev.tidemark.config.BackfillOptions;
import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Table;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hands keys to the connector as backfills, one config's worth at a time, and leaves none of them in the config. */
final class KeyBatches {
    private final BackfillSettings settings;
    private final OffsetWatch watch;
    private final int mostBytes;
    private final FlushHurry hurry = new FlushHurry(InstantSource.system());
    private final Map<Table, List<String>> batch = new LinkedHashMap<>();
    private long bytes;
    private long inBatch;
    private long sent;

    KeyBatches(OffsetWatch watch, int mostBytes) {
        this.settings = new BackfillSettings(watch.worker(), "repair");
        this.watch = watch;
        this.mostBytes = mostBytes;
    }

    long sent() {
        return sent;
    }

    /** Waits for the connector whenever a batch is full. */
    void add(Table table, Map<String, @Nullable String> key) {
        // A worker would take ${...} in a row's text for a config provider's placeholder.
        String json = Json.write(key).replace("$", "\\u0024");
        bytes += BackfillOptions.sizeInConfig(json)
                + (batch.containsKey(table) ? 0 : 2L * BackfillOptions.sizeInConfig(table.toString()) + 100);
        batch.computeIfAbsent(table, first -> new ArrayList<>()).add(json);
        inBatch++;
        if (bytes >= mostBytes) {
            send();
        }
    }

    void send() {
        if (batch.isEmpty()) {
            return;
        }
        Map<Table, String> names = new LinkedHashMap<>();
        Map<String, String> added = new HashMap<>();
        batch.forEach((table, keys) -> added.putAll(BackfillSettings.of(
                names.computeIfAbsent(table, first -> settings.newName()),
                List.of(table),
                "keys",
                "[" + String.join(",", keys) + "]")));
        settings.change(added, earlier -> true);
        hurry.batchBegan();
        try {
            watch.await(stored -> pending(names, added.keySet(), stored));
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw CommandException.failed("Interrupted. Run repair again to finish.");
        }
        sent += inBatch;
        batch.clear();
        bytes = 0;
        inBatch = 0;
    }

    /** Also removes those of a repair that was killed. */
    void removeFromConfig() {
        settings.change(Map.of(), earlier -> true);
    }

    private OffsetWatch.Pending pending(Map<Table, String> names, Set<String> added, Stored stored) {
        names.forEach((table, name) -> {
            if (stored.backfills(table).failed().contains(name)) {
                throw CommandException.failed("The connector could not send the keys of " + table
                        + ". The worker's log says why, under " + name + ". Remove the cause, and run repair again.");
            }
        });
        List<Table> waiting = names.entrySet().stream()
                .filter(asked -> !stored.backfills(asked.getKey()).done().contains(asked.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        if (!waiting.isEmpty() && !watch.worker().config().keySet().containsAll(added)) {
            throw CommandException.failed(
                    "Something else has changed the connector's config, such as an operator that manages it, or another repair. Pause that, and run repair again.");
        }
        // An exactly-once worker stores offsets with the records, so a restart would only cost its fencing.
        if (!waiting.isEmpty() && !watch.config().requiresExactlyOnce()) {
            hurryFlush(names, stored);
        }
        return new OffsetWatch.Pending(
                Columns.count(sent, "key") + " sent. Sending " + Columns.number(inBatch) + " more, of", waiting);
    }

    /** Never during a snapshot, which a restart may send again from its first row. */
    private void hurryFlush(Map<Table, String> names, Stored stored) {
        long read = names.entrySet().stream()
                .mapToLong(asked -> {
                    BackfillLog log = stored.backfills(asked.getKey());
                    BackfillLog.Running running = log.running();
                    if (running != null && running.name().equals(asked.getValue())) {
                        return running.read();
                    }
                    return log.done().contains(asked.getValue())
                            ? batch.getOrDefault(asked.getKey(), List.of()).size()
                            : 0;
                })
                .sum();
        if (stored.offsets().values().stream()
                        .allMatch(offset -> offset.snapshot().equals(Snapshot.NONE))
                && hurry.isDue((double) read / inBatch)) {
            List<ConnectApi.State> tasks = watch.worker().status().tasks();
            if (tasks.stream().allMatch(task -> task.is("RUNNING"))) {
                IntStream.range(0, tasks.size()).forEach(watch.worker()::tryRestartTask);
            }
        }
    }
}
