package dev.tidemark.cli.tail;

import dev.tidemark.capture.StartFrom;
import dev.tidemark.cli.connector.ConnectorCommand;
import dev.tidemark.cli.connector.HidingGuard;
import dev.tidemark.cli.connector.Listing;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.connector.Tables;
import dev.tidemark.cli.kafka.KafkaOptions;
import dev.tidemark.cli.kafka.KafkaTopic;
import dev.tidemark.cli.kafka.Topic;
import dev.tidemark.cli.replay.Replay;
import dev.tidemark.cli.replay.ReplayWatch;
import dev.tidemark.cli.terminal.CommandException;
import dev.tidemark.cli.terminal.Exit;
import dev.tidemark.cli.terminal.Times;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import dev.tidemark.sqlserver.admin.Inspector;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tail",
        description = "Print a table's changes, straight from the database, or a topic's records as JSON.",
        footer = {
            "  tidemark tail --config shop.json --follow dbo.Orders",
            "  tidemark tail --config shop.json --since 2026-03-01T09:00:00Z --net --json dbo.Orders",
            "  tidemark tail --topic tidemark.shop.dbo.Orders --bootstrap-server kafka:9092 --config shop.json"
        })
public final class TailCommand extends ConnectorCommand {
    private static final String REGISTRY = "schema.registry.url";

    @Parameters(paramLabel = "TABLE", arity = "0..1", description = "One table, as schema.table.")
    private String named = "";

    @Option(
            names = "--since",
            order = 20,
            paramLabel = "POINT",
            converter = Times.Point.class,
            description = "The first commit to print: " + Times.POINTS + ". Default: 10m, or all of a topic.")
    private @Nullable StartFrom since;

    @Option(
            names = {"-f", "--follow"},
            order = 21,
            description = "Go on printing new changes, until Ctrl-C.")
    private boolean follow;

    @Option(names = "--net", order = 22, description = "Print only each key's net change.")
    private boolean net;

    @Option(names = "--topic", order = 30, paramLabel = "TOPIC", description = "Read this topic instead of a table.")
    private @Nullable String topic;

    @Option(
            names = "--schema-registry",
            order = 31,
            paramLabel = "URL",
            description = "The registry of an Avro topic. Default: the connector's.")
    private @Nullable String registry;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    private final BiFunction<String, KafkaOptions, Topic> topics;

    TailCommand() {
        this((name, kafka) -> KafkaTopic.open(name, kafka.clientSettings()));
    }

    TailCommand(BiFunction<String, KafkaOptions, Topic> topics) {
        this.topics = topics;
    }

    @Override
    protected Exit run() throws InterruptedException {
        if (named.isEmpty() == (topic == null)) {
            throw CommandException.usage("Name a TABLE or a --topic, and not both.");
        }
        try {
            if (topic == null) {
                printTable();
            } else {
                printTopic(topic);
            }
        } catch (ChangePrinter.NobodyReads gone) {
            return Exit.OK;
        }
        return Exit.OK;
    }

    private void printTopic(String name) throws InterruptedException {
        if (net || !(since == null || since instanceof StartFrom.AtTime || since instanceof StartFrom.Earliest)) {
            throw CommandException.usage("With --topic, --since takes a time or an age, and there is no --net.");
        }
        Instant from = since instanceof StartFrom.AtTime at ? at.time() : Instant.MIN;
        try (Topic records = topics.apply(name, kafka)) {
            new TopicPrinter(decoder("key"), decoder("value"), from, output).print(records, follow);
        }
    }

    private Decoder decoder(String part) {
        Map<String, String> settings =
                new HashMap<>(connector.isNamed() ? connector.settingsUnder(part + ".converter.") : Map.of());
        if (registry != null) {
            settings.put(REGISTRY, registry);
        }
        return new Decoder(settings.containsKey(REGISTRY) ? settings : Map.of(), part.equals("key"), output::note);
    }

    private void printTable() throws InterruptedException {
        if (net && follow) {
            throw CommandException.usage("--net sums up a range that has ended, so it cannot go with --follow.");
        }
        ConnectorConfig config = connector.config();
        Listing listing = Listing.of(config, List.of(named), output);
        List<Table> tables = listing.choose(List.of(named));
        Map<String, String> missed = listing.missedBy(List.of(named));
        if (!missed.isEmpty()) {
            output.note(Listing.describe(missed));
        }
        if (tables.size() > 1) {
            throw CommandException.usage(Text.quote(named) + " means " + Tables.list(tables) + ". Name one table.");
        }
        Stored stored = connector.storedIfKnown(output);
        ChangePrinter printer = new ChangePrinter(config.records(), new HidingGuard(config, stored.offsets()), output);
        if (net) {
            printNet(config, tables.get(0), stored, printer);
        } else {
            printAll(config, tables.get(0), stored, printer);
        }
        if (printer.isEmpty()) {
            output.note("No change to " + tables.get(0) + " was captured in that range. --since earliest shows all.");
        }
    }

    private StartFrom since() {
        return since != null ? since : new Times.Point().convert("10m");
    }

    private void printAll(ConnectorConfig config, Table table, Stored stored, ChangePrinter printer)
            throws InterruptedException {
        try (Replay replay = new Replay(
                config,
                List.of(table),
                Replay.Plan.changes(since(), stored),
                (change, current) -> printer.print(change),
                output::note)) {
            replay.catchUp();
            replay.watch().of(table).waitsFor().ifPresent(output::note);
            while (follow) {
                replay.follow();
            }
        }
    }

    private void printNet(ConnectorConfig config, Table table, Stored stored, ChangePrinter printer)
            throws InterruptedException {
        ReplayWatch watch = Replay.lookFrom(config, List.of(table), since(), stored, output);
        Lsn from = watch.of(table).requireStart().position().lsn();
        try (Inspector inspector = new Inspector(config.database(), table.database())) {
            CaptureInstance instance = inspector.instances(table, stored.offsets()).stream()
                    .map(stored::withFormerNames)
                    .filter(found ->
                            found.supportsNetChanges() && !found.startLsn().isAbove(from))
                    .reduce((older, newer) -> newer)
                    .orElseThrow(
                            () -> CommandException.usage("No capture instance of " + table + " that reaches back to "
                                    + from + " was enabled with @supports_net_changes = 1. Leave out --net."));
            watch.of(table)
                    .firstChange()
                    .ifPresent(first -> inspector.netChanges(
                            instance,
                            first.key().startLsn(),
                            watch.bound().orElseThrow().lsn(),
                            printer::print));
        }
    }
}
