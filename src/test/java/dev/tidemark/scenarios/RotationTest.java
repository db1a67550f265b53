package dev.tidemark.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Lsn;
import dev.tidemark.model.Table;
import dev.tidemark.records.OffsetFormat;
import dev.tidemark.standin.Hold;
import dev.tidemark.standin.Request;
import dev.tidemark.standin.RequestLog;
import dev.tidemark.standin.StandIn;
import dev.tidemark.transforms.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What automatic management does after {@code ALTER TABLE ... ADD}. */
class RotationTest extends ManagedScenario {
    private static final String ADD_AGE = "ALTER TABLE pet ADD age int NOT NULL DEFAULT 5";

    private enum Moment {
        BEFORE_CREATING,
        AFTER_CREATING,
        BEFORE_THE_SWITCH_IS_STORED,
        INSIDE_THE_SNAPSHOT,
        BEFORE_DROPPING,
        AFTER_DROPPING
    }

    @ParameterizedTest
    @EnumSource
    void defaultsAndValuesWrittenInBetweenArriveWhereverItCrashes(Moment moment) {
        useStandIn(StandIn.options());
        pets();
        manage("snapshot.fetch.size", "1");
        awaitFirstSnapshot();
        Hold creating = faults.hold(ENABLE);
        db.execute(ADD_AGE, "UPDATE pet SET age = 6 WHERE id = 1", "INSERT INTO pet VALUES (3, 30, 7)");
        creating.awaitHeld();
        crashAt(moment, creating);
        faults.reset();
        db.execute("DELETE FROM pet WHERE id = 2");
        rig.restart();

        awaitRows("[1, 10, 6]", "[3, 30, 7]");
        awaitOnlyInstance("_3");
        assertThat(rig.failure()).isNull();
    }

    @Test
    void aRunOfMigrationsCostsOneSnapshot() {
        useStandIn(StandIn.options());
        pets(", ssn int");
        db.enableCdc("pet", "@captured_column_list = N'id, qty'");
        manage();
        awaitFirstSnapshot();
        db.execute(ADD_AGE);
        log.awaitLine("Capture instance dbo_pet of", "is safe to drop");
        awaitRows("[1, 10, 5]", "[2, 20, 5]");
        db.disableCdc("pet", "dbo_pet");

        Hold creating = faults.hold(ENABLE);
        db.execute("ALTER TABLE pet ADD a int NOT NULL DEFAULT 6");
        creating.awaitHeld();
        // The column list is drawn up, so these are in neither the new instance nor its DDL history.
        db.execute("ALTER TABLE pet ADD b int NOT NULL DEFAULT 7", "ALTER TABLE pet ADD c int NOT NULL DEFAULT 8");
        creating.release();

        awaitRows("[1, 10, 5, 6, 7, 8]", "[2, 20, 5, 6, 7, 8]");
        awaitOnlyInstance("_7");
        assertThat(rig.records()).as("three snapshots of two rows").hasSize(6);
    }

    @Test
    void theSuccessorKeepsTheOptionsAndTheOmissionsOfAnInstanceThatStays() {
        pets(", ssn int, code int NOT NULL DEFAULT 0");
        db.execute("UPDATE pet SET code = id, ssn = 999", "CREATE UNIQUE INDEX by_code ON pet (code)");
        db.enableCdc(
                "pet",
                "@captured_column_list = N'id, qty, code'",
                "@role_name = N'vets'",
                "@index_name = N'by_code'",
                "@supports_net_changes = 1");
        manage();
        awaitFirstSnapshot();
        db.execute(ADD_AGE);

        awaitRows("[1, 10, 1, 5]", "[2, 20, 2, 5]");
        log.awaitLine("Capture instance dbo_pet of", "is safe to drop");
        assertThat(db.query("SELECT role_name, index_name, supports_net_changes FROM cdc.change_tables"))
                .containsExactly(List.of("vets", "by_code", true), List.of("vets", "by_code", true));

        db.execute("ALTER TABLE pet ADD weight int NOT NULL DEFAULT 8");
        log.awaitLine("WARN", "both places are taken, by dbo_pet and dbo_pet_tidemark_");
        db.execute("UPDATE pet SET qty = 11 WHERE id = 1");
        awaitRows("[1, 11, 1, 5]", "[2, 20, 2, 5]");

        db.disableCdc("pet", "dbo_pet");
        awaitRows("[1, 11, 1, 5, 8]", "[2, 20, 2, 5, 8]");
        awaitOnlyInstance("_6");
    }

