package dev.tidemark.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidemark.capture.port.DatabaseException;
import dev.tidemark.capture.port.DatabaseException.Kind;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginsTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final List<String> MANY =
            IntStream.range(0, 1000).mapToObj(number -> "t" + number).toList();

    private final ConnectionSettings settings = new ConnectionSettings(
            "localhost", 1433, null, "user", "secret", Map.of(), Duration.ofSeconds(1), Duration.ofSeconds(1));
    private final List<Long> failedAtSeconds = new ArrayList<>();
    private final Map<String, SQLException> errors = new HashMap<>();
    private Instant now = START;
    private final Account account = new Account(() -> now);

    @Test
    void aFirstLoginThatIsRefusedIsFinal() {
        refuse(List.of("a"));
        assertThatThrownBy(() -> Logins.primary().attempt(() -> logIn("a")))
                .isInstanceOfSatisfying(
                        DatabaseException.class,
                        error -> assertThat(error.kind()).isEqualTo(Kind.PERMANENT));
    }

    @Test
    void aTokenThatCouldNotBeFetchedMayPass() {
        Logins logins = Logins.primary();
        logins.attempt(() -> logIn("a"));
        errors.put("a", new SQLException("Failed to authenticate the user"));
        assertThatThrownBy(() -> logins.attempt(() -> logIn("a")))
                .isInstanceOfSatisfying(
                        DatabaseException.class,
                        error -> assertThat(error.kind()).isEqualTo(Kind.CONNECTION));

        errors.clear();
        now = now.plusSeconds(2);
        assertThat(logins.attempt(() -> logIn("a"))).isEqualTo("a");
    }

    @Test
    void oneDatabaseIsTriedLessAndLessOften() {
        refuse(List.of("a"));
        retryForAnHour(List.of("a"), 1);
        assertThat(failedAtSeconds).containsExactly(0L, 2L, 62L, 362L, 1322L, 2282L, 3242L);
    }

    @Test
    void aChangedPasswordCostsAThousandDatabasesFourRefusalsAndOneGoodLoginEndsTheWait() {
        assertThat(accepting(MANY)).isEqualTo(MANY);
        refuse(MANY);
        retryForAnHour(MANY, 60);
        assertThat(failedAtSeconds).containsExactly(0L, 0L, 0L, 0L, 60L, 360L, 1320L, 2280L, 3240L);

        errors.clear();
        assertThat(accepting(MANY)).isEmpty();
        account.begin(MANY);
        assertThat(accepting(MANY)).isEqualTo(MANY);
    }

    @Test
    void aNewStartCostsOneMoreRefusal() {
        refuse(MANY);
        for (int start = 0; start < 3; start++) {
            account.begin(MANY);
            accepting(MANY);
        }
        assertThat(failedAtSeconds).hasSize(4 + 2);
    }

    @ParameterizedTest
    @CsvSource({"0,999", "1,1000", "0,500", "300,700"})
    void aRunOfDatabasesThatRefuseHoldsUpNoOther(int from, int to) {
        refuse(MANY.subList(from, to));
        account.begin(MANY);
        List<String> healthy =
                MANY.stream().filter(name -> !errors.containsKey(name)).toList();

        assertThat(accepting(MANY)).isEqualTo(healthy);
        now = now.plusSeconds(2);
        assertThat(accepting(MANY)).isEqualTo(healthy);
    }

    @Test
    void aServerThatIsAwayIsTriedWithoutDelay() {
        errors.put("a", new SQLException("Connection refused", "08S01"));
        accepting(List.of("a", "a"));
        assertThat(failedAtSeconds).containsExactly(0L, 0L);
    }

    @Test
    void aLoginThatHangsHoldsUpNoOther() {
        CompletableFuture<String> began = new CompletableFuture<>();
        CompletableFuture<String> answer = new CompletableFuture<>();
        new Thread(() -> account.logIn(
                        "hangs",
                        name -> {
                            began.complete(name);
                            return answer.join();
                        },
                        session -> {}))
                .start();
        began.join();

        assertThat(logIn("a")).isEqualTo("a");
        answer.complete("late");
    }

    private void refuse(List<String> databases) {
        databases.forEach(name -> errors.put(name, new SQLException("Login failed", "S0001", SqlErrors.LOGIN_FAILED)));
    }

    private void retryForAnHour(List<String> databases, int everySeconds) {
        for (; now.isBefore(START.plusSeconds(3600)); now = now.plusSeconds(everySeconds)) {
            assertThat(accepting(databases)).isEmpty();
        }
    }

    private List<String> accepting(List<String> databases) {
        return databases.stream()
                .filter(name -> catchThrowableOfType(DatabaseException.class, () -> logIn(name)) == null)
                .toList();
    }

    private String logIn(String database) {
        return account.logIn(
                database,
                name -> {
                    if (errors.containsKey(name)) {
                        failedAtSeconds.add(Duration.between(START, now).toSeconds());
                        throw SqlErrors.translate(errors.get(name), false, settings);
                    }
                    return name;
                },
                session -> {});
    }
}
