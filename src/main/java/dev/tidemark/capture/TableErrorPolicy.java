package dev.tidemark.capture;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.Report;
import dev.tidemark.capture.port.TableState;
import dev.tidemark.model.CaptureInstance;
import dev.tidemark.model.InstanceLists;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.UndeliverableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Decides what a failure in one table means: try it again, snapshot it again, park it, or fail the task. */
final class TableErrorPolicy {
    private final Ports ports;
    private final CaptureSettings settings;
    private final Instances instances;
    private final StartGuard starts;
    private final Reporter reporter;

    TableErrorPolicy(Ports ports, CaptureSettings settings, Instances instances, StartGuard starts, Reporter reporter) {
        this.ports = ports;
        this.settings = settings;
        this.instances = instances;
        this.starts = starts;
        this.reporter = reporter;
    }

    /** Runs work for one table, and returns whether it succeeded. A lost connection concerns them all, and escapes. */
    boolean attempt(TableStream stream, Backoff backoff, Runnable work) {
        Instant attemptedAt = ports.now();
        try {
            work.run();
            return true;
        } catch (GapException gap) {
            gap(stream, gap);
        } catch (UndeliverableException error) {
            stop(stream, error);
        } catch (DatabaseException error) {
            switch (error.kind()) {
                case CONNECTION -> throw error;
                case CONTENTION -> retry(stream, backoff.failed(attemptedAt, ports.now()), error);
                case MISSING -> {
                    instances.listSoon();
                    retry(stream, backoff.failed(attemptedAt, ports.now()), error);
                }
                case PERMANENT -> stop(stream, new UndeliverableException(describe(stream, error), error));
            }
        }
        return false;
    }

    void missing(TableStream stream) {
        stream.enter(TableState.MISSING);
        stream.readBackoff().succeeded();
        reporter.repeat(Report.Kind.TABLE_MISSING, stream, () -> {
            Integer objectId = stream.hasOffset() ? stream.offset().sourceObjectId() : null;
            String cause = Optional.ofNullable(objectId)
                    .map(instances.names()::get)
                    .map(name -> "it was renamed to " + name + ", and was not read under its next name")
                    .orElse("it was dropped or renamed, its CDC was switched off, or the login lost the right to it"
                            + (ports.rules().instanceLists().equals(InstanceLists.NONE)
                                    ? ""
                                    : ", or the capture.instance lists allow none of its instances"));
            return stream.table() + " is no longer captured: " + cause + ". Changes after " + where(stream)
                    + " cannot be delivered. If it is gone for good, stop the connector,"
                    + " reset the table's offset and resume: see docs/operations.md.";
        });
    }

    void repeatIfParked(TableStream stream) {
        stream.whyParked().ifPresent(why -> reporter.repeat(Report.Kind.TABLE_PARKED, stream, () -> why));
    }

    private void retry(TableStream stream, Duration failingFor, DatabaseException error) {
        if (failingFor.compareTo(settings.retryTimeout()) > 0) {
            stop(stream, new UndeliverableException(describe(stream, error) + gaveUp(failingFor), error));
            return;
        }
        ports.listener().retried();
        stream.enter(TableState.RETRYING);
        reporter.repeat(Report.Kind.RETRYING, stream, () -> describe(stream, error) + " Trying again.");
    }

    static String gaveUp(Duration failingFor) {
        return " Gave up after " + failingFor.toSeconds() + " s (database.retry.timeout.ms). Remove the cause and"
                + " restart the task, which goes on from its stored offsets.";
    }

    private void gap(TableStream stream, GapException gap) {
        if (settings.snapshotMode() == SnapshotMode.WHEN_NEEDED
                && stream.entry.snapshotAllowed()
                && !stream.entry.handsOver()) {
            reporter.say(
                    Report.Kind.SNAPSHOT_AFTER_GAP,
                    stream,
                    gap.getMessage() + " Taking a new snapshot, since snapshot.mode is when_needed. Deletes inside"
                            + " the gap are not repaired: those keys keep their last value in the topic until you run tidemark repair.");
            starts.restart(stream, instances.earliest(stream).startLsn());
        } else {
            CaptureInstance earliest = instances.earliest(stream);
            Offset oldest = Offset.at(new Position.Before(earliest.startLsn()));
            if (stream.entry.handsOver()) {
                // A former name alone does not say which table is meant.
                oldest = oldest.inHistory(earliest.sourceObjectId(), null);
            }
            stop(
                    stream,
                    new GapException(
                            gap.getMessage() + "\n" + settings.gapRemedies().apply(stream.table(), oldest)));
        }
    }

    private void stop(TableStream stream, UndeliverableException error) {
        if (!settings.parkOnError()) {
            throw error;
        }
        stream.park(
                stream.table() + " is parked at " + where(stream) + " until its task restarts. " + error.getMessage());
        ports.listener().parked(stream.table(), error);
        repeatIfParked(stream);
    }

    private static String describe(TableStream stream, DatabaseException error) {
        return "Cannot read " + stream.table() + " from " + where(stream) + ". " + error.getMessage();
    }

    private static String where(TableStream stream) {
        return stream.hasOffset() ? "position " + stream.position() : "its start";
    }
}
