package dev.tidemark.cli.repair;

import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cli.connector.Halt;
import dev.tidemark.cli.connector.Listing;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.connector.WorkerOffsets;
import dev.tidemark.cli.kafka.KafkaOptions;
import dev.tidemark.cli.kafka.Topic;
import dev.tidemark.cli.terminal.Columns;
import dev.tidemark.cli.terminal.CommandException;
import dev.tidemark.cli.terminal.Exit;
import dev.tidemark.cli.terminal.Ticker;
import dev.tidemark.cli.verify.KeyAudit;
import dev.tidemark.cli.verify.VerifyCommand;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.config.TransformStep;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "repair",
        description =
                "Make topics equal their tables again, past any gap and with its lost deletes. It ends with a verify.",
        footer = {
            "  tidemark repair --connect http://localhost:8083 --connector shop --bootstrap-server kafka:9092 --dry-run",
            "  tidemark repair --connect http://localhost:8083 --connector shop --keys-from sink.jsonl dbo.Orders"
        })
public final class RepairCommand extends VerifyCommand {
    /** It leaves room for the rest of a config, and for the user's own backfills. */
    private static final int BATCH_BYTES = 500_000;

    @Option(names = "--dry-run", order = 30, description = "Print the plan, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--keys-from",
            order = 31,
            paramLabel = "FILE",
            description =
                    "The keys that a sink holds of one table, as lines of JSON, where the topic no longer has them all.")
    private @Nullable Path sinkKeys;

    @Option(
            names = "--sole-producer",
            order = 32,
            description =
                    "Nothing else writes to the topics: also delete keys whose records do not say whose they are.")
    private boolean soleProducer;

    record Skip(Table table, String pastGapTo, boolean snapshot) {}

    record LeftOut(Table table, String notRepaired) {}

    private final int batchBytes;
    private final Set<Table> outboxes = new HashSet<>();
    private boolean whole = true;

    RepairCommand() {
        this.batchBytes = BATCH_BYTES;
    }

    public RepairCommand(BiFunction<String, KafkaOptions, Topic> topics, long runBytes, int batchBytes) {
        super(topics, runBytes);
        this.batchBytes = batchBytes;
    }

    @Override
    protected Exit run() throws InterruptedException {
        ConnectApi worker = connector.worker();
        ConnectorConfig config = connector.config();
        if (config.snapshotMode() == SnapshotMode.INITIAL_ONLY) {
            throw CommandException.usage(
                    "snapshot.mode=initial_only does not keep a topic current. Use tidemark resnapshot.");
        }
        Listing listing = Listing.of(config, output);
        List<Table> tables = listing.choose(named);
        Optional<KeyAudit.SinkKeys> ofSink = Optional.ofNullable(sinkKeys).map(KeyFile::new);
        if (ofSink.isPresent() && tables.size() > 1) {
            throw CommandException.usage("--keys-from holds the keys of one table. Name it.");
        }
        // Whatever can be refused is refused before anything is changed.
        Stored stored = WorkerOffsets.read(worker);
        Gaps gaps = Gaps.of(config, tables, stored, output);
        gaps.blocked().forEach(this::leaveOut);
        // By the worker's config, since --set does not change what the connector does with a row.
        List<TransformStep> transforms = TransformStep.of(worker.config());
        tables.stream()
                .filter(table ->
                        TransformStep.publishEvents(transforms, config.topics().of(table)))
                .forEach(outboxes::add);
        Map<Table, KeyAudit> audits = audits(gaps, keyAudits(config, listing, stored), ofSink);
        OffsetWatch watch = new OffsetWatch(worker, config, output);
        if (dryRun) {
            skips(gaps, audits.keySet());
            FormerNameGaps.skips(config, tables, stored, output).forEach(this::printFormerName);
        } else {
            goPastGaps(config, tables, gaps, audits.keySet(), watch);
        }
        sendKeys(audits, ofSink, watch);
        if (dryRun) {
            output.note("This was a dry run: nothing was changed."
                    + (gaps.skips().isEmpty()
                            ? ""
                            : " The changes that the server still holds will mend some of those keys first."));
            return whole && listing.missedBy(named).isEmpty() ? Exit.OK : Exit.FAILED;
        }
        Exit verified = super.run();
        return whole || verified != Exit.OK ? verified : Exit.FAILED;
    }

    private Map<Table, KeyAudit> audits(Gaps gaps, Function<Table, KeyAudit> open, Optional<KeyAudit.SinkKeys> ofSink) {
        Map<Table, KeyAudit> audits = new TreeMap<>();
        for (Table table : gaps.bounds().keySet()) {
            if (outboxes.contains(table)) {
                leaveOut(
                        table,
                        "it is an outbox, so a row that is sent again would be published twice."
                                + (gaps.skips().containsKey(table)
                                        ? " The events that were written in the gap are not published. Send those that the table still holds with tidemark resnapshot --where."
                                        : ""));
                continue;
            }
            output.progress(() -> "Looking at " + table);
            KeyAudit audit = open.apply(table);
            if (audit.hasKey() || gaps.skips().containsKey(table) || ofSink.isPresent()) {
                audit.whyNot(ofSink).ifPresentOrElse(why -> leaveOut(table, why), () -> audits.put(table, audit));
            }
        }
        try {
            ofSink.ifPresent(keys -> audits.values().forEach(audit -> audit.check(keys)));
        } catch (UndeliverableException noKey) {
            throw CommandException.usage(String.valueOf(noKey.getMessage()));
        }
        return audits;
    }

