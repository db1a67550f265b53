package dev.tidemark.operations;

import static dev.tidemark.records.Rows.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.capture.Capture;
import dev.tidemark.capture.CaptureSettings;
import dev.tidemark.capture.CommitOrder;
import dev.tidemark.capture.Ports;
import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.SnapshotPermit;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.capture.port.CaptureListener;
import dev.tidemark.capture.port.Outbox;
import dev.tidemark.capture.port.Report;
import dev.tidemark.capture.port.Share;
import dev.tidemark.cli.replay.MemoryOffsets;
import dev.tidemark.config.ConnectorConfig;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Position;
import dev.tidemark.model.ReadMode;
import dev.tidemark.model.StoredOffset;
import dev.tidemark.model.Table;
import dev.tidemark.sqlserver.SqlServerDatabase;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Drives capture by hand, on a clock of its own, since a task's reports are a minute apart. */
class RepeatedReportsTest extends Scene {
    private final List<Report.Kind> reports = new ArrayList<>();
    private Instant now = Instant.EPOCH;

    @Test
    void aParkedTableAndAMissingOneAreReportedOnceAMinute() {
        Table purged = db.createCaptured("purged", COLUMNS);
        insert("purged", 1, 1);
        db.awaitCapture("dbo_purged", 1);
        MemoryOffsets offsets = new MemoryOffsets(Map.of());
        StoredOffset longAgo = Offset.at(new Position.Through(Lsn.parse("00000000:00000000:0001")));
        offsets.store(purged, longAgo);
        offsets.store(db.table("gone"), longAgo);
        ConnectorConfig config = new ConnectorConfig(settings("table.include.list", "dbo.purged,dbo.gone"));
        Outbox nothingIsSent = (Outbox) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Outbox.class}, (outbox, call, arguments) -> {
                    assertThat(call.getName()).isIn("flush", "note");
                    return null;
                });
        CaptureListener listener = new CaptureListener() {
            @Override
            public void reported(Report report) {
                reports.add(report.kind());
            }
        };

        try (SqlServerDatabase database = new SqlServerDatabase(config.database(), db.name(), () -> {});
                Capture capture = new Capture(
                        parking(),
                        new Ports(
                                database,
                                config.rules(config.recordFactory("", 0)),
                                offsets,
                                nothingIsSent,
                                listener,
                                new SnapshotPermit(0),
                                () -> now))) {
            for (int round = 0; round < 5; round++) {
                capture.round();
                now = now.plusSeconds(30);
            }
        }

        assertThat(reports).filteredOn(Report.Kind.TABLE_PARKED::equals).hasSize(3);
        assertThat(reports).filteredOn(Report.Kind.TABLE_MISSING::equals).hasSize(3);
    }

    private CaptureSettings parking() {
        Duration minute = Duration.ofMinutes(1);
        return new CaptureSettings(
                db.name(),
                Share.WHOLE,
                new StartFrom.Latest(),
                SnapshotMode.INITIAL,
                ReadMode.DIRECT,
                1,
                1,
                1,
                1,
                minute,
                minute,
                minute,
                minute,
                true,
                (table, oldest) -> "",
                CommitOrder.TABLE);
    }
}
