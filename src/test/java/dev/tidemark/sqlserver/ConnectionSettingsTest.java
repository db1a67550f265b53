package dev.tidemark.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionSettingsTest {
    @Test
    void theSocketsTimeoutAloneEndsAStalledResult() {
        assertThat(properties(Map.of()))
                .containsEntry("queryTimeout", "60")
                .containsEntry("socketTimeout", "65000")
                .doesNotContainKey("cancelQueryTimeout");
    }

    @ParameterizedTest
    @ValueSource(strings = {"socketTimeout", "SOCKETTIMEOUT", "queryTimeout"})
    void underAUsersOwnTimeoutAStalledResultIsCancelled(String timeout) {
        assertThat(properties(Map.of(timeout, "30"))).containsEntry("cancelQueryTimeout", "5");
    }

    @Test
    void smallPacketsKeepTheAccountAndYieldToTheUsersSize() {
        ConnectionSettings usual = settings(Map.of());
        assertThat(usual.withSmallPackets().driverProperties("shop")).containsEntry("packetSize", "4096");
        assertThat(usual.withSmallPackets().withTimeout(Duration.ofSeconds(8)).accountHash())
                .isEqualTo(usual.accountHash());
        assertThat(settings(Map.of("packetSize", "8000")).withSmallPackets().driverProperties("shop"))
                .containsEntry("packetSize", "8000");
    }

    private static Properties properties(Map<String, String> driver) {
        return settings(driver).driverProperties("shop");
    }

    private static ConnectionSettings settings(Map<String, String> driver) {
        return new ConnectionSettings(
                "localhost", 1433, null, "user", "password", driver, Duration.ofMinutes(1), Duration.ZERO);
    }
}
