package dev.tidemark.capture;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.InstanceManager;
import dev.tidemark.capture.port.Report;
import dev.tidemark.capture.port.TableState;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.InstanceColumns;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.OwnInstance;
import dev.tidemark.model.SpareInstance;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rule 9, under automatic management: a table that has gained columns gets a successor, its rows are sent again, and
 * the older instance is dropped. Each step follows from the server's instances and the offset, so a crash loses none.
 */
final class Rotation {
    private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

    /** After this much of a round the streams go on. */
    private static final Duration WORK_AT_ONCE = Duration.ofSeconds(1);

    /** A table that never stops gaining columns gets a successor after so many quiet periods. */
    private static final int MOST_QUIET_PERIODS = 10;

    /** A snapshot waits no longer than this, beyond the quiet periods, for the capture job and the offset store. */
    private static final Duration LONGEST_HOLD = Duration.ofMinutes(10);

    static final class State {
        /** The wanted columns that the table has gained since its newest instance. */
        private Set<Integer> lacking = Set.of();

        private Instant lackingSince = Instant.MIN;
        private Instant changedAt = Instant.MIN;
        private Instant retryAt = Instant.MIN;
        private boolean stuck;
        private @Nullable Instant switchExpectedSince;
        private boolean holdsSnapshot;

        boolean holdsSnapshot() {
            return holdsSnapshot;
        }

        private void notice(Set<Integer> columns, Instant now) {
            if (!columns.equals(lacking)) {
                lackingSince = lacking.isEmpty() ? now : lackingSince;
                changedAt = now;
                stuck = false;
                lacking = columns;
            }
        }

        private boolean needsSuccessor(Duration quiet, Instant now) {
            return !lacking.isEmpty()
                    && (!now.isBefore(changedAt.plus(quiet))
                            || !now.isBefore(lackingSince.plus(quiet.multipliedBy(MOST_QUIET_PERIODS))));
        }

        private void expectSwitch(boolean expected, Duration quiet, Instant now) {
            switchExpectedSince = expected ? Objects.requireNonNullElse(switchExpectedSince, now) : null;
            holdsSnapshot = switchExpectedSince != null
                    && now.isBefore(switchExpectedSince
                            .plus(quiet.multipliedBy(MOST_QUIET_PERIODS))
                            .plus(LONGEST_HOLD));
        }
    }

    private final Ports ports;
    private final CaptureSettings settings;
    private final Instances instances;
    private final Reporter reporter;
    private final Resending resending;
    private Instant nextCheckAt = Instant.MIN;

    Rotation(Ports ports, CaptureSettings settings, Instances instances, Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.instances = instances;
        this.reporter = reporter;
        this.resending = new Resending(ports, settings, instances, reporter);
    }

    /**
     * Takes the steps that are due, and returns the routes whose snapshots may go on. One that the next switch would
     * start again waits for it, so that a run of migrations costs one snapshot.
     *
     * @param markedBelow whether no transaction below a commit would be counted again after a crash (rule 16)
     */
    List<Route> advance(List<Route> routes, Predicate<Lsn> markedBelow) {
        if (!isOn()) {
            return routes;
        }
        if (!ports.now().isBefore(nextCheckAt)) {
            check(routes.stream().filter(this::rotates).toList(), markedBelow);
            nextCheckAt = ports.now().plus(Collections.min(List.of(CHECK_EVERY, settings.listInterval())));
        }
        return routes.stream()
                .filter(route -> !route.stream().rotation.holdsSnapshot)
                .toList();
    }

    /** The offset that first names an instance. */
    Offset switching(TableStream stream, Offset named, CaptureInstance instance) {
        OwnInstance before = stream.offset().instance();
        Set<Integer> gained = isOn() && before != null ? gained(instance, before.columnIds()) : Set.of();
        if (gained.isEmpty()) {
            return named;
        }
        nextCheckAt = Instant.MIN;
        return resending.ask(stream, named, instance, gained);
    }

    private boolean isOn() {
        return ports.manager().isPresent() && settings.streams();
    }

    private InstanceManager manager() {
        return ports.manager().orElseThrow();
    }

    private boolean rotates(Route route) {
        TableStream stream = route.stream();
        boolean rotates = stream.hasOffset()
                && !stream.is(TableState.PARKED)
                && !stream.entry.handsOver()
                && !instances.of(stream).isEmpty();
        stream.rotation.holdsSnapshot &= rotates;
        return rotates;
    }

