package dev.tidemark.sqlserver;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.InstanceColumns;
import dev.tidemark.model.Table;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How to read each instance that is asked about. Each listing renews that, so there is no schema history to keep. */
public final class SqlLayouts {
    /** What one listing found, by the source table's object id. */
    private record Listing(
            Catalog catalog,
            Map<Integer, List<ListedInstance>> instances,
            Map<Integer, List<SourceColumn>> columns,
            Map<Integer, List<UniqueIndex>> indexes,
            Set<Table> tables) {
        boolean has(ListedInstance other) {
            return instances.getOrDefault(other.instance().sourceObjectId(), List.of()).stream()
                    .anyMatch(known -> known.instance().isSameAs(other.instance()));
        }
    }

    private final ColumnChoice choice;
    private final MissingColumnReports reports;
    // These four are by the change table's object id.
    private final Map<Integer, InstanceDescription> descriptions = new HashMap<>();
    private final Map<Integer, SqlLayout> layouts = new HashMap<>();
    private final Set<Integer> describedSinceListing = new HashSet<>();
    private final Set<Integer> unreviewed = new HashSet<>();

    private final LastColumnIds lastColumnIds = new LastColumnIds();
    private final ColumnsInAdvance inAdvance = new ColumnsInAdvance();
    private @Nullable Listing listing;

    public SqlLayouts(ColumnChoice choice) {
        this(choice, false);
    }

    /** @param managed whether the connector captures added columns by itself */
    SqlLayouts(ColumnChoice choice, boolean managed) {
        this.choice = choice;
        this.reports = new MissingColumnReports(choice, managed);
    }

    public List<CaptureInstance> refresh(Catalog catalog) {
        List<ListedInstance> listed = catalog.instances();
        List<CaptureInstance> instances =
                listed.stream().map(ListedInstance::instance).toList();
        listing = withDetails(catalog, listed);
        Set<Integer> changeTables =
                instances.stream().map(CaptureInstance::objectId).collect(Collectors.toSet());
        inAdvance.listed(changeTables);
        descriptions.keySet().retainAll(changeTables);
        layouts.keySet().retainAll(descriptions.keySet());
        unreviewed.retainAll(descriptions.keySet());
        lastColumnIds.retain(descriptions.keySet());
        describedSinceListing.clear();
        return instances;
    }

    /** Uncommitted DDL on any table locks the catalog's views. Unless an instance is new, what they last showed will do. */
    private Listing withDetails(Catalog catalog, List<ListedInstance> listed) {
        Map<Integer, List<ListedInstance>> instances = listed.stream()
                .sorted(Comparator.comparing(entry -> entry.instance().createdAt()))
                .collect(Collectors.groupingBy(entry -> entry.instance().sourceObjectId()));
        Set<Table> tables =
                listed.stream().map(entry -> entry.instance().table()).collect(Collectors.toSet());
        try {
            // Indexes first: a table that stops being captured in between then lacks its columns, and not just its key.
            Map<Integer, List<UniqueIndex>> indexes = catalog.uniqueIndexes();
            return new Listing(catalog, instances, catalog.sourceColumns(), indexes, tables);
        } catch (DatabaseException error) {
            Listing last = listing;
            if (error.kind() != DatabaseException.Kind.CONTENTION
                    || last == null
                    || !last.catalog().equals(catalog)
                    || !listed.stream().allMatch(last::has)) {
                throw error;
            }
            return new Listing(catalog, instances, last.columns(), last.indexes(), tables);
        }
    }

    void expect(Collection<CaptureInstance> instances) {
        if (listing != null) {
            inAdvance.read(listing.catalog(), instances);
        }
    }

    /** The same object until something changes. It may send a statement, so no result may be open. */
    public SqlLayout of(CaptureInstance instance) {
        InstanceDescription description = describe(instance);
        if (unreviewed.remove(instance.objectId())) {
            reports.review(
                    description,
                    ofTable(instance),
                    Objects.requireNonNull(listing).catalog());
        }
        SqlLayout layout = layouts.get(instance.objectId());
        if (layout == null) {
            Set<Table> tables = Objects.requireNonNull(listing).tables();
            layout = description.sqlLayout(
                    choice, tables.contains(instance.table()) ? tables : Set.of(instance.table()));
            reports.review(layout);
            layouts.put(instance.objectId(), layout);
        }
        return layout;
    }

    /** It may be asked of anyone's instance, and reports nothing. */
    public InstanceColumns columns(CaptureInstance instance) {
        return describe(instance).columns();
    }

    InstanceDescription describe(CaptureInstance instance) {
        InstanceDescription known = descriptions.get(instance.objectId());
        boolean current = known != null
                && describedSinceListing.contains(instance.objectId())
                && isNamedAlike(known.listed().instance(), instance);
        return current ? Objects.requireNonNull(known) : describeTable(instance);
    }

    private List<InstanceDescription> ofTable(CaptureInstance instance) {
        return Objects.requireNonNull(listing).instances().getOrDefault(instance.sourceObjectId(), List.of()).stream()
                .map(entry ->
                        Objects.requireNonNull(descriptions.get(entry.instance().objectId())))
                .toList();
    }

    /** Describes each of the table's instances under the name that this one goes by, and returns this one's. */
    private InstanceDescription describeTable(CaptureInstance asked) {
        Listing found = Objects.requireNonNull(listing);
        List<SourceColumn> source = found.columns().get(asked.sourceObjectId());
        List<ListedInstance> listed = found.instances().getOrDefault(asked.sourceObjectId(), List.of());
        if (source == null
                || listed.stream().noneMatch(entry -> entry.instance().objectId() == asked.objectId())) {
            throw noColumns();
        }

        boolean changed = false;
        for (ListedInstance entry : listed) {
            CaptureInstance instance = entry.instance().named(asked.table(), asked.otherNames());
            List<CapturedColumn> captured = capturedColumns(found.catalog(), instance, source);
            if (captured.isEmpty()) {
                throw noColumns();
            }
            InstanceDescription fresh = new InstanceDescription(
                    entry.of(instance),
                    captured,
                    source,
                    found.indexes().getOrDefault(asked.sourceObjectId(), List.of()),
                    lastColumnIds.of(found.catalog(), instance, captured, source, listed.size() == 1));
            if (!fresh.equals(descriptions.put(instance.objectId(), fresh))) {
                layouts.remove(instance.objectId());
                changed = true;
            }
            describedSinceListing.add(instance.objectId());
        }
        if (changed) {
            listed.forEach(entry -> unreviewed.add(entry.instance().objectId()));
        }
        return Objects.requireNonNull(descriptions.get(asked.objectId()));
    }

    private static DatabaseException noColumns() {
        return new DatabaseException(
                DatabaseException.Kind.MISSING, "The catalog shows no columns for the table.", null);
    }

    private static boolean isNamedAlike(CaptureInstance one, CaptureInstance other) {
        return one.table().equals(other.table()) && one.otherNames().equals(other.otherNames());
    }

    /** An instance's columns are fixed, but the types that we fall back on for dropped ones follow the source's. */
    private List<CapturedColumn> capturedColumns(Catalog catalog, CaptureInstance instance, List<SourceColumn> source) {
        InstanceDescription known = descriptions.get(instance.objectId());
        return known != null
                        && known.listed().instance().isSameAs(instance)
                        && known.source().equals(source)
                ? known.captured()
                : inAdvance.take(instance).orElseGet(() -> catalog.capturedColumns(instance));
    }
}
