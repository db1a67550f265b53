package dev.tidemark.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.config.RecordRig;
import dev.tidemark.config.TransactionLimits;
import dev.tidemark.model.Change;
import dev.tidemark.model.ChangeKey;
import dev.tidemark.model.Layout;
import dev.tidemark.model.Operation;
import dev.tidemark.records.Rows;
import dev.tidemark.task.worker.RecordLimit;
import dev.tidemark.testing.LogCapture;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class QueueOutboxTest {
    private static final Layout LAYOUT = Rows.layout("id int not null key");

    @AutoClose
    private final LogCapture log = LogCapture.start();

    private final RecordQueue queue = new RecordQueue(1 << 30);
    private final LargeRecords large = new LargeRecords(new RecordLimit(Map.of(), 1 << 20));
    private final QueueOutbox outbox = new QueueOutbox(
            new RecordRig("skipped.operations=c").factory(),
            queue,
            large,
            new StoredPositions(offset -> Optional.empty()),
            null);

    @Test
    void aDeleteAndItsTombstoneLeaveInOnePollAndOnlyWhenFlushed() throws InterruptedException {
        assertThat(delete(1)).isTrue();
        assertThat(poll()).isEmpty();

        outbox.flush();

        assertThat(poll()).map(record -> record.value() == null).containsExactly(false, true);
    }

    @Test
    void aSkippedChangeSaysSoThatAHeartbeatCanCarryItsPosition() throws InterruptedException {
        assertThat(outbox.change(Rows.insert(LAYOUT, 1), RecordRig.CURRENT, RecordRig.REACHED, 1))
                .isFalse();
        outbox.heartbeat(Rows.TABLE, RecordRig.REACHED);
        outbox.flush();

        assertThat(poll()).map(SourceRecord::topic).containsExactly("p.heartbeat");
    }

    @Test
    void aBatchThatCannotBeQueuedEndsTheReader() {
        queue.fail(new IllegalStateException());
        delete(1);
        Thread.currentThread().interrupt();

        assertThatThrownBy(outbox::flush).hasMessageContaining("stopping");
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void theLargestRecordThatKafkaNeverTookIsNamedAtStop() throws InterruptedException {
        List.of(9_000_000, 100_000, 2_000_000).forEach(this::delete);
        outbox.flush();
        large.acknowledged(poll().get(0), null);
        delete(7_000_000);

        large.reportAtStop();

        assertThat(log.linesWith("large record"))
                .singleElement()
                .asString()
                .contains("[shop].[dbo].[Orders]", Rows.COMMIT.toString(), " 2000000 bytes", "max.request.size");
    }

    @Test
    void smallRecordsAreNotBlamed() throws InterruptedException {
        delete(1_000);
        outbox.flush();
        assertThat(poll()).isNotEmpty();

        large.reportAtStop();

        assertThat(log.linesWith("large record")).isEmpty();
    }

    private boolean delete(long bytes) {
        return outbox.change(Rows.delete(LAYOUT, 1), RecordRig.CURRENT, RecordRig.REACHED, bytes);
    }

    private List<SourceRecord> poll() throws InterruptedException {
        List<SourceRecord> records = queue.take(1, Duration.ZERO);
        large.handedOver(records);
        return records;
    }

    @Test
    void aTransactionThatAnEarlierOneInterruptsIsReportedAsSplit() {
        AtomicInteger splits = new AtomicInteger();
        HeldTransaction held = new HeldTransaction(
                new HeldTransaction.Room(new TransactionLimits(1 << 20, Duration.ofHours(1))),
                InstantSource.system(),
                splits::incrementAndGet);
        QueueOutbox whole = new QueueOutbox(
                new RecordRig("skipped.operations=c").factory(),
                queue,
                large,
                new StoredPositions(offset -> Optional.empty()),
                held);
        whole.change(Rows.delete(LAYOUT, 1), RecordRig.CURRENT, RecordRig.REACHED, 1);
        whole.change(Rows.delete(LAYOUT, 2), RecordRig.CURRENT, RecordRig.REACHED, 1);
        assertThat(splits).hasValue(0);

        ChangeKey earlier = new ChangeKey(Rows.COMMIT.previous(), 1, Rows.SEQVAL, Operation.DELETE);
        whole.change(
                new Change.Delete(LAYOUT, earlier, Rows.COMMITTED, new Object[] {3}),
                RecordRig.CURRENT,
                RecordRig.REACHED,
                1);

        assertThat(splits).hasValue(1);
        assertThat(log.linesWith(Rows.COMMIT.toString(), "is split", "has just joined"))
                .hasSize(1);
    }
}
