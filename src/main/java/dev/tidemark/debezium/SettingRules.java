package dev.tidemark.debezium;

import dev.tidemark.debezium.DebeziumSettings.Finding;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Every setting of the SQL Server connector of Debezium 3.6.1 and 3.7. One is needless if records are the same without it, and
 * refused if it asks for something that would not happen. The first rule that names a setting decides.
 */
final class SettingRules {
    private static final List<Rule> RULES = List.of(
            honoured("""
                    topic.prefix database.hostname database.port database.instance database.user database.password
                    database.names database.query.timeout.ms driver.* table.include.list table.exclude.list
                    column.include.list column.exclude.list column.mask.* column.truncate.* message.key.columns
                    column.propagate.source.type datatype.propagate.source.type snapshot.fetch.size snapshot.max.threads
                    snapshot.include.collection.list snapshot.lock.timeout.ms max.batch.size max.queue.size.in.bytes
                    poll.interval.ms heartbeat.interval.ms data.query.mode decimal.handling.mode binary.handling.mode
                    time.precision.mode unavailable.value.placeholder tombstones.on.delete skipped.operations
                    skip.messages.without.change schema.name.adjustment.mode field.name.adjustment.mode
                    extended.headers.enabled schema.include.list schema.exclude.list topic.naming.strategy
                    topic.delimiter topic.regex topic.replacement topic.key.enforce.uniqueness topic.key.field.name
                    topic.key.field.regex topic.key.field.replacement internal.capture.instance.include.list
                    internal.capture.instance.exclude.list provide.transaction.metadata topic.transaction"""),
            needless(
                    "schema.history.* database.history database.history.* memory.management.*",
                    "schemas come from the capture instances, so there is no history"),
            needless(
                    "snapshot.isolation.mode snapshot.locking.* incremental.snapshot.*",
                    "a snapshot reads chunks of snapshot.fetch.size rows at READ COMMITTED, with no table lock"),
            needless(
                    "snapshot.max.threads.multiplier legacy.snapshot.max.threads snapshot.tables.order.by.row.count",
                    "a task snapshots one table at a time, in ranges of snapshot.fetch.size rows"),
            needless("snapshot.delay.ms streaming.delay.ms", "a snapshot resumes after a restart, so nothing waits"),
            needless("snapshot.mode.* snapshot.query.mode.*", "it belongs to a snapshot mode that is not offered"),
            needless(
                    "max.iteration.transactions streaming.fetch.size query.fetch.size max.queue.size queue.provider.*",
                    "max.batch.size and max.queue.size.in.bytes bound what is read"),
            needless(
                    "errors.max.retries retriable.restart.connector.wait.ms connection.validation.timeout.ms",
                    "faults that pass are retried with backoff, for a time and not a count"),
            needless(
                    "heartbeat.topics.prefix topic.heartbeat.*",
                    "heartbeats have their own format and heartbeat.topic"),
            needless("custom.metric.tags statistics.metrics.enabled", "the metrics are Tidemark's own"),
            needless("table.ignore.builtin", "only tables with a capture instance are read"),
            needless(
                    "internal.* executor.shutdown.timeout.ms custom.sanitize.pattern topic.cache.size poll.dispatch.interval.ms",
                    "it tunes Debezium's internals"),
            onlyAs(
                    "io.debezium.pipeline.txmetadata.defaulttransactionmetadatafactory",
                    "transaction.metadata.factory",
                    "transaction metadata has the fields of the default factory; remove it"),
            onlyAs("false", "include.schema.changes", "no schema topic is written; set it to false"),
            onlyAs("false", "include.schema.comments", "comments are not read; remove it"),
            onlyAs(
                    "source",
                    "signal.enabled.channels",
                    "there are no signals; remove it, and ask for rows again with tidemark resnapshot or backfill.NAME.tables"),
            needless("signal.poll.interval.ms signal.emit.failure.*", "there are no signals"),
            refused(
                    "signal.*",
                    "there are no signals; remove it, and ask for rows again with tidemark resnapshot or backfill.NAME.tables"),
            refused("notification.*", "there are no notifications; remove it, and watch the metrics"),
            refused("heartbeat.action.query", "idle tables move without a write; remove it"),
            needless("reselect.*", "it belongs to a post processor, and none runs here"),
            refused("converters post.processors", "Debezium's plug-ins cannot run here; use a Connect transform"),
            honoured("snapshot.select.statement.overrides snapshot.select.statement.overrides.*"),
            onlyAs(
                    "select_all",
                    "snapshot.query.mode",
                    "Debezium's plug-ins cannot run here; filter a snapshot with snapshot.select.statement.overrides"),
            onlyAs(
                    "fail",
                    "event.processing.failure.handling.mode",
                    "no change is ever skipped; remove it, and see on.table.error"),
            onlyAs(
                    "fail warn",
                    "event.converting.failure.handling.mode",
                    "a value that cannot be delivered is always an error; remove it, and see on.table.error"),
            onlyAs(
                    "io.debezium.connector.sqlserver.sqlserversourceinfostructmaker",
                    "sourceinfo.struct.maker",
                    "the source block is Debezium's default one; remove it"),
            onlyAs("0", "guardrail.collections.max", "the number of tables is not limited; remove it"),
            needless("guardrail.*", "the number of tables is not limited"),
            onlyAs("false", "openlineage.integration.enabled", "no lineage is reported; remove it"),
            needless("openlineage.*", "no lineage is reported"),
            refused("database.dbname database.include.list database.exclude.list", "use database.names"),
            refused("table.whitelist", "Debezium 2 renamed it, so use table.include.list"),
            refused("table.blacklist", "Debezium 2 renamed it, so use table.exclude.list"),
            refused("column.whitelist", "Debezium 2 renamed it, so use column.include.list"),
            refused("column.blacklist", "Debezium 2 renamed it, so use column.exclude.list"),
            refused("schema.whitelist schema.blacklist", "use schema.include.list or schema.exclude.list"),
            refused("database.whitelist database.blacklist", "use database.names"),
            refused("database.server.name", "use topic.prefix"),
            refused("database.initial.statements", "the connector runs only its own statements; remove it"),
            refused("database.connection.factory.class", "Debezium's plug-ins cannot run here; remove it"),
            needless(
                    "database.connection.timeout.ms",
                    "driver.loginTimeout and database.query.timeout.ms bound every wait"));

