package dev.tidemark.bench;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** The check behind every run must fail whenever a record is missing, repeated, early or wrong. */
class ChecklistTest {
    private final Checklist checklist = new Checklist(3, 5, Orders::changesOf);

    @Test
    void passesEveryRecordOnce() {
        tick(3, "cu");
        tick(4, "cdt");

        assertThatCode(checklist::requireComplete).doesNotThrowAnyException();
    }

    @Test
    void findsAMissingTombstone() {
        tick(3, "cu");
        tick(4, "cd");

        assertThatThrownBy(checklist::requireComplete).hasMessageContainingAll("Missing", "id=4", "op=t");
    }

    @Test
    void findsARepeatAndAStranger() {
        assertThatThrownBy(() -> tick(3, "cuu")).hasMessageContaining("too many");
        assertThatThrownBy(() -> tick(5, "c")).hasMessageContaining("too many");
    }

    @Test
    void findsAWrongOrderAndAWrongValue() {
        assertThatThrownBy(() -> tick(3, "u")).hasMessageContaining("Expected");
        assertThatThrownBy(() -> checklist.tick(new Arrival(4, 'c', 5, "buyer4@example.com", "Customer 4")))
                .hasMessageContaining("quantity=5");
    }

    private void tick(int id, String operations) {
        operations.chars().forEach(op -> checklist.tick(Orders.expected(id, (char) op)));
    }
}
