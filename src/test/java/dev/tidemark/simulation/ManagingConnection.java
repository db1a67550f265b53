package dev.tidemark.simulation;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.InstanceManager;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.InstanceColumns;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Both of a managing task's ports to the server. A call may fail before it has had its effect, or after. */
final class ManagingConnection extends Connection implements InstanceManager {

    /** Capture asks for these in every round. */
    private static final List<Set<Integer>> COLUMNS_UP_TO = IntStream.range(0, 200)
            .mapToObj(last -> IntStream.rangeClosed(1, last).boxed().collect(Collectors.toUnmodifiableSet()))
            .toList();

    private final RotationWorld world;
    private final int[] listedLastColumns;

    ManagingConnection(RotationWorld world, Consumer<Step> steps) {
        super(world.server, world.scenario, world.scenario.readMode, steps);
        this.world = world;
        this.listedLastColumns = new int[world.scenario.tables];
    }

    @Override
    public List<CaptureInstance> instances() {
        List<CaptureInstance> listed = super.instances();
        Arrays.setAll(listedLastColumns, world::lastColumn);
        return listed;
    }

    @Override
    public InstanceColumns columns(CaptureInstance instance) {
        int last = world.lastColumnOf(instance.objectId());
        return new InstanceColumns(COLUMNS_UP_TO.get(last), last, wantedColumns(instance), Set.of());
    }

    @Override
    public Duration quietPeriod() {
        return world.quietPeriod;
    }

    @Override
    public Map<Table, Integer> uncaptured() {
        Database database = execute(Step.INSTANCES);
        Map<Table, Integer> uncaptured = new HashMap<>();
        for (int table = 0; table < world.scenario.tables; table++) {
            if (database.instancesOf(table).isEmpty()) {
                uncaptured.put(
                        Schemas.TABLES.get(table), database.sources().get(table).objectId());
            }
        }
        return uncaptured;
    }

    @Override
    public Set<Integer> wantedColumns(CaptureInstance instance) {
        return COLUMNS_UP_TO.get(listedLastColumns[Schemas.indexOf(instance.table())]);
    }

    @Override
    public Map<String, Optional<Lsn>> whenAdded(
            CaptureInstance instance, Set<Integer> columnIds, Optional<CaptureInstance> older) {
        throw new Violation(Violation.Check.REPLAY, "the connector sends no row of " + instance.table() + " again");
    }

    @Override
    public boolean owns(CaptureInstance instance) {
        return world.managed.contains(instance.objectId());
    }

    @Override
    public String enable(Table table, int objectId) {
        return create(table, List.of());
    }

    @Override
    public String createSuccessor(CaptureInstance instance) {
        return create(instance.table(), List.of(instance.name()));
    }

    @Override
    public void drop(CaptureInstance older, CaptureInstance newer) {
        Instance dropped = execute(Step.INSTANCES).named(older.name());
        if (dropped != null) {
            if (!world.managed.contains(dropped.objectId())) {
                throw new Violation(
                        Violation.Check.WRONG_SOURCE,
                        "the connector drops " + older.name() + ", which it did not create");
            }
            world.server.disable(dropped);
            world.activity++;
        }
        execute(Step.INSTANCES);
    }

    private String create(Table table, List<String> expected) {
        List<String> present = execute(Step.INSTANCES).instances().stream()
                .filter(instance -> instance.tableName().equals(table))
                .map(Instance::name)
                .toList();
        if (!present.equals(expected)) {
            throw new DatabaseException(DatabaseException.Kind.PERMANENT, "The table has " + present + ".", null);
        }
        Instance created = world.enable(Schemas.indexOf(table));
        world.managed.add(created.objectId());
        world.activity++;
        execute(Step.INSTANCES);
        return created.name();
    }
}
