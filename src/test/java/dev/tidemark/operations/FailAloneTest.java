package dev.tidemark.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Table;
import dev.tidemark.sqlserver.Management;
import dev.tidemark.standin.Request;
import dev.tidemark.testing.ConnectorRig;
import dev.tidemark.testing.Settings;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestLogin;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rule 15, for databases. */
class FailAloneTest extends TenantScene {
    @Test
    void databasesThatAreOfflineOrDroppedHoldUpNeitherValidationNorTheStart() {
        Table away = tenant("away");
        Table here = tenant("here");
        insert(away, 1);
        takeOffline(away);
        assertThat(ConnectorRig.validate(settings("database.names", "away,dropped,here")))
                .isEmpty();
        assertThat(ConnectorRig.validate(settings("database.names", "away,dropped")))
                .containsOnlyKeys("database.names");

        start("database.names", "away,dropped,here");
        awaitSnapshot(here);
        insert(here, 1);
        awaitSent(here, "c 1");
        awaitMetric(beanOf("away"), "UnavailableMs", millis -> millis > 0);
        assertThat(beanOf("here").number("UnavailableMs")).isZero();
        log.awaitLine("WARN Cannot read database dropped", "Trying again");

        set(away, "ONLINE");
        awaitSent(away, "r 1");
        awaitMetric(beanOf("away"), "UnavailableMs", millis -> millis == 0);
    }

    @Test
    void aDatabaseThatRefusesIsRetriedWhileAnotherIsRead() {
        Table shut = tenant("shut");
        Table here = tenant("here");
        var denied = faults.fail(in("shut").and(Request.containing("sp_cdc_help_change_data_capture")), 916, 3);
        start("database.names", "shut,here");
        awaitSnapshot(here, shut);
        assertThat(denied.count()).isEqualTo(3);
    }

    @Test
    void aLoginThatEveryDatabaseRefusesFailsTheTask() {
        tenant("a");
        tenant("b");
        start("database.names", "a,b", "database.password", "wrong");
        assertThat(rig.awaitFailure()).hasMessageContainingAll("18456", "database.password");
    }

    @Test
    void anAbsenceFailsTheTaskAfterTheTimeoutButNeverUnderPark() {
        Table here = tenant("here");
        start("database.names", "dropped,here", "database.retry.timeout.ms", "50");
        assertThat(rig.awaitFailure()).hasMessageContainingAll("dropped", "database.retry.timeout.ms");

        rig.restart("on.table.error", "park");
        awaitMetric(beanOf("dropped"), "Retries", retries -> retries > 3);
        awaitSnapshot(here, tenant("dropped"));
    }

    @Test
    void manyDatabasesShareFewThreadsAndThoseThatHangDelayNoOther() {
        List<Table> tables = tenants(30);
        int ofTheTest = faults.openConnections();
        start(
                "database.names",
                null,
                PATTERN,
                "t[0-9]+",
                "poll.interval.ms",
                "200",
                "table.discovery.interval.ms",
                null);
        awaitSnapshot(tables.toArray(Table[]::new));
        rig.await(
                "a connection for each database, and one to master", () -> faults.openConnections() == ofTheTest + 31);
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("tidemark-" + db.name() + "-0-"))
                .hasSizeBetween(16, 23);

