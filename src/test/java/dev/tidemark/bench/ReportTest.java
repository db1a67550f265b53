package dev.tidemark.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ReportTest {
    private final Results results = new Results();
    private final Report report =
            new Report(CommandLine.populateCommand(new Options(), "--tidemark", "database.password=hunter2"), results);

    @Test
    void comparesMediansWithTheCheaperOfTunedDebeziumsConverters() {
        cpu(Contender.TIDEMARK_AVRO, 9, 2, 1);
        cpu(Contender.TIDEMARK_JSON, 4);
        cpu(Contender.DEBEZIUM_AVRO, 6);
        cpu(Contender.DEBEZIUM_JSON, 12);
        cpu(Contender.DEBEZIUM_DEFAULTS, 40);

        JsonNode json = report.json();

        assertThat(json.get("cpu_avro").asDouble()).isEqualTo(3);
        assertThat(json.at("/targets/cpu_avro/met").asBoolean()).isFalse();
        assertThat(json.at("/targets/cpu_json/met").asBoolean()).isTrue();
        assertThat(report.tables()).contains("| Tidemark, Avro | 2 (1-9) |", "| cpu_avro | 3 | at least 4 | MISSED |");
    }

    @Test
    void leavesOutWhatWasNotMeasuredAndEveryOverridesValue() {
        cpu(Contender.TIDEMARK_AVRO, 2);
        cpu(Contender.BARE_READ, 1);

        assertThat(report.json().toString()).doesNotContain("over_floor", "cpu_avro", "hunter2");
        assertThatThrownBy(() -> Chart.of(report.json())).hasMessageContaining("left out");
    }

    @Test
    void aPercentileIsTheNearestRank() {
        double[] oneToTwoHundred =
                IntStream.rangeClosed(1, 200).asDoubleStream().toArray();

        assertThat(Live.percentile(oneToTwoHundred, 99)).isEqualTo(198);
        assertThat(Live.percentile(new double[] {7}, 50)).isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource({
        "--fast, Unknown option",
        "--runs, Missing required parameter",
        "--runs 0, positive number",
        "--changes 5, multiple of 20000",
        "--only nothing, no scenario",
        "--debezium x, NAME=VALUE",
        "--url jdbc:h2:mem, Write the JDBC URL"
    })
    void refusesBadOptions(String arguments, String message) {
        assertThatThrownBy(() -> CommandLine.populateCommand(new Options(), arguments.split(" ", -1)))
                .hasMessageContaining(message);
    }

    private void cpu(Contender contender, double... runs) {
        for (double seconds : runs) {
            results.add(Scenarios.BACKLOG, contender, Map.of(Metric.WORKER_CPU_SECONDS, seconds));
        }
    }

    @Test
    void aQuickRunKeepsTheScenariosAndTheSizeThatAreNamed() {
        Options options =
                CommandLine.populateCommand(new Options(), "--only", "tasks,delay", "--changes", "40000", "--quick");

        assertThat(options.only()).containsExactlyInAnyOrder("tasks", "delay");
        assertThat(options.changes()).isEqualTo(40_000);
    }
}
