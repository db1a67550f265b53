package dev.tidemark.simulation;

import dev.tidemark.model.Backfill;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.Snapshot;
import dev.tidemark.records.OffsetFormat;
import java.util.HashMap;
import java.util.Map;

/** Does what the messages and the manual say, through Connect's offsets API. That needs the connector stopped. */
final class Operator {
    private final World world;

    Operator(World world) {
        this.world = world;
    }

    boolean wasToldOfGap() {
        for (int table = 0; table < world.scenario.tables; table++) {
            if (world.task().witness.wayOut(table) != null) {
                return true;
            }
        }
        return false;
    }

    /** Moves each table that has stopped at a gap to the LSN in the message, mends a bad value, and restarts the task. */
    void attend(boolean snapshotAgain) {
        world.scenario.excludesForeign |= world.task().witness.metAmbiguity();
        if (world.task().witness.metBadValue()) {
            world.scenario.unreadableEdit = 0;
        } else if (!wasToldOfGap()
                && !world.task().hasEnded()
                && !world.task().witness.metAmbiguity()
                && !world.task().witness.metFilter()) {
            return;
        }
        boolean stoppedCleanly = !world.task().isFenced() && !world.task().overlapped();
        stopConnector();
        // The manual's way out. The finding has to be stored by then, which a crash may have prevented.
        if (world.task().witness.metFilter() && stoppedCleanly) {
            world.scenario.hiddenKey = 0;
        }
        for (int table = 0; table < world.scenario.tables; table++) {
            Lsn oldest = world.task().witness.wayOut(table);
            // A message from just before a restore may name an LSN that is no more. The restart brings a new message.
            if (oldest != null && Lsns.number(oldest) < world.server.nextLsn()) {
                Offset skip = Offset.at(new Position.Before(oldest))
                        .withSnapshot(snapshotAgain ? Snapshot.REQUESTED : Snapshot.NONE);
                world.store(table, OffsetFormat.write(skip));
                world.ledger(table).skipTo(skip);
                world.ledger(table).oweFrom(Lsns.number(oldest));
                world.ledger(table).allowRepeats(Lsns.number(oldest), Long.MAX_VALUE);
                if (snapshotAgain) {
                    world.ledger(table).forgetDoubts();
                }
            }
        }
        world.startTask();
    }

    void requestSnapshot(int table) {
        stopConnector();
        if (world.stored(table) instanceof Offset stored) {
            Map<String, Object> offset = new HashMap<>(OffsetFormat.write(stored));
            offset.put("snapshot", "requested");
            world.store(table, offset);
            world.ledger(table).oweSnapshot();
            world.ledger(table).forgetDoubts();
            world.ledger(table).newRun();
        }
        world.startTask();
    }

    /** Goes back to a commit, named by its LSN or by its time, if the table is past it and has no copy under way. */
    void rewind(int table, Commit commit, boolean byTime) {
        stopConnector();
        if (world.stored(table) instanceof Offset stored
                && stored.snapshot().equals(Snapshot.NONE)
                && Lsns.number(stored.position().lsn()) >= commit.lsn()
                && !world.isUndone(stored)
                && !world.wasReplaced(table)) {
            world.store(
                    table,
                    byTime
                            ? Map.of("timestamp", commit.time().instant().toEpochMilli())
                            : OffsetFormat.write(Offset.at(new Position.Before(Lsns.lsn(commit.lsn())))));
            world.commits.countsMayChange();
            world.ledger(table).allowRepeats(byTime ? 0 : commit.lsn(), Long.MAX_VALUE);
        }
        world.startTask();
    }

    /** Puts it in the settings, in place of the table's earlier one. */
    void backfill(int table, Backfill backfill) {
        stopConnector();
        if (world.scenario.streams()) {
            world.scenario.backfills.put(table, backfill);
            world.ledger(table).backfill.ask(backfill);
        }
        world.startTask();
    }

    void restart(ReadMode mode) {
        stopConnector();
        world.scenario.readMode = mode;
        world.startTask();
    }

    private void stopConnector() {
        world.endLingering();
        world.task().stop();
    }
}
