package dev.tidemark.size;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.bench.Jcmd;
import dev.tidemark.cluster.Cluster;
import dev.tidemark.cluster.Http;
import dev.tidemark.cluster.Io;
import dev.tidemark.cluster.RunningConnector;
import dev.tidemark.cluster.TopicReader;
import dev.tidemark.cluster.Worker;
import dev.tidemark.cluster.WorkerSpec;
import dev.tidemark.standin.Listening;
import dev.tidemark.standin.StandIn;
import dev.tidemark.testing.Settings;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A database for each tenant, all in one task, on a stand-in that counts the statements. The records go to one topic, as
 * JSON, so that what is measured is not the making of topics and schemas.
 */
final class Tenants {
    private static final int TABLES = 10;
    private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";
    /** Three of the worker's flushes, by which every note is stored. */
    private static final Duration SETTLING = Duration.ofSeconds(30);
    /** A minute's, and so one heartbeat for each table, unless the machine falls behind. */
    private static final int IDLE_POLLS = 12;
    /** For ten times the databases. */
    private static final int MOST_GROWTH = 12;

    private record Work(long statements, Duration cpu) {
        Work since(Work before) {
            return new Work(statements - before.statements, cpu.minus(before.cpu));
        }

        void requireLinearFrom(Work ofATenth) {
            assertThat(statements).as("statements").isLessThanOrEqualTo(MOST_GROWTH * ofATenth.statements);
            assertThat(cpu).as("CPU").isLessThanOrEqualTo(ofATenth.cpu.multipliedBy(MOST_GROWTH));
        }

        @Override
        public String toString() {
            return "%,d statements and %.1f s of CPU".formatted(statements, cpu.toMillis() / 1e3);
        }
    }

    private record Cost(int databases, int connections, Work start, Work idle, Duration idleFor, long liveBytes) {
        @Override
        public String toString() {
            return "%,d databases on %,d connections: the start took %s, %d idle polls of each %s in %d s, and %d MB stayed live"
                    .formatted(databases, connections, start, IDLE_POLLS, idle, idleFor.toSeconds(), liveBytes >> 20);
        }
    }

    private Tenants() {}

    static String tenfold(int databases) {
        Cost many = measure(databases);
        Cost few = measure(databases / 10);
        many.start.requireLinearFrom(few.start);
        many.idle.requireLinearFrom(few.idle);
        return few + "; " + many;
    }

    private static Cost measure(int databases) {
        try (StandIn standIn = StandIn.start();
                Worker worker = Cluster.shared()
                        .startWorker(WorkerSpec.quick()
                                .heap("512m")
                                .jvmFlags("-XX:+ExitOnOutOfMemoryError")
                                .with("offset.flush.interval.ms", "10000"))) {
            TestServer server = TestServer.standIn(standIn);
            IntStream.range(0, databases).forEach(number -> createTenant(server, number));
            String topic = "tenants-" + databases;
            Supplier<Work> done =
                    () -> new Work(standIn.faults().requests(), worker.process().cpu());

            Work before = done.get();
            RunningConnector connector = worker.connect().create(settings(server, topic));
            try (TopicReader reader = Cluster.shared().read(topic)) {
                Set<String> seen = new HashSet<>();
                awaitTables(worker, connector, reader, seen, databases * TABLES);
                Work start = done.get().since(before);

                pause(SETTLING);
                before = done.get();
                Duration idleFor = awaitPolls(standIn, databases * IDLE_POLLS);
                Work idle = done.get().since(before);
                Cost cost = new Cost(
                        databases, standIn.faults().openConnections(), start, idle, idleFor, liveBytes(worker));
                System.out.println(cost);
                // Beside those to master and for warnings.
                assertThat(cost.connections).isBetween(databases, databases + 3);

                createTenant(server, databases);
                awaitTables(worker, connector, reader, seen, (databases + 1) * TABLES);
                return cost;
            }
        }
    }

    private static void createTenant(TestServer server, int number) {
        TestDatabase database = TestDatabase.create(server, "tenant_" + number);
        for (int table = 0; table < TABLES; table++) {
            database.createCaptured(
                    "t" + table,
                    "id int NOT NULL PRIMARY KEY, origin varchar(30), amount decimal(9, 2), at datetime2(3)");
            database.execute("INSERT INTO t%d VALUES (1, '%d.%d', 1.5, '2030-01-01')".formatted(table, number, table));
        }
        try {
            database.connection().close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Map<String, String> settings(TestServer server, String topic) {
        return Settings.with(
                server.connectionSettings(),
                "name",
                topic,
                "connector.class",
                "dev.tidemark.SqlServerCdcConnector",
                "topic.prefix",
                topic,
                "database.names.pattern",
                "tenant_[0-9]+",
                "snapshot.mode",
                "no_data",
                "start.from",
                "earliest",
                "poll.interval.ms",
                "5000",
                "value.converter",
                JSON,
                "value.converter.schemas.enable",
                "false",
                "topic.creation.default.partitions",
                "1",
                "topic.creation.default.replication.factor",
                "1",
                "transforms",
                "merge",
                "transforms.merge.type",
                "org.apache.kafka.connect.transforms.RegexRouter",
                "transforms.merge.regex",
                ".*",
                "transforms.merge.replacement",
                topic);
    }

    /** Each table has one change. Waits for as long as more keep coming, and seldom asks the worker, whose work counts. */
    private static void awaitTables(
            Worker worker, RunningConnector connector, TopicReader reader, Set<String> seen, int tables) {
        while (seen.size() < tables) {
            int before = seen.size();
            connector.await("the changes of more than " + before + " tables", () -> {
                worker.process().await("more changes", () -> true);
                pause(Duration.ofSeconds(1));
                reader.readNew(record -> seen.add(Io.unchecked(() -> Http.JSON.readTree(record.value()))
                        .at("/after/origin")
                        .asText()));
                return seen.size() > before;
            });
        }
    }

    /** Polls are counted, and not seconds, in which a busy machine would do less work. */
    private static Duration awaitPolls(StandIn standIn, int polls) {
        CountDownLatch left = new CountDownLatch(polls);
        long began = System.nanoTime();
        Listening listening = standIn.faults().listen(request -> {
            if (request.sql().contains("AS marker_lsn")) {
                left.countDown();
            }
        });
        try (listening) {
            assertThat(Io.unchecked(() -> left.await(10, TimeUnit.MINUTES)))
                    .as("%d polls within ten minutes", polls)
                    .isTrue();
        }
        return Duration.ofNanos(System.nanoTime() - began);
    }

    /** The histogram follows a full collection, and its last word is the total. */
    private static long liveBytes(Worker worker) {
        String histogram = Jcmd.run(worker.process(), "GC.class_histogram").strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    private static void pause(Duration time) {
        Io.unchecked(() -> {
            Thread.sleep(time.toMillis());
            return null;
        });
    }
}
