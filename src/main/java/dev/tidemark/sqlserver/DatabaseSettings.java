package dev.tidemark.sqlserver;

import dev.tidemark.model.ReadMode;
import java.time.ZoneId;
import java.util.Optional;

/** @param zone the server's time zone, where the settings give it */
public record DatabaseSettings(
        ConnectionSettings connection,
        ReadMode readMode,
        ColumnChoice columns,
        Optional<ZoneId> zone,
        boolean failsOnFiltering,
        Optional<Management> management) {
    /** Up to here, large packets take 20 MB in all. */
    private static final int FEW_DATABASES = 100;

    /** For a connection that stays open beside those to a connector's other databases. */
    public DatabaseSettings forOneOf(int databases) {
        return databases <= FEW_DATABASES
                ? this
                : new DatabaseSettings(
                        connection.withSmallPackets(), readMode, columns, zone, failsOnFiltering, management);
    }
}
