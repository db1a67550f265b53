package dev.tidemark.config;

import dev.tidemark.capture.CaptureSettings;
import dev.tidemark.capture.CommitOrder;
import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.port.Share;
import dev.tidemark.capture.port.TableRules;
import dev.tidemark.checks.CheckSettings;
import dev.tidemark.checks.Hiding;
import dev.tidemark.checks.UnmetExclusions;
import dev.tidemark.debezium.DebeziumSettings;
import dev.tidemark.model.BackfillRequest;
import dev.tidemark.model.NameFilter;
import dev.tidemark.model.Offset;
import dev.tidemark.model.SnapshotFilter;
import dev.tidemark.model.Table;
import dev.tidemark.records.RecordFactory;
import dev.tidemark.records.RecordSettings;
import dev.tidemark.records.Topics;
import dev.tidemark.sqlserver.DatabaseList;
import dev.tidemark.sqlserver.DatabaseSettings;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;

/** A connector's settings, checked. Each package is handed only its own part. Not API for users. */
public final class ConnectorConfig {
    private static final String TOLERANCE = "errors.tolerance";

    private final Map<String, String> raw;
    private final AbstractConfig values;
    private final DatabaseList databases;
    private final UnmetExclusions unmet;
    private final List<BackfillRequest> backfills;
    private final TopicRivals rivals;

    /** @throws ConfigException with every problem that can be seen without the server */
    public ConnectorConfig(Map<String, String> raw) {
        Map<String, List<String>> problems = problems(raw);
        if (!problems.isEmpty()) {
            throw new ConfigException(
                    problems.values().stream().flatMap(List::stream).collect(Collectors.joining("\n")));
        }
        this.raw = new HashMap<>(raw);
        this.backfills = BackfillOptions.read(raw, (setting, refusedAbove) -> {});
        this.values = parse(DebeziumSettings.review(raw).translated());
        this.databases = ConnectionOptions.databases(values);
        this.rivals = new TopicRivals(databases, ConnectionOptions.settings(values), tables(), topics());
        this.unmet = new UnmetExclusions(hiding(), databases, ConnectionOptions.settings(values), discoveryInterval());
    }

    public static ConfigDef definition() {
        ConfigDef def = new ConfigDef();
        ConnectionOptions.define(def);
        TableOptions.define(def);
        ManagementOptions.define(def);
        CaptureOptions.define(def);
        RecordOptions.define(def);
        return def;
    }

    /** What is wrong with the settings themselves, by setting. */
    public static Map<String, List<String>> problems(Map<String, String> raw) {
        Map<String, List<String>> problems = new TreeMap<>();
        BiConsumer<String, String> add = (setting, message) ->
                problems.computeIfAbsent(setting, name -> new ArrayList<>()).add(message);
        ConfigDef def = definition();
        Misspellings misspellings = new Misspellings(def);
        Map<String, String> wellSpelt = new HashMap<>(raw);
        for (String name : withoutNulls(raw).keySet()) {
            misspellings.objection(name).ifPresent(message -> {
                add.accept(MaskOptions.withoutSalt(name), message);
                wellSpelt.remove(name);
            });
        }
        DebeziumSettings.Review review = DebeziumSettings.review(wellSpelt);
        Map<String, String> config = withoutNulls(review.translated());
        review.refused().forEach(finding -> add.accept(finding.setting(), finding.message()));
        for (ConfigValue value : def.validate(config)) {
            if (!problems.containsKey(value.name())) {
                value.errorMessages().stream().limit(1).forEach(message -> add.accept(value.name(), message));
            }
        }
        ConnectionOptions.databasesProblem(config).forEach(add);
        ConnectionOptions.driverProblems(config).forEach(add);
        BackfillOptions.read(raw, add);
        SnapshotFilters.read(raw, add);
        if (is(config, TOLERANCE, "all") && !is(config, CaptureOptions.ACCEPT_LOSS, "true")) {
            add.accept(
                    TOLERANCE,
                    TOLERANCE + "=all lets the worker drop a record that it cannot convert or send, and move the offset"
                            + " past it. Remove it, or set " + CaptureOptions.ACCEPT_LOSS
                            + "=true to accept that loss.");
        }
        try {
            RecordOptions.settings(parse(withStandIns(config, problems.keySet(), def)));
        } catch (SettingException problem) {
            add.accept(problem.setting(), String.valueOf(problem.getMessage()));
        }
        return problems;
    }

    /**
     * The settings without those that have problems, so that the rest can still be tried against the server. Empty if
     * they cannot: the way to the server is in doubt, or a further fault shows only now.
     */
    public static Optional<ConnectorConfig> lenient(Map<String, String> raw, Set<String> faulty) {
        if (faulty.stream().anyMatch(ConnectionOptions::isNeededToConnect)) {
            return Optional.empty();
        }
        Map<String, String> usable = withStandIns(DebeziumSettings.review(raw).translated(), faulty, definition());
        return problems(usable).isEmpty() ? Optional.of(new ConnectorConfig(usable)) : Optional.empty();
    }

    public String connectorName() {
        return raw.getOrDefault("name", values.getString(RecordOptions.TOPIC_PREFIX));
    }

    /**
     * As they were typed, where the server's own spelling may differ. Under a pattern, the first call asks the server.
     *
     * @throws dev.tidemark.capture.port.DatabaseException if it cannot be asked
     */
    public List<String> databases() {
        return databases.names();
    }

