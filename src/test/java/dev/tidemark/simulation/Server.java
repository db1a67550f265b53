package dev.tidemark.simulation;

import dev.tidemark.capture.CommitOrder;
import dev.tidemark.capture.port.History;
import dev.tidemark.model.CommitTime;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A primary with one readable replica, the things that can be done to them, and the clock. */
final class Server {
    /** Commits lie this far apart, which leaves room for their seqvals and makes a restore reuse them exactly. */
    static final int STRIDE = 0x40;

    private final Scenario scenario;
    private final Trace trace;
    private final List<Database> past = new ArrayList<>();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private int replica;
    private int edits;
    private int objects;
    private int restores;
    private long forkPoint;
    private long highestUndone;
    private int connectionEra;
    private boolean routesToReplica;

    Server(Scenario scenario, Trace trace) {
        this.scenario = scenario;
        this.trace = trace;
        List<Source> sources = new ArrayList<>();
        while (sources.size() < scenario.tables) {
            sources.add(Source.empty(++objects));
        }
        past.add(new Database(List.of(), 0, sources, List.of(), 0));
    }

    Instant now() {
        return now;
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    Database primary() {
        return past.get(moment());
    }

    Database replica() {
        return past.get(replica);
    }

    /** Names the present, to restore it or let the replica reach it later. */
    int moment() {
        return past.size() - 1;
    }

    Stream<Instance> everCleaned(int table) {
        return past.stream()
                .flatMap(database -> database.instancesOf(table).stream())
                .filter(instance -> instance.mark() > instance.enabling().lsn());
    }

    int edits() {
        return edits;
    }

    int nextEditId() {
        return ++edits;
    }

    long nextLsn() {
        List<Commit> log = primary().log();
        return log.isEmpty() ? scenario.firstLsn : log.get(log.size() - 1).lsn() + STRIDE;
    }

    Commit commit(long lsn, List<Edit> made, List<Source> sources) {
        now = now.plusMillis(10);
        Database was = primary();
        CommitTime time =
                new CommitTime(LocalDateTime.ofEpochSecond(now.getEpochSecond(), now.getNano(), ZoneOffset.UTC), now);
        Commit commit =
                new Commit(lsn, time, made, lsn >= scenario.commandIdsFrom, scenario.order != CommitOrder.TABLE);
        past.add(new Database(plus(was.log(), commit), was.captured(), sources, was.instances(), was.mappingFrom()));
        trace.add(() -> "server commits " + Lsns.lsn(lsn) + " " + made);
        return commit;
    }

    Commit idleRow() {
        return commit(nextLsn(), List.of(), primary().sources());
    }

    /** One scan cycle: whole transactions, in commit order, all at once. */
    void capture(int commits) {
        Database was = primary();
        int captured = was.captured() + Math.min(commits, was.log().size() - was.captured());
        if (captured > was.captured()) {
            past.add(new Database(was.log(), captured, was.sources(), was.instances(), was.mappingFrom()));
            trace.add(() -> "server captures up to " + Lsns.lsn(primary().bound()));
        }
    }

    void captureAll() {
        capture(Integer.MAX_VALUE);
    }

    /** The instance takes the first free name, so one that is enabled again has the name of the one before. */
    Instance enable(int table) {
        return enable(table, 'a');
    }

    Instance enableForeign(int table) {
        return enable(table, Instance.FOREIGN.charAt(0));
    }

    private Instance enable(int table, char suffix) {
        Instance instance =
                newInstance(table, suffix, primary().sources().get(table).objectId(), idleRow());
        past.set(moment(), primary().withInstances(plus(primary().instances(), instance)));
        trace.add(() -> "server enables " + instance.name() + " with that commit");
        return instance;
    }

    void disable(Instance instance) {
        List<Instance> left = new ArrayList<>(primary().instances());
        left.removeIf(other -> other.objectId() == instance.objectId());
        past.add(primary().withInstances(left));
        trace.add(() -> "server disables " + instance.name());
    }

    /** Renames the table away, and renames into its place an empty one that has been captured for as long. */
    void replaceTable(int table) {
        Database was = primary();
        List<Instance> instances = new ArrayList<>(was.instances());
        List<Instance> retired = was.instancesOf(table);
        instances.replaceAll(instance -> retired.contains(instance) ? instance.renamed(Schemas.RETIRED) : instance);
        List<Source> sources = new ArrayList<>(was.sources());
        sources.set(table, Source.empty(++objects));
        instances.add(newInstance(
                table, unusedSuffix(table), sources.get(table).objectId(), was.commitAt(was.oldestLeft(table))));
        past.add(new Database(was.log(), was.captured(), sources, instances, was.mappingFrom()));
        trace.add(() -> "server renames another table to T" + table);
        replicate(Integer.MAX_VALUE);
    }

    /** It leaves no trace in the log. */
    void rename(int table, Table name) {
        Database was = primary();
        List<Instance> renamed = was.instancesOf(table);
        past.add(was.withInstances(was.instances().stream()
                .map(instance -> renamed.contains(instance) ? instance.renamed(name) : instance)
                .toList()));
    }

    /** Cleanup's first step. */
    void raiseMarks(long cut, Predicate<Instance> which) {
        List<Instance> instances = new ArrayList<>(primary().instances());
        instances.replaceAll(old ->
                which.test(old) && old.mark() < cut ? old.cleaned(cut, old.thinnedBelow(), old.purgedBelow()) : old);
        past.add(primary().withInstances(instances));
        trace.add(() -> "server raises marks: "
                + instances.stream()
                        .map(each -> each.name() + " " + Lsns.lsn(each.mark()))
                        .toList());
    }

    /** Cleanup's deletes: one batch of the rows below the marks, or all of them with their commit times. */
    void purge(boolean all) {
        Database was = primary();
        List<Instance> instances = new ArrayList<>(was.instances());
        instances.replaceAll(old -> old.cleaned(old.mark(), old.mark(), all ? old.mark() : old.purgedBelow()));
        long unneededBelow = was.bound();
        for (Instance instance : instances) {
            unneededBelow = Math.min(unneededBelow, instance.mark());
        }
        long mappingFrom = all ? Math.max(was.mappingFrom(), unneededBelow) : was.mappingFrom();
        past.add(new Database(was.log(), was.captured(), was.sources(), instances, mappingFrom));
        trace.add(() -> "server deletes " + (all ? "all" : "some") + " rows below the marks");
    }

    void cleanUp(long cut) {
        raiseMarks(cut, instance -> true);
        purge(true);
    }

    /** The replica is seeded anew. */
    void restore(int moment) {
        highestUndone = Math.max(highestUndone, nextLsn() - STRIDE);
        past.subList(moment + 1, past.size()).clear();
        replica = moment;
        restores++;
        forkPoint = nextLsn() - STRIDE + 1;
        connectionEra++;
        trace.add(() -> "server is restored, and forks at " + Lsns.lsn(forkPoint));
    }

    /** A restored replica cannot be told from a lagging one until its log has grown past the old positions. */
    void outgrowUndoneLog() {
        while (routesToReplica && nextLsn() <= highestUndone) {
            idleRow();
        }
    }

    int restores() {
        return restores;
    }

    void replicate(int moments) {
        replica += Math.min(moments, moment() - replica);
        trace.add(() -> "replica has captured up to " + Lsns.lsn(replica().bound()));
    }

    /** Cuts every connection. */
    void routeTo(boolean theReplica) {
        routesToReplica = theReplica;
        connectionEra++;
        trace.add(() -> "connections are cut, and new ones reach the " + (theReplica ? "replica" : "primary"));
    }

    int connectionEra() {
        return connectionEra;
    }

    History history() {
        return scenario.forkVisible
                ? new History(routesToReplica, "fork-" + restores, restores == 0 ? null : Lsns.lsn(forkPoint))
                : new History(routesToReplica, null, null);
    }

    /** An instance that has been there all along cannot bear a name that another had meanwhile. */
    private char unusedSuffix(int table) {
        return (char) IntStream.iterate('a', suffix -> suffix + 1)
                .filter(suffix ->
                        past.stream().allMatch(database -> database.named("T" + table + (char) suffix) == null))
                .findFirst()
                .orElseThrow();
    }

    private Instance newInstance(int table, char firstSuffix, int sourceObjectId, Commit enabling) {
        char suffix = firstSuffix;
        while (primary().named("T" + table + suffix) != null) {
            suffix++;
        }
        long start = enabling.lsn();
        return new Instance(
                "T" + table + suffix,
                Schemas.TABLES.get(table),
                table,
                ++objects,
                sourceObjectId,
                enabling,
                start,
                start,
                start);
    }

    private static <T> List<T> plus(List<T> list, T item) {
        List<T> longer = new ArrayList<>(list.size() + 1);
        longer.addAll(list);
        longer.add(item);
        return longer;
    }
}
