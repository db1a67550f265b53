package dev.tidemark.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.capture.CommitOrder;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rule 11 under rule 16: a table with no change costs no statement of its own. */
class OrderedCostTest extends Script {
    @ParameterizedTest
    @EnumSource(names = {"DATABASE", "MARKED"})
    void idleTablesShareTheirStatements(CommitOrder order) {
        scenario.tables = 40;
        scenario.order = order;
        start();
        rounds(2);
        assertThat(statementsOf(3)).containsExactly(Step.BOUND, Step.BOUND, Step.BOUND);

        put(1);
        assertThat(statementsOf(1)).containsExactly(Step.BOUND, Step.PROBE, Step.PAGE, Step.NEXT_ROW, Step.MARKS);
        assertThat(topic()).containsExactly("1=1");
    }

    private List<Step> statementsOf(int rounds) {
        return stepsOf(() -> rounds(rounds)).stream()
                .filter(step -> step != Step.STORED_OFFSETS)
                .toList();
    }
}
