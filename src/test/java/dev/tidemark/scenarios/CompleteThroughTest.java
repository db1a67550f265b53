package dev.tidemark.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.testing.ConnectorRig;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;

/** What heartbeats promise to consumers. */
class CompleteThroughTest extends Scenario {
    private final Table orders = capture("orders", "id int PRIMARY KEY");

    @Test
    void aChangeIsVouchedForOnlyOnceItsOffsetIsStored() {
        start("heartbeat.interval.ms", "20");
        rig.await("a first promise", () -> !promised().isEmpty());
        rig.holdOffsets();
        db.execute("INSERT INTO orders VALUES (1)");
        Struct source = source(next());
        Lsn commit = Lsn.parse(source.getString("commit_lsn"));
        int before = promised().size();
        rig.await("more heartbeats", () -> promised().size() > before + 3);
        assertThat(promised()).allMatch(commit::isAbove);

        rig.crash();
        rig.restart();
        rig.await("the promise", () -> promised().stream().anyMatch(lsn -> !lsn.isBelow(commit)));

        assertThat(promised()).isSorted();
        assertThat(heartbeats())
                .filteredOn(value -> commit.toString().equals(value.get("complete_through_lsn")))
                .isNotEmpty()
                .allMatch(value -> value.getInt64("complete_through_ts_ms") == source.getInt64("ts_ms") - 1);
    }

    @Test
    void aSnapshotIsUnderWayUntilItsEndIsStored() {
        db.execute("INSERT INTO orders VALUES (1), (2), (3)");
        startWithSnapshot(
                "heartbeat.interval.ms", "20", "snapshot.fetch.size", "1", "snapshot.max.rows.per.second", "5");
        rig.await("its end", () -> heartbeats().stream().anyMatch(value -> !value.getBoolean("snapshot")));

        assertThat(rig.records()).hasSize(3);
        assertThat(heartbeats().get(0).getBoolean("snapshot")).isTrue();
    }

    /** Each page is one row of a backlog, so the table is never idle before its last commit. */
    @Test
    void aBusyTablePromisesToo() {
        start("heartbeat.interval.ms", "1", "max.batch.size", "1");
        rig.stop();
        IntStream.rangeClosed(1, 1000).forEach(id -> db.execute("INSERT INTO orders VALUES (" + id + ")"));
        db.awaitCapture("dbo_orders", 1000);
        rig.restart();

        List<Lsn> commits = rig.take(1000).stream()
                .map(record -> Lsn.parse(source(record).getString("commit_lsn")))
                .toList();
        assertThat(promised()).isSorted().anyMatch(lsn -> lsn.isAbove(commits.get(0)) && lsn.isBelow(commits.get(998)));
    }

    private List<Struct> heartbeats() {
        return rig.heartbeats().stream()
                .filter(record -> record.sourcePartition().equals(ConnectorRig.partition(orders)))
                .map(Scenario::envelope)
                .toList();
    }

    private List<Lsn> promised() {
        return heartbeats().stream()
                .map(value -> value.getString("complete_through_lsn"))
                .filter(Objects::nonNull)
                .map(Lsn::parse)
                .toList();
    }
}
