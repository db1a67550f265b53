package dev.tidemark.bench;

import dev.tidemark.cluster.Cluster;
import dev.tidemark.cluster.Debezium;
import dev.tidemark.cluster.Jvm;
import dev.tidemark.cluster.Registry;
import dev.tidemark.cluster.Worker;
import dev.tidemark.cluster.WorkerSpec;
import dev.tidemark.standin.StandIn;
import dev.tidemark.testing.Settings;
import dev.tidemark.testing.TestServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;

/** What every scenario shares: one server, one broker, one registry, and workers that differ only in what they run. */
final class Rig implements AutoCloseable {
    static final String WORKER_HEAP = "1g";

    private static final Map<String, String> BROKER = Settings.of(
            // Runs are timed by when the broker took their records.
            "log.message.timestamp.type", "LogAppendTime",
            // What has been checked is deleted before it is worth writing to disk.
            "log.segment.bytes", "67108864",
            "log.retention.check.interval.ms", "1000",
            "log.initial.task.delay.ms", "1000",
            "log.segment.delete.delay.ms", "0");

    private record Kind(Side side, Contender.Flushing flushing) {}

    private final Options options;
    private final Cluster cluster = Cluster.start("bench", Jvm.FULL_SPEED, BROKER);
    private final Map<Kind, Worker> workers = new HashMap<>();
    private final Map<String, Fixture> fixtures = new HashMap<>();
    private final TestServer server;
    private final Admin admin;

    Rig(Options options) {
        this.options = options;
        cluster.startRegistry();
        server = options.url().map(TestServer::at).orElseGet(() -> TestServer.standIn(StandIn.start()));
        admin = cluster.admin();
    }

    Options options() {
        return options;
    }

    Cluster cluster() {
        return cluster;
    }

    TestServer server() {
        return server;
    }

    Registry registry() {
        return cluster.registry();
    }

    Admin admin() {
        return admin;
    }

    /** Started on first use, and kept warm. */
    Worker worker(Contender contender) {
        return workers.computeIfAbsent(new Kind(contender.side(), contender.flushing()), kind -> {
            WorkerSpec spec = Debezium.installedIn(WorkerSpec.quick())
                    .plugin(Floor.plugin(cluster.directory()))
                    // A worker that is starved of CPU by the work itself must not be taken for dead.
                    .with("session.timeout.ms", "30000", "heartbeat.interval.ms", "3000")
                    .heap(WORKER_HEAP)
                    .jvmFlags("-Xms" + WORKER_HEAP, GcLog.FLAG, Jit.FLAG)
                    .jvmFlags("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints");
            if (options.profile) {
                // A JVM's first recording discards compiled code, so that must come ahead of the warm-up.
                spec.jvmFlags("-XX:StartFlightRecording:name=first,settings=none");
            }
            return cluster.startWorker(
                    switch (kind.flushing()) {
                        case EVERY_SECOND -> spec;
                        case CONNECTS_DEFAULT -> spec.with("offset.flush.interval.ms", "60000");
                        case EXACTLY_ONCE -> spec.exactlyOnce();
                    });
        });
    }

    /** Loads it on first use. The one before is dropped, since the stand-in holds its rows in memory. */
    Fixture fixture(String name, Function<TestServer, Fixture> load) {
        if (!fixtures.containsKey(name)) {
            dropFixtures();
            Progress.say("Loading " + name);
            fixtures.put(name, load.apply(server));
            // So that the stand-in does not move what it has just loaded during a run.
            System.gc();
        }
        return fixtures.get(name);
    }

    /** The CPU time of this JVM, which is the stand-in's but for a few requests a second. */
    Optional<Duration> standInCpu() {
        return server.isStandIn() ? ProcessHandle.current().info().totalCpuDuration() : Optional.empty();
    }

    /** Their connectors end with them. */
    void dropWorkers() {
        workers.values().forEach(Worker::kill);
        workers.clear();
    }

    @Override
    public void close() {
        try (admin) {
            dropWorkers();
            dropFixtures();
        } finally {
            cluster.close();
        }
    }

    private void dropFixtures() {
        fixtures.values().forEach(Fixture::close);
        fixtures.clear();
    }
}
