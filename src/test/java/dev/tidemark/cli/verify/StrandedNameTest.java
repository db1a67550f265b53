package dev.tidemark.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Table;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A name that was being read, and whose next name the lists did not choose. */
class StrandedNameTest extends VerifyScenario {
    private Table sales;

    /** Orders becomes Hidden, which is not chosen, and then Sales, which is. */
    private void strand(String order) {
        sales = db.table("Sales");
        start(
                "table.include.list",
                "dbo.Orders,dbo.Ticks,dbo.Sal.*",
                "commit.order",
                order,
                "table.discovery.interval.ms",
                "50");
        deliver(insert(1));
        Map<String, String> note = Map.of(
                "object", "[" + db.name() + "]." + worker.rig().offset(orders).get("source_object_id"));
        db.execute("EXEC sp_rename 'dbo.Orders', 'Hidden'");
        worker.rig()
                .await(
                        "the name to be stranded",
                        () -> worker.rig().offset(note).containsKey("stranded"));
        worker.rig().stop();
        commit("INSERT INTO Hidden VALUES (2, N'x')", "EXEC sp_rename 'dbo.Hidden', 'Sales'");
        worker.rig().restart();
        worker.rig().awaitStarted(sales);
    }

    @ParameterizedTest
    @CsvSource({"table, 0", "database, 1"})
    void statusAndDoctorReportItUntilItIsRetired(String order, int exitForSales) {
        strand(order);
        for (String command : List.of("status", "doctor")) {
            String out = worker.run(command).expect(1).out();
            assertThat(out).contains("No longer captured: " + orders + ".", "renamed to " + sales);
            assertThat(out.contains("the other tables wait")).isEqualTo(order.equals("database"));
        }
        assertThat(worker.run("status", "Sales").expect(exitForSales).out())
                .contains(exitForSales == 0 ? "streaming" : "wait for " + orders);

        worker.rig().alterOffset(orders, null);
        worker.rig().restart();

        awaitPassed(sales, commit("INSERT INTO Sales VALUES (3, N'x')"));
        assertThat(worker.run("status").expect(0).out()).doesNotContain(orders.toString());
        worker.run("doctor").expect(0);
    }
}
