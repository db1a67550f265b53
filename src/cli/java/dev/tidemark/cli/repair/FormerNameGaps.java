package dev.tidemark.cli.repair;

import dev.tidemark.capture.StartFrom;
import dev.tidemark.cli.connector.Stored;
import dev.tidemark.cli.connector.Tables;
import dev.tidemark.cli.replay.Replay;
import dev.tidemark.cli.replay.ReplayWatch;
import dev.tidemark.cli.terminal.Output;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A renamed table's unread changes go out under its former name. A gap in those keeps the new name from starting. */
final class FormerNameGaps {
    private FormerNameGaps() {}

    /** For each former name of those tables that is in a gap, the offset before the oldest change that is left. */
    static Map<Table, Offset> skips(ConnectorConfig config, List<Table> tables, Stored stored, Output output)
            throws InterruptedException {
        Map<Table, Offset> skips = new TreeMap<>();
        List<Table> unstarted = tables.stream()
                .filter(table -> !stored.offsets().containsKey(table))
                .toList();
        for (List<Table> ofDatabase : Tables.byDatabase(unstarted)) {
            ReplayWatch now = Replay.lookOn(config, ofDatabase, stored, output);
            Map<Integer, Table> inGap = new HashMap<>();
            for (Table name : now.names()) {
                if (now.of(name).isInGap()
                        && stored.offsets().get(name) instanceof Offset offset
                        && offset.sourceObjectId() != null) {
                    inGap.put(offset.sourceObjectId(), name);
                }
            }
            if (inGap.isEmpty()) {
                continue;
            }
            ReplayWatch oldest = Replay.lookFrom(config, ofDatabase, new StartFrom.Earliest(), stored, output);
            for (Table table : ofDatabase) {
                oldest.of(table)
                        .start()
                        .ifPresent(start -> inGap.forEach((objectId, former) -> {
                            if (start.isOf(objectId)) {
                                // The start's topic and key are the new name's.
                                skips.put(
                                        former,
                                        Offset.at(start.position())
                                                .inHistory(objectId, null)
                                                .withBackfills(stored.backfills(former)));
                            }
                        }));
            }
        }
        return skips;
    }
}
