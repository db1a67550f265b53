package dev.tidemark.cli.verify;

import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.cli.connector.ConnectApi;
import dev.tidemark.cli.connector.ConnectorCommand;
import dev.tidemark.cli.connector.Listing;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.connector.WorkerOffsets;
import dev.tidemark.cli.kafka.KafkaOptions;
import dev.tidemark.cli.kafka.KafkaTopic;
import dev.tidemark.cli.kafka.Topic;
import dev.tidemark.cli.terminal.Columns;
import dev.tidemark.cli.terminal.Exit;
import dev.tidemark.cli.terminal.Ticker;
import dev.tidemark.cli.terminal.Times;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Table;
import dev.tidemark.model.UndeliverableException;
import dev.tidemark.records.Naming;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Audit topics against the database, while both are live.",
        footer = {
            "  tidemark verify --connect http://localhost:8083 --connector shop --bootstrap-server kafka:9092",
            "  tidemark verify -c shop.json --command-config client.properties --keys-out keys.jsonl dbo.Orders"
        })
public class VerifyCommand extends ConnectorCommand {
    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Parameters(paramLabel = "TABLE", description = "Tables, as schema.table or a pattern. Default: all.")
    protected List<String> named = new ArrayList<>();

    @Option(
            names = "--keys-out",
            order = 20,
            paramLabel = "FILE",
            description = "Save the differing keys, as lines of JSON.")
    private @Nullable Path keysFile;

    @Option(names = "--all", order = 21, description = "List every difference, not just a table's first 20.")
    private boolean showsAll;

    @Option(
            names = "--since",
            order = 22,
            paramLabel = "POINT",
            converter = Times.Point.class,
            description = "Expect the changes from here on: " + Times.POINTS + ". Default: the topic's first record.")
    private @Nullable StartFrom since;

    @Option(
            names = "--wait",
            order = 23,
            paramLabel = "LENGTH",
            converter = Times.Length.class,
            description = "How long to wait for the capture job to confirm that keys differ. Default: 6m.")
    private Duration patience = Duration.ofMinutes(6);

    /** The keys of tables that have the same one cannot be told apart. */
    private record KeySpace(String topic, Optional<Naming.KeyAddition> addition) {
        static KeySpace of(Table table, Naming naming, Routing routing) {
            return new KeySpace(routing.of(naming.topic(table)).topic(), naming.keyAddition(table));
        }
    }

    private final BiFunction<String, KafkaOptions, Topic> topics;
    private final long runBytes;

    protected VerifyCommand() {
        this((name, kafka) -> KafkaTopic.open(name, kafka.clientSettings()), SortedEvidence.RUN_BYTES);
    }

    protected VerifyCommand(BiFunction<String, KafkaOptions, Topic> topics, long runBytes) {
        this.topics = topics;
        this.runBytes = runBytes;
    }

    @Override
    protected Exit run() throws InterruptedException {
        ConnectorConfig config = connector.config();
        Optional<ConnectApi> worker = connector.workerIfNamed();
        Audit.Setting setting = setting(config);
        Routing routing = new Routing(config.transforms());
        Listing listing = Listing.of(config, output);
        List<Table> tables = listing.choose(named);
        Map<String, String> missed = listing.missedBy(named);
        List<String> failures = worker.map(api -> api.status().failures()).orElse(List.of());
        if (!failures.isEmpty()) {
            output.note("The connector has failed, so changes that look in flight are not moving: " + failures.get(0)
                    + "\nNext: run tidemark status.");
        }
        if (!missed.isEmpty()) {
            output.note(Listing.describe(missed));
        }
        Naming naming = config.records().naming();
        Map<String, List<Table>> byTopic = tables.stream()
                .collect(Collectors.groupingBy(
                        table -> routing.of(naming.topic(table)).topic(), LinkedHashMap::new, Collectors.toList()));
        Predicate<Table> shares = sharing(config, listing, routing);
        List<Verdict> verdicts = new ArrayList<>();
        if (tables.size() > 1) {
            output.progressAfter(Duration.ZERO, () -> "Verifying " + Columns.count(tables.size(), "table"));
        }
        try (VerifyReport report = new VerifyReport(output, showsAll, keysFile)) {
            AtomicReference<String> doing = new AtomicReference<>("Starting");
            Ticker ticker = new Ticker(output, doing::get);
            try (ticker) {
                for (Map.Entry<String, List<Table>> sharing : byTopic.entrySet()) {
                    Supplier<Topic> whole = () -> topics.apply(sharing.getKey(), kafka);
                    List<Naming.KeyAddition> additions = sharing.getValue().stream()
                            .flatMap(table -> naming.keyAddition(table).stream())
                            .toList();
                    try (SharedTopic shared =
                            additions.size() > 1 ? new SharedTopic(whole, setting.keys(), additions) : null) {
                        for (Table table : sharing.getValue()) {
                            doing.set("At table " + (verdicts.size() + 1) + " of " + tables.size() + ", " + table);
                            Supplier<Topic> topic = shared == null
                                    ? whole
                                    : () -> shared.of(naming.keyAddition(table).orElseThrow());
                            boolean mixed = shares.test(table);
                            Verdict verdict =
                                    verify(setting, table, routing.of(naming.topic(table)), topic, mixed, report);
                            report.add(verdict);
                            verdicts.add(verdict);
                        }
                    }
                }
            }
        }
        if (worker.isEmpty()
                && verdicts.stream().anyMatch(found -> found.changesInFlight() + found.keysDiffering() > 0)) {
            output.note("Without --connect, changes lost at a topic's end look in flight, and a snapshot or rewind that"
                    + " is under way may look like differences.");
        }
        Exit exit = Verdict.exit(verdicts);
        if (exit == Exit.PROBLEMS || !failures.isEmpty()) {
            return Exit.PROBLEMS;
        }
        return missed.isEmpty() ? exit : Exit.FAILED;
    }

