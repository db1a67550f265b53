package dev.tidemark.capture;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Report;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.InstanceChooser;
import dev.tidemark.model.InstanceLists;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Table;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The capture instances as last listed, by their table's object id and oldest first. A table counts as captured if the
 * instance lists allow one of them.
 */
final class Instances {

    private final Ports ports;
    private final CaptureSettings settings;
    private final Reporter reporter;
    private final InstanceLists lists;
    private final OwnInstances own;
    private Map<Integer, List<CaptureInstance>> bySource = Map.of();
    private Map<Integer, Table> names = Map.of();
    private Instant listAgainAt = Instant.MIN;
    private boolean stale = true;
    private boolean isNew;

    Instances(Ports ports, CaptureSettings settings, Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.reporter = reporter;
        this.lists = ports.rules().instanceLists();
        this.own = new OwnInstances(ports, reporter);
    }

    /** No further round may use this list. */
    void markStale() {
        stale = true;
    }

    /** A new list may help a table that is failing. The others can do without. */
    void listSoon() {
        listAgainAt = Instant.MIN;
    }

    /**
     * Disabling an instance leaves no trace in the bound, so the list is also renewed with time. That can wait for as long
     * as someone's uncommitted DDL locks the catalog: a table whose instance has gone finds out by itself.
     */
    void refreshIfStale() {
        if (stale) {
            refresh();
        } else if (!ports.now().isBefore(listAgainAt)) {
            try {
                refresh();
            } catch (DatabaseException error) {
                if (error.kind() != DatabaseException.Kind.CONTENTION) {
                    throw error;
                }
                listAgainAt = ports.now().plus(settings.listInterval());
                ports.listener().retried();
                reporter.repeat(
                        Report.Kind.RETRYING,
                        null,
                        () -> "Cannot list the capture instances of database " + settings.database() + ". "
                                + error.getMessage()
                                + " Uncommitted DDL may be in the way. Reading goes on with the last list.");
            }
        }
    }

    void refresh() {
        bySource = ports.database().instances().stream()
                .sorted(InstanceChooser.BY_AGE)
                .collect(Collectors.groupingBy(CaptureInstance::sourceObjectId, HashMap::new, Collectors.toList()));
        bySource.values().removeIf(ofTable -> ofTable.stream().noneMatch(lists::allows));
        Map<Integer, Table> listed = new TreeMap<>();
        bySource.forEach(
                (objectId, instances) -> listed.put(objectId, instances.get(0).table()));
        names = listed.equals(names) ? names : listed;
        listAgainAt = ports.now().plus(settings.listInterval());
        stale = false;
        isNew = true;
    }

    /** Tells the database, once for each listing, which instances this task's tables have. */
    void announce(Collection<TableStream> streams) {
        if (isNew) {
            isNew = false;
            ports.database()
                    .expect(streams.stream()
                            .flatMap(stream -> listing(stream).stream())
                            .toList());
        }
    }

    /** What the server calls each captured table, by object id. It is the same object until that changes. */
    Map<Integer, Table> names() {
        return names;
    }

    boolean isCaptured(TableStream stream) {
        return !listing(stream).isEmpty();
    }

    /**
     * Settles which of the table's instances are ours. Returns false while that has to wait for the capture job.
     *
     * @throws UndeliverableException if the choice is ambiguous
     */
    boolean choose(TableStream stream, Lsn bound) {
        List<CaptureInstance> listing = listing(stream);
        return !listing.isEmpty() && own.choose(stream, listing, named(stream, listing), bound);
    }

    /** The offset, saying that this instance is ours. It is the same object if it says so already. */
    Offset naming(TableStream stream, Offset offset, CaptureInstance instance) {
        return own.naming(stream, offset, instance);
    }

    /** Ours alone, as {@link #choose} found them. */
    List<CaptureInstance> of(TableStream stream) {
        return OwnInstances.among(stream, named(stream, listing(stream)));
    }

    private List<CaptureInstance> listing(TableStream stream) {
        return stream.entry.objectId().map(bySource::get).orElse(List.of());
    }

    /** Under the stream's own name, whatever the server calls the table by now. */
    private static List<CaptureInstance> named(TableStream stream, List<CaptureInstance> listed) {
        List<Table> otherNames = stream.entry.otherNames();
        if (listed.isEmpty() || (otherNames.isEmpty() && listed.get(0).table().equals(stream.table()))) {
            return listed;
        }
        return listed.stream()
                .map(instance -> instance.named(stream.table(), otherNames))
                .toList();
    }

    /** The instance that reaches furthest back. The table must have one. */
    CaptureInstance earliest(TableStream stream) {
        return Collections.min(of(stream), Comparator.comparing(CaptureInstance::startLsn));
    }

    /** The newest instance that holds the commit, else the earliest. */
    CaptureInstance holding(TableStream stream, Lsn commit) {
        return of(stream).stream()
                .filter(instance -> !instance.startLsn().isAbove(commit))
                .reduce((older, newer) -> newer)
                .orElseGet(() -> earliest(stream));
    }

    LocalDateTime capturedSince(int objectId) {
        return Objects.requireNonNull(bySource.get(objectId)).get(0).createdAt();
    }

    /** Whether cleanup has raised the instance's start: the commit that enabled it bears its creation time. */
    boolean wasCleaned(CaptureInstance instance) {
        return ports.database()
                .commitTime(instance.startLsn())
                .filter(time -> time.isAfter(instance.createdAt()))
                .isPresent();
    }
}