    private SettingRules() {}

    static List<String> names() {
        return RULES.stream()
                .flatMap(rule -> Arrays.stream(rule.names().split("\\s+")))
                .toList();
    }

    /** Empty if Debezium has no such setting. The value is in lower case. */
    static Optional<Finding> judge(String name, String value) {
        return RULES.stream()
                .filter(rule -> rule.covers(name))
                .findFirst()
                .map(rule -> rule.judge().apply(name, value));
    }

    private static Rule honoured(String names) {
        return new Rule(names, (name, value) -> DebeziumSettings.honoured(withoutSalt(name)));
    }

    private static Rule needless(String names, String reason) {
        return new Rule(names, (name, value) -> DebeziumSettings.needless(name, reason, name));
    }

    private static Rule refused(String names, String reason) {
        return onlyAs("", names, reason);
    }

    /** Refused unless it is empty or has one of the harmless values. */
    private static Rule onlyAs(String harmless, String names, String reason) {
        String fact = reason.replaceFirst(";.*", "");
        return new Rule(
                names,
                (name, value) -> value.isEmpty() || List.of(harmless.split(" ")).contains(value)
                        ? DebeziumSettings.needless(name, fact, name)
                        : DebeziumSettings.refused(name, reason));
    }

    private static String withoutSalt(String name) {
        return name.replaceFirst("(?s)\\.with\\.salt\\..*", "");
    }

    /** @param names separated by white space; one that ends in {@code *} stands for all that start so */
    private record Rule(String names, BiFunction<String, String, Finding> judge) {
        boolean covers(String name) {
            return Arrays.stream(names.split("\\s+"))
                    .anyMatch(entry -> entry.endsWith("*")
                            ? name.startsWith(entry.substring(0, entry.length() - 1))
                            : name.equals(entry));
        }
    }
}
