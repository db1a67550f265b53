package dev.tidemark.cli.replay;

import dev.tidemark.capture.port.TableRules;
import dev.tidemark.model.Destination;
import dev.tidemark.model.InstanceLists;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Chooses the tables that a command names, in place of the connector's lists. */
record NamedTables(Set<Table> tables, TableRules configured) implements TableRules {
    @Override
    public Set<Table> chosen(Collection<Table> names) {
        return names.stream().filter(tables::contains).collect(Collectors.toSet());
    }

    @Override
    public Set<Table> excluded(Collection<Table> names) {
        return configured.excluded(names);
    }

    @Override
    public Set<Table> snapshotted(Collection<Table> names) {
        return tables;
    }

    @Override
    public Set<Table> spelledOut(String database) {
        return tables;
    }

    @Override
    public Map<Table, String> collisions(List<Table> inOrder) {
        return Map.of();
    }

    @Override
    public Destination destination(Layout layout) {
        return configured.destination(layout);
    }

    @Override
    public Set<String> hidden(Layout layout) {
        return configured.hidden(layout);
    }

    /** A command sends nothing to Kafka. */
    @Override
    public Function<Layout, Optional<String>> unmetExclusions(String database) {
        return layout -> Optional.empty();
    }

    @Override
    public InstanceLists instanceLists() {
        return configured.instanceLists();
    }

    @Override
    public boolean runsBackfills() {
        return false;
    }
}
