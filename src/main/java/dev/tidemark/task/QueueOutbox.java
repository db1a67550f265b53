package dev.tidemark.task;

import dev.tidemark.capture.port.Outbox;
import dev.tidemark.model.Change;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.SnapshotRow;
import dev.tidemark.model.Table;
import dev.tidemark.model.TransactionMark;
import dev.tidemark.records.RecordFactory;
import dev.tidemark.records.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Turns what capture releases into records, on the reader's thread, while the worker converts the batch before. */
final class QueueOutbox implements Outbox {
    private static final long HEARTBEAT_BYTES = 500;

    private final RecordFactory factory;
    private final RecordQueue queue;
    private final LargeRecords large;
    private final StoredPositions stored;
    private final @Nullable HeldTransaction held;
    private final @Nullable Transactions transactions;
    private Batch ready = new Batch();

    /** @param held null unless a Kafka transaction must hold whole source transactions */
    QueueOutbox(
            RecordFactory factory,
            RecordQueue queue,
            LargeRecords large,
            StoredPositions stored,
            @Nullable HeldTransaction held) {
        this.factory = factory;
        this.queue = queue;
        this.large = large;
        this.stored = stored;
        this.held = held;
        this.transactions = factory.markers()
                .map(markers -> new Transactions(factory, markers))
                .orElse(null);
    }

    @Override
    public boolean change(Change change, Offset current, Offset reached, long bytes) {
        Batch batch = batchFor(change);
        int first = batch.records.size();
        if (transactions == null) {
            factory.change(change, current, reached, batch.records);
        } else {
            transactions.change(change, current, reached, batch.records);
        }
        return account(batch, first, change.layout().table(), reached, bytes, false);
    }

    @Override
    public void snapshotRow(SnapshotRow row, Offset reached, long bytes) {
        Batch batch = batchFor(row.layout().table());
        int first = batch.records.size();
        factory.snapshotRow(row, reached, batch.records);
        account(batch, first, row.layout().table(), reached, bytes, true);
    }

    @Override
    public void heartbeat(Table table, Offset offset) {
        batchFor(table).add(factory.heartbeat(table, offset, stored.completeness(table, offset)), HEARTBEAT_BYTES);
    }

    @Override
    public void note(Note note) {
        ready.add(factory.note(note), HEARTBEAT_BYTES);
    }

    @Override
    public void recount(Change change) {
        if (transactions != null) {
            transactions.recount(change, batchFor(change).records);
        }
    }

    @Override
    public void transactionEnded() {
        if (held != null) {
            held.end(ready);
        }
        if (transactions != null) {
            int first = ready.records.size();
            transactions.end(ready.records);
            // An END stands for its BEGIN too.
            ready.bytes += 2 * HEARTBEAT_BYTES * (ready.records.size() - first);
        }
    }

    @Override
    public Optional<TransactionMark> lastMark() {
        return Objects.requireNonNull(transactions).last();
    }

    @Override
    public Lsn forgetCounts(Optional<TransactionMark> storedMark, Lsn furthest) {
        return Objects.requireNonNull(transactions).forgetCounts(storedMark, furthest);
    }

    @Override
    public void flush() {
        if (held != null) {
            held.splitIfTooLarge(ready);
        }
        if (ready.records.isEmpty()) {
            return;
        }
        try {
            queue.put(ready.records, ready.bytes);
        } catch (InterruptedException stopping) {
            // Capture has moved past this batch, so it must not go on.
            throw stop(stopping);
        }
        ready = new Batch();
    }

    /** The probe moves no offset, so it may pass the batch. The records that wait for it must not leave unjudged. */
    private void probeConverters(List<SourceRecord> waiting) {
        try {
            queue.put(new ArrayList<>(List.of(factory.heartbeats().probe())), HEARTBEAT_BYTES);
            large.awaitConverters();
        } catch (InterruptedException stopping) {
            waiting.clear();
            throw stop(stopping);
        }
    }

    private static ConnectException stop(InterruptedException stopping) {
        Thread.currentThread().interrupt();
        return new ConnectException("The task is stopping.", stopping);
    }

    private Batch batchFor(Change change) {
        return held == null ? ready : held.batchFor(change);
    }

    private Batch batchFor(Table table) {
        return held == null ? ready : held.behind(table).orElse(ready);
    }

    /** Returns whether the batch has records from {@code first} on. */
    private boolean account(Batch batch, int first, Table table, Offset reached, long bytes, boolean ofSnapshot) {
        int end = batch.records.size();
        if (end > first) {
            if (large.mayBeTooLarge(bytes)) {
                List<SourceRecord> made = batch.records.subList(first, end);
                if (large.needsConverters(made)) {
                    probeConverters(made);
                }
                large.refuseIfTooLarge(made, table, reached, ofSnapshot);
            }
            batch.bytes += bytes;
            if (large.isLarge(bytes)) {
                batch.records.subList(first, end).forEach(record -> large.watch(record, table, reached, bytes));
            }
        }
        return end > first;
    }
}
