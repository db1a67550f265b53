package dev.tidemark.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.model.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Connect keeps each task's config in one Kafka record, and each note in another, so neither may near 1 MB. */
class ThousandsOfTablesTest extends Scene {
    @Test
    void fourThousandTablesStartTwiceWithSmallTaskConfigs() {
        Table[] tables = IntStream.range(0, 4000)
                .mapToObj(i -> db.createCaptured("a_table_with_a_long_name_" + i, COLUMNS))
                .toArray(Table[]::new);

        start("snapshot.mode", "no_data", "tasks.max", "2", "table.discovery.interval.ms", null);
        rig.awaitStarted(tables);
        List<Map<String, String>> first = rig.taskSettings();
        rig.stop();

        Table last = tables[tables.length - 1];
        insert(last.name(), 1, 1);

        rig.restart();

        awaitSent(last, "c 1");
        assertThat(List.of(first, rig.taskSettings()))
                .allSatisfy(configs -> assertThat(configs)
                        .hasSize(2)
                        .allMatch(config -> config.toString().length() < 2000));
        assertThat(rig.partitions())
                .allMatch(partition -> rig.offset(partition).toString().length() < 100_000);
    }
}
