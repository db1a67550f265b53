package dev.tidemark.simulation;

import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.port.Report;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.OwnInstance;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A server whose tables gain columns, one task that manages their instances, and its topics. */
final class RotationWorld {
    /** What a key's last record holds: the row's value, or 0, and the columns up to that id. */
    private record Row(int value, int lastColumn) {}

    final Scenario scenario;
    final Server server;
    final Trace trace;
    final Duration quietPeriod;
    final Map<Table, StoredOffset> offsets = new HashMap<>();
    final Map<Map<String, String>, Note> notes = new HashMap<>();
    final List<Report> reports = new ArrayList<>();

    /** The object ids of the instances that the connector created. */
    final Set<Integer> managed = new HashSet<>();

    Consumer<Step> interleaving = step -> {};
    RotationTask task;

    /** Rises with each data record, each offset or note that changes, and each instance that is created or dropped. */
    int activity;

    int records;

    private final int[] lastColumns;
    private final Map<Integer, Integer> lastColumnOfInstance = new HashMap<>();
    private final Map<List<Integer>, Row> topics = new HashMap<>();
    private final Set<Integer> safeToDrop = new HashSet<>();
    private final Set<Integer> deliveredEdits = new HashSet<>();
    private final Map<Table, Long> owedFrom = new HashMap<>();
    private final Map<Table, OwnInstance> firstInstances = new HashMap<>();

    RotationWorld(Scenario scenario, Duration quietPeriod, Trace trace) {
        this.scenario = scenario;
        this.quietPeriod = quietPeriod;
        this.trace = trace;
        this.server = new Server(scenario, trace);
        this.lastColumns = new int[scenario.tables];
        Arrays.fill(lastColumns, 2);
        this.task = new RotationTask(this);
    }

    int lastColumn(int table) {
        return lastColumns[table];
    }

    /** Another team's instance has the first column alone. */
    int lastColumnOf(int instanceObjectId) {
        return lastColumnOfInstance.getOrDefault(instanceObjectId, 1);
    }

    void addColumn(int table) {
        server.idleRow();
        lastColumns[table]++;
        trace.add(() -> "T" + table + " gains column " + lastColumns[table]);
    }

    Instance enable(int table) {
        Instance instance = server.enable(table);
        lastColumnOfInstance.put(instance.objectId(), lastColumns[table]);
        return instance;
    }

    void reported(Report report) {
        reports.add(report);
        if (report.kind() == Report.Kind.SAFE_TO_DROP) {
            safeToDrop.add(Schemas.indexOf(report.table()));
        }
        trace.add(report::message);
    }

    /** As a DBA does who reads the log. */
    void dropWhatIsSafe(int table) {
        List<Instance> instances = server.primary().instancesOf(table);

        if (safeToDrop.contains(table) && !managed.contains(instances.get(0).objectId())) {
            server.disable(instances.get(0));
            activity++;
        }
    }

    void crash() {
        trace.add(() -> "the task crashes");
        task.kill();
        task = new RotationTask(this);
    }

    void append(int table, int key, int value, int lastColumn, int edit) {
        topics.put(List.of(table, key), new Row(value, lastColumn));
        deliveredEdits.add(edit);
        records++;
        activity++;
    }

    void store(Map<String, String> partition, Note note) {
        activity += note.equals(notes.put(partition, note)) ? 0 : 1;
    }

    void store(Table table, Offset offset) {
        activity += offset.equals(offsets.put(table, offset)) ? 0 : 1;
        firstInstances.putIfAbsent(table, offset.instance());
        owedFrom.putIfAbsent(table, Lsns.firstOpen(offset.position()));
        trace.add(() -> "offset of " + table.name() + " is stored: " + offset);
    }

    /** One round with no fault, after which all is captured and stored. */
    void calmRound() {
        server.captureAll();
        task.round();
        task.drain();
        server.pass(Duration.ofSeconds(4));
    }

    /** Runs until nothing has happened for longer than any wait between retries. Idle time passes in long strides. */
    void settle() {
        interleaving = step -> {};
        for (int rounds = 0, idle = 0; idle < 3; rounds++) {
            if (rounds == 2_000) {
                throw new Violation(Violation.Check.PROGRESS, "the connector never comes to rest");
            }
            int before = activity;
            IntStream.range(0, scenario.tables).forEach(this::dropWhatIsSafe);
            calmRound();
            idle = activity == before ? idle + 1 : 0;
            server.pass(Duration.ofSeconds(15L * idle));
        }
    }

    void check() {
        for (int table = 0; table < scenario.tables; table++) {
            List<Instance> instances = server.primary().instancesOf(table);
            if (instances.size() != 1 || lastColumnOf(instances.get(0).objectId()) != lastColumns[table]) {
                throw new Violation(Violation.Check.PROGRESS, "T" + table + " is left with the instances " + instances);
            }
            boolean owesEveryRow = scenario.snapshotMode != SnapshotMode.NO_DATA
                    || firstInstances.get(Schemas.TABLES.get(table)).lastColumnId() < lastColumns[table];
            for (int key = 1; key <= Source.KEYS; key++) {
                if (!owesEveryRow && !topics.containsKey(List.of(table, key))) {
                    continue;
                }
                int value = server.primary().sources().get(table).values()[key];
                Row row = topics.getOrDefault(List.of(table, key), new Row(0, 0));
                if (row.value() != value || (value != 0 && row.lastColumn() != lastColumns[table])) {
                    throw new Violation(
                            Violation.Check.REPLAY,
                            "key " + key + " of T" + table + " ends as " + row + ", and not as "
                                    + new Row(value, lastColumns[table]));
                }
            }
        }
        for (Commit commit : server.primary().log()) {
            for (Edit edit : commit.edits()) {
                if (commit.lsn() >= owedFrom.get(Schemas.TABLES.get(edit.table()))
                        && !deliveredEdits.contains(edit.id())) {
                    throw new Violation(Violation.Check.LOSS, edit + " never arrives");
                }
            }
        }
    }
}