    private void check(List<Route> routes, Predicate<Lsn> markedBelow) {
        List<Table> switched = routes.stream()
                .filter(route -> spare(route).isPresent())
                .map(route -> route.stream().table())
                .toList();
        Map<Table, StoredOffset> stored =
                switched.isEmpty() ? Map.of() : ports.offsets().read(switched);
        Instant workUntil = ports.now().plus(WORK_AT_ONCE);
        for (Route route : routes) {
            TableStream stream = route.stream();
            State state = stream.rotation;
            try {
                look(route);
                if (ports.now().isBefore(workUntil) && !ports.now().isBefore(state.retryAt)) {
                    step(route, stored.get(stream.table()), markedBelow);
                }
            } catch (DatabaseException error) {
                state.stuck = true;
                state.holdsSnapshot = false;
                state.retryAt = ports.now().plus(settings.listInterval());
                instances.listSoon();
                reporter.repeat(
                        Report.Kind.MANAGEMENT_WAITS,
                        stream,
                        () -> "Cannot rotate the capture instances of " + stream.table() + " yet. " + error.getMessage()
                                + " Its changes are still read, from "
                                + route.instance().name() + ". Trying again.");
            }
        }
    }

    private void look(Route route) {
        State state = route.stream().rotation;
        CaptureInstance newest = newest(route);
        state.notice(lacking(newest), ports.now());
        boolean expected = (!state.lacking.isEmpty() && !state.stuck)
                || (!newest.isSameAs(route.instance())
                        && !gained(
                                        newest,
                                        ports.database()
                                                .columns(route.instance())
                                                .captured())
                                .isEmpty());
        state.expectSwitch(
                expected && resending.isSafe(route.stream()), manager().quietPeriod(), ports.now());
    }

    private void step(Route route, @Nullable StoredOffset stored, Predicate<Lsn> markedBelow) {
        TableStream stream = route.stream();
        CaptureInstance read = route.instance();
        Optional<CaptureInstance> spare = spare(route);
        if (spare.isPresent()) {
            if (stored instanceof Offset offset
                    && SpareInstance.isLeftFor(read, offset)
                    && markedBelow.test(read.startLsn())) {
                manager().drop(spare.get(), read);
                done(
                        stream,
                        "Dropped capture instance " + spare.get().name() + " of " + stream.table()
                                + ": the stored offset is in " + read.name() + ".");
            }
        } else if (read.isSameAs(newest(route))
                && stream.rotation.needsSuccessor(manager().quietPeriod(), ports.now())) {
            String name = manager().createSuccessor(read);
            done(
                    stream,
                    "Created capture instance " + name + " of " + stream.table()
                            + ", for the columns that were added after " + read.name() + ".");
        }
    }

    private void done(TableStream stream, String message) {
        stream.rotation.stuck = false;
        instances.markStale();
        reporter.say(Report.Kind.INSTANCE_MANAGED, stream, message);
    }

    /** The instance that this connector created and reads no more. */
    private Optional<CaptureInstance> spare(Route route) {
        List<CaptureInstance> ours = instances.of(route.stream());
        return ours.size() > 1 && ours.get(1).isSameAs(route.instance())
                ? Optional.of(ours.get(0)).filter(manager()::owns)
                : Optional.empty();
    }

    private CaptureInstance newest(Route route) {
        List<CaptureInstance> ours = instances.of(route.stream());
        return ours.get(ours.size() - 1);
    }

    /** Rule 13: a column that was there when the instance was created has been left out on purpose. */
    private Set<Integer> lacking(CaptureInstance instance) {
        InstanceColumns columns = ports.database().columns(instance);
        Set<Integer> added = new HashSet<>(columns.present());
        added.removeIf(id -> id <= columns.lastColumnId());
        if (!added.isEmpty()) {
            added.retainAll(manager().wantedColumns(instance));
        }
        return added;
    }

    private Set<Integer> gained(CaptureInstance instance, Set<Integer> before) {
        Set<Integer> gained = new HashSet<>(ports.database().columns(instance).captured());
        gained.removeAll(before);
        if (!gained.isEmpty()) {
            gained.retainAll(manager().wantedColumns(instance));
        }
        return gained;
    }
}
