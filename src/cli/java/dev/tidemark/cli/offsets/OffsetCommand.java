package dev.tidemark.cli.offsets;

import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cli.connector.ConnectorCommand;
import dev.tidemark.cli.connector.Halt;
import dev.tidemark.cli.connector.Listing;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.connector.Tables;
import dev.tidemark.cli.connector.WorkerOffsets;
import dev.tidemark.cli.terminal.CommandException;
import dev.tidemark.cli.terminal.Exit;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Changes the offsets of some tables: stops the connector, reads them, patches them, and lets it go on. */
abstract class OffsetCommand extends ConnectorCommand {

    @Parameters(
            paramLabel = "TABLE",
            arity = "1..*",
            description = "Tables, as schema.table or a pattern such as '.*'.")
    List<String> named = new ArrayList<>();

    @Option(names = "--dry-run", order = 30, description = "Show the new offsets, and change nothing.")
    boolean dryRun;

    /** What becomes of one table's offset. With no {@code next} it stays. */
    record Edit(
            Table table,
            @Nullable StoredOffset stored,
            @Nullable Offset next,
            String effect) {
        /** A backfill that is done stays so, wherever the table moves. */
        Edit keeping(BackfillLog backfills) {
            return next == null ? this : new Edit(table, stored, next.withBackfills(backfills), effect);
        }
    }

    record Line(Table table, String from, @Nullable String to, boolean snapshot, String effect) {}

    record Report(String connector, boolean dryRun, List<Line> tables) {}

    /** The tables are of one database. */
    abstract List<Edit> plan(ConnectorConfig config, List<Table> tables, Stored stored) throws InterruptedException;

    @Override
    protected Exit run() throws InterruptedException {
        ConnectApi worker = connector.worker();
        ConnectorConfig config = connector.config();
        Listing listing = Listing.of(config, named, output);
        List<Table> tables = listing.choose(named);
        Map<String, String> missed = listing.missedBy(named);
        if (!missed.isEmpty()) {
            output.note(Listing.describe(missed)
                    + " No offset in there is changed: run this again for those tables once they are back.");
        }
        // Whatever can be refused is refused while the connector still runs.
        List<Edit> edits = edits(worker, config, tables);
        if (!dryRun) {
            edits = apply(worker, config, tables);
        }
        print(new Report(
                worker.name(), dryRun, edits.stream().map(OffsetCommand::line).toList()));
        return missed.isEmpty() ? Exit.OK : Exit.FAILED;
    }

    private List<Edit> apply(ConnectApi worker, ConnectorConfig config, List<Table> tables)
            throws InterruptedException {
        Halt halt = Halt.request(worker, output);
        try {
            halt.await();
            List<Edit> edits = edits(worker, config, tables);
            Map<Table, Offset> next = new TreeMap<>();
            edits.stream().filter(edit -> edit.next() != null).forEach(edit -> next.put(edit.table(), edit.next()));
            if (!next.isEmpty()) {
                WorkerOffsets.write(worker, config, next);
            }
            return edits;
        } finally {
            halt.restore();
        }
    }

    private List<Edit> edits(ConnectApi worker, ConnectorConfig config, List<Table> tables)
            throws InterruptedException {
        Stored stored = WorkerOffsets.read(worker);
        List<Edit> edits = new ArrayList<>();
        for (List<Table> ofDatabase : Tables.byDatabase(tables)) {
            plan(config, ofDatabase, stored).forEach(edit -> edits.add(edit.keeping(stored.backfills(edit.table()))));
        }
        return edits;
    }

    static void requireOffsets(List<Table> tables, Stored stored) {
        List<Table> unstarted = tables.stream()
                .filter(table -> !stored.offsets().containsKey(table))
                .toList();
        if (!unstarted.isEmpty()) {
            throw CommandException.failed(
                    "No offset was changed, because none is stored yet for " + Tables.list(unstarted)
                            + ". A table with no offset starts as snapshot.mode and start.from say. tidemark status shows what it waits for.");
        }
    }

    private static Line line(Edit edit) {
        StoredOffset stored = edit.stored();
        Offset next = edit.next();
        StoredOffset result = next != null ? next : Objects.requireNonNull(stored);
        return new Line(
                edit.table(),
                stored == null ? "no offset" : WorkerOffsets.describe(stored),
                next == null ? null : WorkerOffsets.describe(next),
                !result.snapshot().equals(Snapshot.NONE),
                edit.effect());
    }

    private void print(Report report) {
        if (output.isJson()) {
            output.json(report);
            return;
        }
        for (Line line : report.tables()) {
            boolean moves = line.to() != null && !line.to().equals(line.from());
            output.line(line.table() + ": " + line.from() + (moves ? " -> " + line.to() : "") + ". " + line.effect());
        }
        if (dryRun) {
            output.line("This was a dry run: nothing was changed.");
        }
    }
}
