package dev.tidemark.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.capture.port.OffsetStore;
import dev.tidemark.capture.port.TableRules;
import dev.tidemark.checks.UnmetExclusions;
import dev.tidemark.model.Backfill;
import dev.tidemark.model.BackfillRequest;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Destination;
import dev.tidemark.model.InstanceLists;
import dev.tidemark.model.Layout;
import dev.tidemark.model.NameFilter;
import dev.tidemark.model.Names;
import dev.tidemark.model.SnapshotFilter;
import dev.tidemark.model.Table;
import dev.tidemark.model.Text;
import dev.tidemark.records.RecordFactory;
import dev.tidemark.records.Topics;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The table lists, the topics and the keys, as capture asks about them. It serves one thread, as its factory does. */
record ConfiguredRules(
        NameFilter tables,
        NameFilter snapshotTables,
        InstanceLists instanceLists,
        Topics topics,
        RecordFactory records,
        UnmetExclusions unmet,
        List<BackfillRequest> requests,
        TopicRivals rivals,
        List<SnapshotFilter> snapshotFilters,
        List<TransformStep> transforms)
        implements TableRules {
    @Override
    public Set<Table> chosen(Collection<Table> names) {
        return passing(tables, names);
    }

    @Override
    public Set<Table> excluded(Collection<Table> names) {
        return tables.excluded(names, Table::parts);
    }

    @Override
    public Set<Table> snapshotted(Collection<Table> names) {
        return passing(snapshotTables, names);
    }

    @Override
    public Set<Table> spelledOut(String database) {
        return tables.include().stream()
                .map(entry -> Names.parts(entry.toString()))
                .filter(parts ->
                        parts.size() == 2 || (parts.size() == 3 && parts.get(0).equalsIgnoreCase(database)))
                .map(parts -> new Table(database, parts.get(parts.size() - 2), parts.get(parts.size() - 1)))
                .collect(Collectors.toSet());
    }

    @Override
    public Map<Table, String> collisions(List<Table> inOrder) {
        return topics.losers(inOrder);
    }

    @Override
    public Map<Table, String> collisionsElsewhere(Map<Table, LocalDateTime> capturedSince, OffsetStore offsets) {
        return rivals.losers(capturedSince, offsets);
    }

    @Override
    public Destination destination(Layout layout) {
        Destination destination = records.destination(layout);
        unmet.hiding().checkKey(layout);
        return unmet.hiding().entries().isEmpty() ? destination : destination.withColumns(digest(layout));
    }

    @Override
    public Set<String> hidden(Layout layout) {
        return unmet.hiding().hidden(layout);
    }

    @Override
    public Function<Layout, Optional<String>> unmetExclusions(String database) {
        return unmet.in(database);
    }

    @Override
    public Map<Table, List<Backfill>> backfills(Collection<Table> names) {
        Map<Table, List<Backfill>> asked = new HashMap<>();
        for (BackfillRequest request : requests) {
            request.among(names)
                    .forEach(table -> asked.computeIfAbsent(table, first -> new ArrayList<>())
                            .add(request.backfill()));
        }
        return asked;
    }

    @Override
    public boolean isOutbox(Table table) {
        return TransformStep.publishEvents(transforms, topics.of(table));
    }

    @Override
    public boolean filtersSnapshot(CaptureInstance instance) {
        return SnapshotFilter.predicateOf(snapshotFilters, instance).isPresent();
    }

    /** Offsets store it, so it must never change. A column that loses its mask is as new as one that was added. */
    private String digest(Layout layout) {
        Set<String> masked = hidden(layout);
        String names = layout.columns().stream()
                .filter(column -> !column.keyOnly())
                .map(column -> Text.bracket(column.name()) + (masked.contains(column.name()) ? "*" : ""))
                .sorted()
                .collect(Collectors.joining());
        return UUID.nameUUIDFromBytes(names.getBytes(UTF_8)).toString().substring(24);
    }

    private static Set<Table> passing(NameFilter filter, Collection<Table> names) {
        return Set.copyOf(filter.apply(names, Table::parts));
    }
}