    /** Prints them too. Unless it is an outbox, a table whose keys cannot be compared gets a snapshot, which mends all but its deletes. */
    private Map<Table, Offset> skips(Gaps gaps, Set<Table> compared) {
        Map<Table, Offset> skips = new TreeMap<>();
        gaps.skips().forEach((table, oldest) -> {
            boolean snapshot = !(compared.contains(table) || outboxes.contains(table))
                    || !oldest.snapshot().equals(Snapshot.NONE);
            skips.put(table, snapshot ? oldest.withSnapshot(Snapshot.REQUESTED) : oldest);
            String to = WorkerOffsets.describe(oldest);
            print(
                    new Skip(table, to, snapshot),
                    table + " is in a gap. It goes on " + to + ", with every change that the server still holds"
                            + (snapshot ? ", and gets a new snapshot." : "."));
        });
        return skips;
    }

    /** Ends with a connector that runs, and has sent the changes that were left, so that only what was lost differs. */
    private void goPastGaps(
            ConnectorConfig config, List<Table> tables, Gaps found, Set<Table> compared, OffsetWatch watch)
            throws InterruptedException {
        ConnectApi worker = watch.worker();
        ConnectApi.Status status = worker.status();
        boolean restarts = !found.skips().isEmpty()
                || !FormerNameGaps.skips(config, tables, WorkerOffsets.read(worker), output)
                        .isEmpty()
                || !status.failures().isEmpty()
                || !status.connector().is("RUNNING");
        if (restarts) {
            Halt halt = Halt.request(worker, output);
            try {
                halt.await();
                // Offsets are final only now, and cleanup has gone on.
                Stored last = WorkerOffsets.read(worker);
                Map<Table, Offset> skips =
                        skips(Gaps.of(config, List.copyOf(found.bounds().keySet()), last, output), compared);
                FormerNameGaps.skips(config, tables, last, output).forEach((former, oldest) -> {
                    if (skips.putIfAbsent(former, oldest) == null) {
                        printFormerName(former, oldest);
                    }
                });
                if (!skips.isEmpty()) {
                    WorkerOffsets.write(worker, config, skips);
                }
            } finally {
                worker.request("resume");
                output.note("The connector is resumed, since the repair goes through it.");
            }
        }
        watch.await(stored -> {
            List<Table> behind = found.bounds().entrySet().stream()
                    .filter(table -> {
                        StoredOffset offset = stored.offsets().get(table.getKey());
                        return compared.contains(table.getKey())
                                ? !hasCaughtUp(offset, restarts ? Optional.of(table.getValue()) : Optional.empty())
                                : hasKeylessSnapshot(offset);
                    })
                    .map(Map.Entry::getKey)
                    .toList();
            return new OffsetWatch.Pending("Waiting for the connector to catch up with", behind);
        });
    }

    private static boolean hasCaughtUp(@Nullable StoredOffset stored, Optional<Lsn> bound) {
        return stored instanceof Offset offset
                && offset.snapshot().equals(Snapshot.NONE)
                && bound.map(offset.position()::hasPassed).orElse(true);
    }

    /** A batch of keys restarts the tasks, which would send such a table's rows twice. */
    private static boolean hasKeylessSnapshot(@Nullable StoredOffset stored) {
        return stored instanceof Offset offset
                && !offset.snapshot().equals(Snapshot.NONE)
                && offset.destination() != null
                && offset.destination().key().isEmpty();
    }

    private void sendKeys(Map<Table, KeyAudit> audits, Optional<KeyAudit.SinkKeys> ofSink, OffsetWatch watch)
            throws InterruptedException {
        KeyBatches batches = new KeyBatches(watch, batchBytes);
        Stored stored = WorkerOffsets.read(watch.worker());
        try {
            for (Map.Entry<Table, KeyAudit> audit : audits.entrySet()) {
                Table table = audit.getKey();
                Ticker ticker = new Ticker(output, () -> "Repairing " + table);
                try (ticker) {
                    audit.getValue()
                            .compare(
                                    stored,
                                    ofSink,
                                    soleProducer,
                                    output,
                                    this::print,
                                    dryRun ? key -> {} : key -> batches.add(table, key));
                } catch (UndeliverableException | DatabaseException ofThisTable) {
                    leaveOut(table, String.valueOf(ofThisTable.getMessage()));
                }
            }
            batches.send();
        } finally {
            if (!dryRun) {
                batches.removeFromConfig();
            }
        }
        if (!dryRun) {
            output.note("The connector has sent " + Columns.count(batches.sent(), "key") + ". Verifying.");
        }
    }

    private void print(KeyAudit.Plan plan) {
        whole &= plan.unusable() + plan.spared() == 0;
        print(
                plan,
                plan.table() + " and topic " + plan.topic() + ": " + Columns.count(plan.rows(), "row") + " to send, "
                        + Columns.count(plan.deletes(), "key") + " to delete."
                        + (plan.unusable() == 0
                                ? ""
                                : " Not repaired: " + Columns.count(plan.unusable(), "key")
                                        + " in a form that the connector does not write now.")
                        + (plan.spared() == 0
                                ? ""
                                : " Not deleted: " + Columns.count(plan.spared(), "key")
                                        + " that may be another producer's. If nothing else writes to the topic, add --sole-producer."));
    }

    private void printFormerName(Table former, Offset oldest) {
        String to = WorkerOffsets.describe(oldest);
        print(
                new Skip(former, to, false),
                former + " has been renamed, and is in a gap. It goes on " + to
                        + ", with every change that the server still holds. What was lost stays missing from its former topic. Run repair again once the new name has started.");
    }

    private void leaveOut(Table table, String why) {
        whole = false;
        print(new LeftOut(table, why), "The keys of " + table + " are not repaired: " + why);
    }

    private void print(Object json, String text) {
        if (output.isJson()) {
            output.json(json);
        } else {
            output.lines(text);
        }
    }
}