    private Verdict verify(
            Audit.Setting setting,
            Table table,
            Routing.Route route,
            Supplier<Topic> opener,
            boolean shared,
            VerifyReport report)
            throws InterruptedException {
        Optional<String> whyNot = whyNot(setting.config(), route, shared);
        if (whyNot.isPresent()) {
            return Verdict.unchecked(table, route.topic(), Verdict.Result.SKIPPED, "everything: " + whyNot.get());
        }
        try (Topic topic = opener.get();
                Audit audit = new Audit(setting, table, topic, route.shape(), output)) {
            return audit.run(difference -> report.add(table, route.topic(), difference));
        } catch (UndeliverableException | DatabaseException ofThisTable) {
            return Verdict.unchecked(
                    table, route.topic(), Verdict.Result.FAILED, String.valueOf(ofThisTable.getMessage()));
        }
    }

    /** The same comparison of each table's keys, for a repair. */
    protected final Function<Table, KeyAudit> keyAudits(ConnectorConfig config, Listing listing, Stored stored) {
        Audit.Setting setting = setting(config);
        Routing routing = new Routing(config.transforms());
        Predicate<Table> shares = sharing(config, listing, routing);
        return table -> {
            Routing.Route route = routing.of(config.topics().of(table));
            return new KeyAudit(
                    setting,
                    table,
                    route,
                    whyNot(config, route, shares.test(table)),
                    () -> topics.apply(route.topic(), kafka),
                    stored);
        };
    }

    private Audit.Setting setting(ConnectorConfig config) {
        return new Audit.Setting(
                config,
                Encoded.of("key", connector),
                Encoded.of("value", connector),
                connector
                        .workerIfNamed()
                        .map(api -> new RecentOffsets(() -> WorkerOffsets.read(api), System::nanoTime)),
                Optional.ofNullable(since),
                patience,
                runBytes);
    }

    private static Predicate<Table> sharing(ConnectorConfig config, Listing listing, Routing routing) {
        Naming naming = config.records().naming();
        Map<KeySpace, Long> tablesIn = listing.tables().chosen().stream()
                .collect(Collectors.groupingBy(table -> KeySpace.of(table, naming, routing), Collectors.counting()));
        return table -> tablesIn.getOrDefault(KeySpace.of(table, naming, routing), 0L) > 1;
    }

    private static Optional<String> whyNot(ConnectorConfig config, Routing.Route route, boolean shared) {
        if (config.snapshotMode() == SnapshotMode.INITIAL_ONLY) {
            return Optional.of("snapshot.mode=initial_only does not keep the topic current");
        }
        if (route.changedBy().isPresent()) {
            return Optional.of("transform " + route.changedBy().get()
                    + " may change or drop records. If it does not, add --set transforms=");
        }
        return shared && route.shape().isFlat()
                ? Optional.of("several tables share the topic, and a flat record does not name its table")
                : Optional.empty();
    }
}
