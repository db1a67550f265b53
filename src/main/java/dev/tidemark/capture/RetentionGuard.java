package dev.tidemark.capture;

import dev.tidemark.capture.port.ChangeDatabase;
import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Report;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.ChangeKey;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.UndeliverableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Rule 5, check after reading: a change table answers a purged range with silence. So a page is released, and a
 * position moves, only if the instance's low-water mark, read after the page, has not passed where the page began.
 */
final class RetentionGuard {
    private final Ports ports;
    private final CaptureSettings settings;
    private final Instances instances;
    private final TableErrorPolicy errorPolicy;
    private final Reporter reporter;

    RetentionGuard(
            Ports ports,
            CaptureSettings settings,
            Instances instances,
            TableErrorPolicy errorPolicy,
            Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.instances = instances;
        this.errorPolicy = errorPolicy;
        this.reporter = reporter;
    }

    void checkAndRelease(List<Read> reads) {
        if (reads.isEmpty()) {
            return;
        }
        Map<CaptureInstance, Optional<Lsn>> known = new LinkedHashMap<>();
        reads.forEach(read -> known.put(read.route().instance(), read.mark()));
        Map<CaptureInstance, Lsn> marks = complete(ports.database(), known);
        for (Read read : reads) {
            TableStream stream = read.stream();
            Lsn mark = marks.get(read.route().instance());
            errorPolicy.attempt(stream, stream.readBackoff(), () -> {
                if (mark == null) {
                    throw unknownMark(read.route().instance());
                }
                if (mark.isAbove(read.from().lsn())) {
                    // Not yet a gap: another instance may cover the position. The router decides, from a new list.
                    instances.markStale();
                } else {
                    release(read);
                    stream.readBackoff().succeeded();
                }
            });
        }
        ports.outbox().flush();
    }

    /** Asks for the marks that did not come with their pages. One that the server does not know is left out. */
    static Map<CaptureInstance, Lsn> complete(ChangeDatabase database, Map<CaptureInstance, Optional<Lsn>> known) {
        Map<CaptureInstance, Lsn> marks = new HashMap<>();
        List<CaptureInstance> lacking = new ArrayList<>();
        known.forEach(
                (instance, mark) -> mark.ifPresentOrElse(lsn -> marks.put(instance, lsn), () -> lacking.add(instance)));
        if (!lacking.isEmpty()) {
            marks.putAll(database.lowWaterMarks(lacking));
        }
        return marks;
    }

    private void release(Read read) {
        TableStream stream = read.stream();
        Changes changes = read.changes();
        if (!changes.changes().isEmpty()) {
            for (Changes.Sized sized : changes.changes()) {
                warnIfUnordered(reporter, settings, stream, sized.change().key());
                stream.keyless.changeSent(sized.change());
            }
            stream.send(changes.changes(), read.route().instance().name(), settings.readMode());
        }
        if (changes.loneHalf().isPresent()) {
            throw loneHalf(read.route(), changes.loneHalf().get());
        }
        Offset reached = stream.offset();
        if (changes.rangeFinished()) {
            stream.moveTo(reached.movedTo(read.route().end(), read.endTime()));
        } else if (changes.transactionFinished()) {
            stream.moveTo(
                    reached.movedTo(new Position.Through(reached.position().lsn()), reached.commitTime()));
        }
    }

    static void warnIfUnordered(Reporter reporter, CaptureSettings settings, TableStream stream, ChangeKey row) {
        if (row.commandId() == null && settings.readMode() == ReadMode.DIRECT && !stream.reading.warnedOfOrder) {
            stream.reading.warnedOfOrder = true;
            reporter.say(
                    Report.Kind.NO_COMMAND_ID,
                    stream,
                    "Change rows of " + stream.table() + " have no __$command_id, first at " + row.startLsn()
                            + ". All are"
                            + " delivered, but their order inside a transaction may not be the server's. Patch the"
                            + " server (KB3030352) and run sys.sp_cdc_vupgrade.");
        }
    }

    static DatabaseException unknownMark(CaptureInstance instance) {
        return new DatabaseException(
                DatabaseException.Kind.MISSING,
                "sys.fn_cdc_get_min_lsn gives NULL or zeros for capture instance " + instance.name()
                        + ", so Tidemark cannot prove that nothing was purged. That is normal for some minutes after"
                        + " CDC is enabled; otherwise the login lacks SELECT on the table, or its gating role.",
                null);
    }

    static UndeliverableException loneHalf(Route route, ChangeKey row) {
        return new UndeliverableException("Capture instance " + route.instance().name() + " of "
                + route.stream().table() + " holds half an update at (" + row + "): operations 3 and 4 must come as a"
                + " pair. Something other than cleanup has removed rows from the change table. Move the table's offset"
                + " through " + row.startLsn() + " and ask for a new snapshot: see docs/operations.md.");
    }
}
