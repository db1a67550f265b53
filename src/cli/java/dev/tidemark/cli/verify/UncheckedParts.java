package dev.tidemark.cli.verify;

import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.cli.kafka.Topic;
import dev.tidemark.cli.terminal.Columns;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Backfill;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** What an audit cannot check, and why. It grows as the scans learn more. */
final class UncheckedParts {
    /** What was known of the table before the scans began. */
    record Source(
            Table table,
            boolean keyed,
            String newestInstance,
            Optional<StoredOffset> stored,
            Shape shape,
            ServerView view) {}

    private final Audit.Setting setting;
    private final ConnectorConfig config;
    private final Source source;
    private final Topic topic;
    private final TableScan tableScan;
    private final TopicScan topicScan;
    private boolean snapshotIsArriving;

    UncheckedParts(Audit.Setting setting, Source source, Topic topic, TableScan tableScan, TopicScan topicScan) {
        this.setting = setting;
        this.config = setting.config();
        this.source = source;
        this.topic = topic;
        this.tableScan = tableScan;
        this.topicScan = topicScan;
    }

    void snapshotIsArriving() {
        snapshotIsArriving = true;
    }

    Optional<String> whyNotKeys() {
        if (!source.keyed()) {
            return Optional.of("the table has no key");
        }
        if (source.view().whyNotKeys().isPresent()) {
            return source.view().whyNotKeys();
        }
        if (!config.records().skippedOperations().isEmpty()) {
            return Optional.of("skipped.operations keeps changes out of the topic");
        }
        if (source.shape().deletes() == Shape.Deletes.DROPPED) {
            return Optional.of("a transform keeps deletes out of the topic");
        }
        if (setting.offsets().isPresent() && source.stored().isEmpty()) {
            return Optional.of("the connector has not started on the table");
        }
        if (snapshotIsArriving
                || source.stored()
                        .filter(offset -> !offset.snapshot().equals(Snapshot.NONE))
                        .isPresent()) {
            return Optional.of("a snapshot of the table is under way");
        }
        if (source.stored().orElse(null) instanceof Offset offset
                && offset.backfills().owed().isPresent()
                && !offset.backfills().failed().contains(Backfill.ADDED_COLUMNS)) {
            return Optional.of("rows are being sent again with the table's added columns");
        }
        if (!Set.of(source.newestInstance()).containsAll(tableScan.instancesOfRows())) {
            return Optional.of("the table is switching to another capture instance");
        }
        return topicScan.foreign() > 0
                ? Optional.of(
                        "the topic also holds " + Columns.count(topicScan.foreign(), "record") + " from elsewhere")
                : Optional.empty();
    }

    Optional<String> whyNotEveryKey() {
        if (!topic.trimmedPartitions().isEmpty()) {
            return Optional.of("its oldest records have expired");
        }
        if (config.snapshotFilters().stream().anyMatch(filter -> filter.isFor(source.table()))) {
            return Optional.of("its snapshot has a filter");
        }
        boolean snapshotted = config.snapshotMode() != SnapshotMode.NO_DATA
                && !config.snapshotTables()
                        .apply(List.of(source.table()), Table::parts)
                        .isEmpty();
        if (snapshotted || topicScan.holdsSnapshot()) {
            return Optional.empty();
        }
        return Optional.of(
                source.shape().isFlat() && topicScan.snapshotRows() > 0
                        ? "the settings give the table no snapshot, and its flat records may be a backfill's"
                        : "the table never had a snapshot");
    }

    boolean mayHaveLostKeys() {
        return source.keyed() && !topic.trimmedPartitions().isEmpty();
    }

    List<String> describe(KeyComparison comparison, boolean inGap) {
        List<String> skipped = new ArrayList<>();
        if (inGap) {
            skipped.add("changes in a gap: the server no longer has all that follows the stored offset. Run"
                    + " tidemark repair");
        }
        whyNotKeys().ifPresent(reason -> skipped.add("all keys: " + reason));
        if (comparison.count(KeyComparison.Outcome.KEY_DIFFERS) > 0) {
            source.view().doubt().ifPresent(skipped::add);
        }
        BiConsumer<KeyComparison.Outcome, String> note = (outcome, reason) -> {
            if (comparison.count(outcome) > 0) {
                String thing = outcome.name().startsWith("KEY") ? "key" : "change";
                skipped.add(Columns.count(comparison.count(outcome), thing) + reason);
            }
        };
        note.accept(
                KeyComparison.Outcome.CHANGE_BEFORE_TOPIC,
                setting.since().isPresent()
                        ? " from before --since or the topic's first record"
                        : " from before the topic's first record");
        note.accept(KeyComparison.Outcome.CHANGE_COMPACTED, " that compaction may have removed");
        note.accept(KeyComparison.Outcome.CHANGE_UNMARKED, " of which the transform leaves no position");
        note.accept(
                KeyComparison.Outcome.KEY_NEVER_SENT,
                " that the topic lacks: " + whyNotEveryKey().orElse(""));
        note.accept(KeyComparison.Outcome.KEY_NOT_UNIQUE, " that several rows share");
        if (mayHaveLostKeys()) {
            skipped.add(
                    "keys whose records have all expired: a sink may still hold one that the table does not. Give its keys to tidemark repair --keys-from, and compact the topic");
        }
        return skipped;
    }
}