        try (var hold = faults.hold(
                request -> isConnectors(request) && request.database().matches("t[0-9]"))) {
            hold.awaitHeld();
            for (Table table : tables.subList(10, 30)) {
                insert(table, 1);
                awaitSent(table, "c 1");
            }
        }
    }

    private static Predicate<Request> in(String database) {
        return request -> isConnectors(request) && request.database().equals(database);
    }

    @Test
    void databasesThatLackTheContainedUserHoldUpNeitherValidationNorTheStart() {
        List<Table> tables = tenants(8);
        Table here = tables.get(7);
        of(here).execute("CREATE USER inside WITH PASSWORD = 'Ins1de-only!'", "ALTER ROLE db_owner ADD MEMBER inside");
        String[] settings = {
            "database.names", names(tables), "database.user", "inside", "database.password", "Ins1de-only!"
        };

        assertThat(ConnectorRig.validate(settings(settings))).isEmpty();
        start(settings);
        awaitSnapshot(here);
        log.awaitLine("WARN Cannot read database t0", "18456");
    }

    @Test
    void validationLooksPastAnyNumberOfAbsentDatabasesAndStillChecksTheRest() {
        tenant("here");
        String names = IntStream.range(0, 120)
                        .mapToObj(number -> "gone" + number + ",")
                        .collect(Collectors.joining()) + "here";

        assertThat(ConnectorRig.validate(settings("database.names", names))).isEmpty();
        assertThat(ConnectorRig.validate(settings("database.names", names, "message.key.columns", "dbo.stock:nope")))
                .containsKey("message.key.columns");
    }

    @Test
    void validationLooksPastDatabasesThatHang() {
        List<Table> tables = tenants(4);
        try (var hold = faults.hold(
                request -> isConnectors(request) && request.database().matches("t[0-2]"))) {
            assertThat(ConnectorRig.validate(settings("database.names", names(tables))))
                    .isEmpty();
            assertThat(hold.count()).isEqualTo(3);
        }
    }

    @Test
    void aWrongPasswordCostsFewRefusalsHoweverManyDatabasesThereAre() {
        String names = IntStream.range(0, 200).mapToObj(number -> "t" + number).collect(Collectors.joining(","));
        String[] settings = {"database.names", names, "database.password", "wrong", "on.table.error", "park"};

        assertThat(ConnectorRig.validate(settings(settings))).containsOnlyKeys("database.password");
        start(settings);
        awaitMetric(beanOf("t199"), "Retries", retries -> retries > 2);
        assertThat(faults.refusedLogins())
                .as("four, the task's own, and any beside a slow one")
                .isBetween(5L, 8L);
    }

    private List<Table> tenants(int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> tenant("t" + number))
                .toList();
    }

    private static String names(List<Table> tables) {
        return tables.stream().map(Table::database).collect(Collectors.joining(","));
    }

    @Test
    void underParkADatabaseThatLacksAGrantOrCdcHoldsUpNeitherValidationNorTheStart() {
        Table shut = tenant("shut");
        Table here = tenant("here");
        TestDatabase plain = TestDatabase.createWithoutCdc(db.server());
        TestLogin login = TestLogin.create(db.server());
        login.letInto(plain);
        login.letInto(of(shut), "GRANT SELECT ON SCHEMA::dbo TO %s");
        login.letInto(of(here), "GRANT SELECT ON SCHEMA::dbo TO %s", "GRANT SELECT ON SCHEMA::cdc TO %s");
        Map<String, String> settings = settings(
                "database.names",
                "shut,here," + plain.name(),
                "database.user",
                login.toString(),
                "database.password",
                TestLogin.PASSWORD,
                "data.query.mode",
                "direct");
        Map<String, String> parking = Settings.with(settings, "on.table.error", "park");

        assertThat(ConnectorRig.validate(settings)).containsOnlyKeys("database.names", "data.query.mode");
        assertThat(ConnectorRig.validate(Settings.with(parking, "database.names", "shut," + plain.name())))
                .isNotEmpty();
        assertThat(ConnectorRig.validate(parking)).isEmpty();
        rig = ConnectorRig.start(parking);
        awaitSnapshot(here);
        insert(shut, 1);
        insert(here, 1);
        awaitSent(here, "c 1");
    }

    @Test
    void underParkADatabaseThatRefusesTheManagingLoginDoesNotHoldUpValidation() {
        tenant("shut");
        TestLogin owner = TestLogin.create(db.server());
        owner.letInto(of(tenant("here")), "ALTER ROLE db_owner ADD MEMBER %s");
        Map<String, String> settings = settings(
                "database.names",
                "shut,here",
                Management.MODE,
                "automatic",
                Management.USER,
                owner.toString(),
                Management.SECRET,
                TestLogin.PASSWORD);

        assertThat(ConnectorRig.validate(settings).get(Management.USER))
                .singleElement()
                .asString()
                .contains("[shut]");
        assertThat(ConnectorRig.validate(Settings.with(settings, "on.table.error", "park")))
                .isEmpty();
    }
}