    @Test
    void anotherConnectorsInstanceIsNotDropped() {
        pets();
        manage();
        awaitFirstSnapshot();
        rig.restart("name", "another");
        db.execute(ADD_AGE);

        log.awaitLine("_0 of", "is safe to drop");
        assertThat(instances("pet")).hasSize(2);
    }

    @Test
    void anAddedColumnThatASettingHidesStaysHidden() {
        pets(", old_secret int");
        manage(
                "column.exclude.list",
                "dbo.pet..*secret",
                "column.mask.with.2.chars",
                "dbo.pet.pin",
                "on.unmet.exclusion",
                "warn");
        awaitFirstSnapshot();
        db.execute("ALTER TABLE pet ADD new_secret int NOT NULL DEFAULT 999, pin varchar(9) NOT NULL DEFAULT '999'");

        rig.take(2).forEach(record -> {
            assertThat(names(after(record))).containsExactly("id", "qty", "pin");
            assertThat(after(record).get("pin")).isEqualTo("**");
        });
    }

    @ParameterizedTest
    @CsvSource({"snapshot.mode, no_data", "snapshot.include.collection.list, dbo.other"})
    void aTableThatGetsNoSnapshotSendsTheRowsThatHaveAValueInAnAddedColumn(String setting, String value) {
        useStandIn(StandIn.options());
        Table pets = pets();
        db.createCaptured("other", "id int PRIMARY KEY");
        manage(setting, value, "table.include.list", "dbo.pet,dbo.other");
        rig.awaitStarted(pets);
        Hold creating = faults.hold(ENABLE);
        db.execute(
                "ALTER TABLE pet ADD [a ]]note] varchar(max)",
                "UPDATE pet SET [a ]]note] = 'x' WHERE id = 1",
                "INSERT INTO pet VALUES (3, 30, 'y')");
        creating.awaitHeld();
        Hold testing = faults.hold(Request.containing("note] IS NOT NULL"));
        creating.release();
        testing.awaitHeld();
        rig.crash();
        faults.reset();
        rig.restart();

        awaitRows("[1, 10, x]", "[3, 30, y]");
        rig.awaitOffset(pets, offset -> offset.keySet().stream().noneMatch(field -> field.startsWith("backfill")));
        db.execute(ADD_AGE);
        awaitRows("[1, 10, x, 5]", "[2, 20, null, 5]", "[3, 30, y, 5]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"initial", "no_data"})
    void rowsThatASnapshotsFilterKeepsBackStayBack(String mode) {
        Table pets = pets();
        String overrides = "snapshot.select.statement.overrides";
        manage(
                "snapshot.mode",
                mode,
                overrides,
                "dbo.pet",
                overrides + ".dbo.pet",
                "SELECT * FROM dbo.pet WHERE id > 1");
        rig.awaitOffset(pets, offset -> offset.containsKey("instance") && !offset.containsKey("snapshot"));
        db.execute(ADD_AGE);

        log.awaitLine("WARN", "that its snapshot's filter leaves out are not sent again", "lack [age]");
        awaitRows("[2, 20, 5]");
    }

    @Test
    void anOutboxIsNotPublishedTwiceAndTheLogNamesTheRangeThatLacksTheColumn() {
        useStandIn(StandIn.options());
        Table pets = pets();
        manage("transforms", "events", "transforms.events.type", Outbox.class.getName());
        awaitFirstSnapshot();
        Hold dropping = faults.hold(DISABLE);
        db.execute(ADD_AGE);
        dropping.awaitHeld();
        Lsn added = Lsn.of(db.value(byte[].class, "SELECT ddl_lsn FROM cdc.ddl_history"));
        Lsn captured = Lsn.of(
                db.value(byte[].class, "SELECT TOP (1) start_lsn FROM cdc.change_tables ORDER BY create_date DESC"));
        dropping.release();

        log.awaitLine("WARN", "a second event", "from before " + captured + " lack [age] (added at " + added + ")");
        awaitOnlyInstance("_3");
        assertThat(rig.offset(OffsetFormat.partition(pets))).doesNotContainKeys("snapshot", "backfill_columns_after");
        assertThat(rig.records()).hasSize(2);
    }

    @Test
    void anOpenTransactionIsWaitedOutWithoutQueueingForItsLock() throws SQLException {
        useStandIn(StandIn.options());
        pets();
        manage();
        awaitFirstSnapshot();
        Hold creating = faults.hold(ENABLE);
        db.execute(ADD_AGE);
        creating.awaitHeld();
        try (Connection application = db.server().connect(db.name());
                Statement statement = application.createStatement()) {
            application.setAutoCommit(false);
            statement.execute("UPDATE pet SET age = 6 WHERE id = 1");
            creating.release();
            log.awaitLine("WARN", "Cannot rotate the capture instances", "1222");
            application.commit();
        }

        awaitRows("[1, 10, 6]", "[2, 20, 5]");
    }

    @Test
    void aTableWithNoKeyIsNotSentTwice() {
        db.execute("CREATE TABLE pet (id int, qty int)", "INSERT INTO pet VALUES (1, 10), (2, 20)");
        manage();
        awaitFirstSnapshot();
        db.execute(ADD_AGE);
        log.awaitLine("WARN", "are not sent again, because it has no key", "lack [age] (added at ");
        awaitOnlyInstance("_3");
        db.execute("INSERT INTO pet VALUES (3, 30, 7)");

        assertThat(nextChanges(1)).containsExactly("- c - (3, 30, 7)");
    }

    @Test
    void withMarkersTheOlderInstanceStaysWhileACrashCouldCountItsChangesAgain() {
        useStandIn(StandIn.options());
        pets();
        Table idle = db.createCaptured("idle", "id int PRIMARY KEY");
        manage(
                "table.include.list",
                "dbo.pet,dbo.idle",
                "provide.transaction.metadata",
                "true",
                "heartbeat.interval.ms",
                "3600000");
        awaitFirstSnapshot();
        rig.awaitOffset(idle, offset -> !offset.containsKey("snapshot"));
        db.execute("UPDATE pet SET qty = 11 WHERE id = 1", ADD_AGE);
        awaitRows("[1, 11, 5]", "[2, 20, 5]");
        RequestLog sent = faults.record();
        rig.await("five listings", () -> sent.count(Request.containing("sp_cdc_help_change_data_capture")) >= 5);
        assertThat(instances("pet")).hasSize(2);

        db.execute("INSERT INTO idle VALUES (1)");
        awaitOnlyInstance("_3");
    }

    private void crashAt(Moment moment, Hold creating) {
        switch (moment) {
            case BEFORE_CREATING -> {}
            case AFTER_CREATING -> {
                db.stopCapture();
                rig.holdOffsets();
                creating.release();
                rig.await("the successor", () -> instances("pet").size() == 2);
            }
            case BEFORE_THE_SWITCH_IS_STORED -> {
                rig.holdOffsets();
                creating.release();
                awaitRows("[1, 10, 6]", "[2, 20, 5]", "[3, 30, 7]");
                assertThat(instances("pet")).hasSize(2);
            }
            case INSIDE_THE_SNAPSHOT -> {
                Hold secondChunk = faults.hold(Request.containing("[age]", "[pet]", "[id] >"));
                creating.release();
                secondChunk.awaitHeld();
                rig.awaitOffset(db.table("pet"), offset -> offset.containsKey("snapshot_key"));
            }
            case BEFORE_DROPPING -> {
                Hold dropping = faults.hold(DISABLE);
                creating.release();
                dropping.awaitHeld();
            }
            case AFTER_DROPPING -> {
                creating.release();
                awaitOnlyInstance("_3");
            }
        }
        rig.crash();
        if (moment == Moment.AFTER_CREATING) {
            db.startCapture();
        }
    }
}