    public DatabaseList databaseList() {
        return databases;
    }

    public boolean parks() {
        return CaptureOptions.parks(values);
    }

    public DatabaseSettings database() {
        return new DatabaseSettings(
                ConnectionOptions.settings(values),
                CaptureOptions.readMode(values),
                TableOptions.columns(values),
                ConnectionOptions.zone(values),
                CaptureOptions.failsOnFiltering(values),
                ManagementOptions.settings(values, connectorName()));
    }

    public NameFilter tables() {
        return TableOptions.tables(values);
    }

    public NameFilter snapshotTables() {
        return TableOptions.snapshotTables(values);
    }

    public SnapshotMode snapshotMode() {
        return CaptureOptions.snapshotMode(values);
    }

    /** Rows a second; 0 is no cap. */
    public int snapshotRate() {
        return CaptureOptions.snapshotRate(values);
    }

    public int snapshotThreads() {
        return CaptureOptions.snapshotThreads(values);
    }

    public RecordSettings records() {
        return RecordOptions.settings(values);
    }

    public Topics topics() {
        return new Topics(records());
    }

    public RecordFactory recordFactory(String version, int task) {
        return RecordOptions.factory(values, version, task, Clock.systemUTC());
    }

    public CheckSettings checks() {
        return new CheckSettings(
                databases,
                database(),
                tables(),
                snapshotTables(),
                snapshotMode() != SnapshotMode.NO_DATA,
                hiding(),
                CaptureOptions.parks(values),
                assumedRetention(),
                topics()::collisions,
                new MergedTenants(records().naming(), transforms())::warning,
                recordFactory("", 0)::schemas,
                backfills,
                snapshotFilters());
    }

    public List<SnapshotFilter> snapshotFilters() {
        return SnapshotFilters.read(raw, (setting, refusedAtTheStart) -> {});
    }

    public List<BackfillRequest> backfills() {
        return backfills;
    }

    public Hiding hiding() {
        return TableOptions.hiding(values);
    }

    public Duration assumedRetention() {
        return CaptureOptions.retention(values);
    }

    /** As they were given, with Connect's own settings too. */
    public Map<String, String> raw() {
        return Collections.unmodifiableMap(raw);
    }

    public List<TransformStep> transforms() {
        return TransformStep.of(raw);
    }

    /** A connector cannot see its worker's settings, so delivery may be exactly once without this. */
    public boolean requiresExactlyOnce() {
        return is(withoutNulls(raw), "exactly.once.support", "required");
    }

    public String topicPrefix() {
        return values.getString(RecordOptions.TOPIC_PREFIX);
    }

    public TableRules rules(RecordFactory records) {
        return new ConfiguredRules(
                tables(),
                snapshotTables(),
                TableOptions.instances(values),
                topics(),
                records,
                unmet,
                backfills,
                rivals,
                snapshotFilters(),
                transforms());
    }

    public CaptureSettings capture(String database, Share share, BiFunction<Table, Offset, String> gapRemedies) {
        return CaptureOptions.settings(values, database, share, gapRemedies);
    }

    public Duration heartbeatInterval() {
        return CaptureOptions.heartbeatInterval(values);
    }

    public int pageRows() {
        return CaptureOptions.pageRows(values);
    }

    public long queueBytes() {
        return CaptureOptions.queueBytes(values);
    }

    public Duration discoveryInterval() {
        return CaptureOptions.discoveryInterval(values);
    }

    public Duration retryTimeout() {
        return CaptureOptions.retryTimeout(values);
    }

    boolean acceptsLoss() {
        return values.getBoolean(CaptureOptions.ACCEPT_LOSS);
    }

    private static AbstractConfig parse(Map<String, String> config) {
        return new AbstractConfig(definition(), withoutNulls(config), false);
    }

    /** A faulty setting falls back to its default or, if it has none, to a harmless word. */
    private static Map<String, String> withStandIns(Map<String, String> config, Set<String> faulty, ConfigDef def) {
        Map<String, String> usable = new HashMap<>(config);
        usable.keySet().removeAll(faulty);
        // A faulty mask is known only by its name without the salt.
        if (faulty.stream().anyMatch(MaskOptions::isMask)) {
            usable.keySet().removeIf(MaskOptions::isMask);
        }
        for (ConfigKey key : def.configKeys().values()) {
            if (!key.hasDefault()) {
                usable.putIfAbsent(key.name, "unset");
            }
        }
        return usable;
    }

    private static Map<String, String> withoutNulls(Map<String, String> config) {
        Map<String, String> set = new HashMap<>(config);
        set.values().removeIf(Objects::isNull);
        return set;
    }

    private static boolean is(Map<String, String> config, String name, String value) {
        return config.getOrDefault(name, "").strip().equalsIgnoreCase(value);
    }

    public boolean marksTransactions() {
        return TransactionOptions.order(values) == CommitOrder.MARKED;
    }

    /** Rule 16: whether one task reads all of a database. */
    public boolean keepsCommitOrder() {
        return TransactionOptions.order(values) != CommitOrder.TABLE;
    }

    /** Present under {@code transaction.boundary=connector}. */
    public Optional<TransactionLimits> wholeTransactions() {
        return TransactionOptions.limits(values);
    }
}
