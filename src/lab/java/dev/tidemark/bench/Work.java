package dev.tidemark.bench;

import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.testing.Relay;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestServer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a run must deliver: for each table, the records of the ids from {@code firstId} up to {@code endId}.
 *
 * @param from the commit to stream from; empty to snapshot the tables
 * @param server the way to the database, which may be over a {@link Relay}
 */
record Work(TestDatabase database, TestServer server, List<Table> tables, Optional<Lsn> from, int firstId, int endId) {
    /** One letter for each record that the key must get, in order. */
    String operationsOf(int id) {
        return from.isPresent() ? Orders.changesOf(id) : "r";
    }

    long records() {
        return tables.size()
                * IntStream.range(firstId, endId)
                        .mapToLong(id -> operationsOf(id).length())
                        .sum();
    }

    long transactions() {
        return (long) tables.size() * (endId - firstId) / Orders.IDS_A_TRANSACTION;
    }

    Work over(Relay relay) {
        return new Work(database, relay.entrance(), tables, from, firstId, endId);
    }

    /** One of so many equal shares of the tables. */
    List<Table> share(int index, int shares) {
        return tables.subList(tables.size() * index / shares, tables.size() * (index + 1) / shares);
    }
}
