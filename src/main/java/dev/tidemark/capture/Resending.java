package dev.tidemark.capture;

import dev.tidemark.capture.port.Report;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.Destination;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Text;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * No change row holds what a column got before its instance began. So at a switch under automatic management the rows
 * are sent again or, where a consumer would take them for new ones, the log says which records lack which column.
 */
final class Resending {
    private final Ports ports;
    private final CaptureSettings settings;
    private final Instances instances;
    private final Reporter reporter;

    Resending(Ports ports, CaptureSettings settings, Instances instances, Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.instances = instances;
        this.reporter = reporter;
    }

    boolean isSafe(TableStream stream) {
        return !isKeyless(stream) && !isOutbox(stream);
    }

    /** The offset that first names the instance also asks for the rows, so neither is stored without the other. */
    Offset ask(TableStream stream, Offset named, CaptureInstance instance, Set<Integer> gained) {
        if (isOutbox(stream)) {
            warn(
                    stream,
                    instance,
                    gained,
                    "The rows of %s are not sent again, because each would be published as a second event.");
            return named;
        }
        if (isKeyless(stream) && !stream.needsSnapshot()) {
            warn(
                    stream,
                    instance,
                    gained,
                    "The rows of %s are not sent again, because it has no key, and a consumer would take each for a new row. tidemark resnapshot sends them all the same.");
            return named;
        }
        if (ports.rules().filtersSnapshot(instance)) {
            warn(
                    stream,
                    instance,
                    gained,
                    "The rows of %s that its snapshot's filter leaves out are not sent again. A backfill can send them.");
        }
        boolean all = settings.snapshots(stream) || stream.needsSnapshot();
        reporter.say(
                Report.Kind.INSTANCE_MANAGED,
                stream,
                "The rows of " + stream.table()
                        + (all ? " will be sent again, with" : " will be sent again if they have a value in")
                        + " the columns that capture instance " + instance.name() + " adds.");
        return all
                ? named.withSnapshot(Snapshot.REQUESTED)
                : named.withBackfills(named.backfills().owingColumnsAfter(Collections.min(gained) - 1));
    }

    private void warn(TableStream stream, CaptureInstance instance, Set<Integer> gained, String whatAndWhy) {
        Optional<CaptureInstance> older =
                instances.of(stream).stream().findFirst().filter(first -> !first.isSameAs(instance));
        String lacks = ports.manager().orElseThrow().whenAdded(instance, gained, older).entrySet().stream()
                .map(column -> Text.bracket(column.getKey())
                        + column.getValue()
                                .map(lsn -> " (added at " + lsn + ")")
                                .orElse(""))
                .collect(Collectors.joining(", "));
        reporter.say(
                Report.Kind.ADDED_COLUMNS_MISSING,
                stream,
                whatAndWhy.formatted(stream.table()) + " Its records from before " + instance.startLsn() + " lack "
                        + lacks + ": neither a default nor a value written in between has been sent.");
    }

    private boolean isOutbox(TableStream stream) {
        return ports.rules().isOutbox(stream.table());
    }

    private static boolean isKeyless(TableStream stream) {
        Destination destination = stream.offset().destination();
        return destination != null && destination.key().isEmpty();
    }
}
