package dev.tidemark.capture;

import dev.tidemark.capture.port.Chunk;
import dev.tidemark.capture.port.TableState;
import dev.tidemark.model.Change;
import dev.tidemark.model.CommitTime;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.SnapshotRow;
import dev.tidemark.model.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that capture knows of one table, so that a table joins or leaves a running capture as one object. It is also the
 * only way to move the table's position, or to send something that carries it.
 */
final class TableStream {
    private static final Duration LONGEST_RETRY_WAIT = Duration.ofSeconds(30);

    // Each of these belongs to the class that declares its type.
    final Roster.Entry entry = new Roster.Entry();
    final StartGuard.State start = new StartGuard.State();
    final HistoryCheck.State history = new HistoryCheck.State();
    final Destinations.State destination = new Destinations.State();
    final Clearance.State clearance = new Clearance.State();
    final OwnInstances.State owning = new OwnInstances.State();
    final Router.State routing = new Router.State();
    final InstanceSwitches.State switching = new InstanceSwitches.State();
    final Rotation.State rotation = new Rotation.State();
    final Streamer.State reading = new Streamer.State();
    final PageFeed.State feeding = new PageFeed.State();
    final Snapshotter.State snapshotting = new Snapshotter.State();
    final Backfiller.State backfilling = new Backfiller.State();
    final KeylessSnapshots.State keyless = new KeylessSnapshots.State();
    final Reporter.Silences silences = new Reporter.Silences();

    private final Table table;
    private final Ports ports;
    private final Backoff readBackoff = new Backoff(LONGEST_RETRY_WAIT);
    private final Backoff snapshotBackoff = new Backoff(LONGEST_RETRY_WAIT);
    private @Nullable Offset offset;
    private @Nullable TableState state;
    private @Nullable String whyParked;
    private Instant lastHeartbeatAt = Instant.MIN;

    TableStream(Table table, Ports ports) {
        this.table = table;
        this.ports = ports;
        enter(TableState.STARTING);
    }

    /** The name that its records go out under. The server's is another while a renamed table is handed over. */
    Table table() {
        return table;
    }

    void park(String why) {
        whyParked = why;
        enter(TableState.PARKED);
    }

    Optional<String> whyParked() {
        return Optional.ofNullable(whyParked);
    }

    Backoff readBackoff() {
        return readBackoff;
    }

    Backoff snapshotBackoff() {
        return snapshotBackoff;
    }

    boolean hasOffset() {
        return offset != null;
    }

    Offset offset() {
        return Objects.requireNonNull(offset);
    }

    Position position() {
        return offset().position();
    }

    boolean needsSnapshot() {
        return !(offset().snapshot() instanceof Snapshot.None);
    }

    boolean is(TableState other) {
        return state == other;
    }

    void enter(TableState newState) {
        if (state != newState) {
            state = newState;
            ports.listener().stateChanged(table(), newState);
        }
    }

    void moveTo(Offset reached) {
        offset = reached;
        ports.listener().moved(table(), reached);
    }

    void forgetOffset() {
        offset = null;
        enter(TableState.STARTING);
    }

    /** If a change cannot be delivered, the position stays on the one before it. */
    void send(List<Changes.Sized> changes, String captureInstance, ReadMode mode) {
        Offset current = offset();
        int sent = 0;
        try {
            for (Changes.Sized sized : changes) {
                Change change = sized.change();
                CommitTime time = change.commitTime();
                Offset reached = current.movedTo(
                        new Position.Inside(change.key(), captureInstance, mode), time == null ? null : time.local());
                sent += ports.outbox().change(change, current, reached, sized.bytes()) ? 1 : 0;
                current = reached;
            }
        } finally {
            moveTo(current);
            if (sent > 0) {
                ports.listener()
                        .changesSent(table(), sent, changes.get(0).change().commitTime());
            }
        }
    }

    /** Rule 8: each snapshot row carries its own key and the whole stream position. A wide chunk leaves in batches. */
    void send(Chunk chunk, String order, boolean startsSnapshot, long batchBytes) {
        List<Chunk.Row> rows = chunk.rows();
        long unflushed = 0;
        for (int i = 0; i < rows.size(); i++) {
            if (unflushed >= batchBytes) {
                ports.outbox().flush();
                unflushed = 0;
            }
            Chunk.Row row = rows.get(i);
            boolean last = chunk.last() && i == rows.size() - 1;
            Offset reached =
                    offset().withSnapshot(new Snapshot.Running(row.key(), order, destination.hidesAny(row.key())));
            SnapshotRow sent =
                    new SnapshotRow(row.layout(), row.values(), row.readAt(), startsSnapshot && i == 0, last);
            ports.outbox().snapshotRow(sent, reached, row.bytes());
            unflushed += row.bytes();
            offset = reached;
        }
    }

    void heartbeat() {
        ports.outbox().heartbeat(table(), offset());
        lastHeartbeatAt = ports.now();
    }

    /**
     * Rule 6, every table moves: Connect stores an offset only with a record that reaches Kafka, and a transform may drop
     * all the records of a busy table.
     */
    void heartbeatIfNoneSince(Instant time) {
        if (!lastHeartbeatAt.isAfter(time)) {
            heartbeat();
        }
    }
}
