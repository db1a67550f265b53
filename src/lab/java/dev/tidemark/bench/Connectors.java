package dev.tidemark.bench;

import dev.tidemark.cluster.Connect;
import dev.tidemark.cluster.Debezium;
import dev.tidemark.cluster.ExampleConfig;
import dev.tidemark.cluster.JavaProcess;
import dev.tidemark.cluster.RunningConnector;
import dev.tidemark.testing.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** The connectors of one run: created stopped, so that validating them is not measured, and deleted on close. */
final class Connectors implements AutoCloseable {
    /** Asking a worker for a status costs it CPU, so only a run that has stalled is asked. */
    private static final Duration SUSPICIOUS_STALL = Duration.ofSeconds(10);

    private static final AtomicInteger NUMBERS = new AtomicInteger();

    private final List<RunningConnector> all = new ArrayList<>();
    private final JavaProcess worker;
    private final int logFrom;

    Connectors(Rig rig, Contender contender, Work work) {
        worker = rig.worker(contender).process();
        logFrom = worker.log().length();
        Connect connect = rig.worker(contender).connect();
        switch (contender.side()) {
            case TIDEMARK -> all.add(connect.createStopped(tidemark(rig, contender, work)));
            case FLOOR -> all.add(connect.createStopped(common(rig, contender, Floor.settings(rig, contender, work))));
            case DEBEZIUM -> {
                for (int share = 0; share < contender.readers(); share++) {
                    Map<String, String> settings = debezium(rig, contender, work, share);
                    all.add(work.from()
                            .map(commit -> Debezium.createAt(connect, settings, commit))
                            .orElseGet(() -> connect.createStopped(settings)));
                }
            }
        }
    }

    /** The producer settings of the example that users copy. Every side gets them. */
    static Map<String, String> producerSettings() {
        Map<String, String> example = ExampleConfig.read(Path.of("config", "minimal.json"));
        example.keySet().removeIf(name -> !name.startsWith("producer.override."));
        return example;
    }

    void start() {
        all.forEach(RunningConnector::resume);
    }

    void requireProgress(Duration stalled, String awaited) {
        if (stalled.compareTo(SUSPICIOUS_STALL) > 0) {
            requireNoFailure();
        }
        if (stalled.compareTo(Wait.LIMIT) > 0) {
            throw new AssertionError("Waited in vain for " + awaited + ". See " + worker.logFile());
        }
    }

    /** Debezium retries every SQL error for ever, so its failures show only in the log. */
    private void requireNoFailure() {
        String log = worker.log().substring(logFrom);
        if (log.contains(" ERROR ")) {
            throw new AssertionError("The worker logged an error. See " + worker.logFile() + "\n"
                    + log.lines()
                            .filter(line -> line.contains(" ERROR ") || line.startsWith("Caused by"))
                            .limit(5)
                            .collect(Collectors.joining("\n")));
        }
        for (RunningConnector connector : all) {
            for (String trace : connector.status().findValuesAsText("trace")) {
                throw new AssertionError(connector.name() + " failed:\n" + trace);
            }
        }
    }

    @Override
    public void close() {
        all.forEach(RunningConnector::stop);
        all.forEach(RunningConnector::close);
    }

    private static Map<String, String> tidemark(Rig rig, Contender contender, Work work) {
        Map<String, String> settings = work.server().connectionSettings();
        settings.put("connector.class", "dev.tidemark.SqlServerCdcConnector");
        settings.put("database.names", work.database().name());
        settings.put("tasks.max", String.valueOf(contender.readers()));
        work.from()
                .ifPresent(
                        commit -> settings.putAll(Map.of("snapshot.mode", "no_data", "start.from", commit.toString())));
        return common(rig, contender, settings);
    }

    private static Map<String, String> debezium(Rig rig, Contender contender, Work work, int share) {
        Map<String, String> settings = Debezium.settings(work.database());
        settings.putAll(work.server().connectionSettings());
        if (contender.tuned()) {
            settings.putAll(Contender.DEBEZIUM_TUNING);
        }
        if (contender.readers() > 1) {
            settings.put(
                    "table.include.list",
                    work.share(share, contender.readers()).stream()
                            .map(table -> table.schema() + "\\." + table.name())
                            .collect(Collectors.joining(",")));
            // Connectors with one topic prefix would otherwise wait a minute for each other's JMX names.
            settings.put("custom.metric.tags", "share=" + share);
        }
        return common(rig, contender, settings);
    }

    private static Map<String, String> common(Rig rig, Contender contender, Map<String, String> settings) {
        settings.put("name", contender.side().label() + "-" + NUMBERS.incrementAndGet());
        settings.put("topic.prefix", contender.side().label());
        settings.putAll(contender.format().settings(rig.registry()));
        settings.putAll(producerSettings());
        settings.putAll(contender.settings());
        // As in the examples. The registry can refuse tasks that register schemas at the same moment.
        settings.put("errors.retry.timeout", "-1");
        if (contender.exactlyOnce()) {
            settings.put("exactly.once.support", "required");
        }
        if (contender.tuned()) {
            settings.putAll(rig.options().overrides().getOrDefault(contender.side(), Map.of()));
        }
        return settings;
    }
}
