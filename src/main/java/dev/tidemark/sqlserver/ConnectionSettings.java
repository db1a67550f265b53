package dev.tidemark.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach the server. Everything goes to the driver as a property, so no text is ever parsed as part of a URL.
 *
 * @param port null where the server is asked for a named instance's port
 * @param driver the user's own driver properties, which override our defaults
 */
public record ConnectionSettings(
        String hostname,
        @Nullable Integer port,
        @Nullable String instance,
        @Nullable String user,
        @Nullable String password,
        Map<String, String> driver,
        Duration queryTimeout,
        Duration lockTimeout) {
    private static final String URL = "jdbc:sqlserver://";
    private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(5);
    /** The driver takes no more. */
    private static final Duration LONGEST_QUERY_TIMEOUT = Duration.ofSeconds(65_535);

    private static final Pattern IDENTITY = Pattern.compile("(?i)user(name)?|uid|password|accessToken.*");
    private static final Pattern TIMEOUT = Pattern.compile("(?i)(socket|query)Timeout");
    private static final Pattern SECRET = Pattern.compile("(?i).*(password|secret|token)");

    /** The driver takes these, but does not list them. */
    private static final Set<String> UNLISTED =
            Set.of("accesstoken", "username", "server", "port", "domainname", "uid", "trusted_connection");

    /** Why a user may not set this driver property so, if there is a reason. */
    public static Optional<String> objection(String property, String value) {
        String name = property.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(
                switch (name) {
                    case "database", "databasename" -> "Name databases in database.names.";
                    case "connectretrycount" ->
                        only("0", value, "a silent reconnect would hide a failover or a restore from the connector");
                    case "responsebuffering" -> only("adaptive", value, "memory would not be bounded");
                    case "selectmethod" -> only("direct", value, "the connector pages by key, with no cursor");
                    case "vectortypesupport" -> only("off", value, "vectors are read as text");
                    default ->
                        UNLISTED.contains(name) || isListed(name)
                                ? null
                                : "The JDBC driver has no such property, and would ignore it. Check its spelling.";
                });
    }

    /** The same, but quick to give up: for a check that someone is waiting on. The user's loginTimeout stands. */
    public ConnectionSettings withTimeout(Duration timeout) {
        Map<String, String> quick = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        quick.putAll(driver);
        quick.putIfAbsent("loginTimeout", seconds(timeout));
        return new ConnectionSettings(hostname, port, instance, user, password, quick, timeout, lockTimeout);
    }

    /** The driver keeps about 13 packets' worth of buffers for each connection. The user's packetSize stands. */
    ConnectionSettings withSmallPackets() {
        Map<String, String> lean = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        lean.putAll(driver);
        lean.putIfAbsent("packetSize", "4096");
        return new ConnectionSettings(hostname, port, instance, user, password, lean, queryTimeout, lockTimeout);
    }

    ConnectionSettings withQueriesLongerBy(Duration more) {
        Duration timeout = Collections.min(List.of(queryTimeout.plus(more), LONGEST_QUERY_TIMEOUT));
        return new ConnectionSettings(hostname, port, instance, user, password, driver, timeout, lockTimeout);
    }

    /** For creating and dropping instances, which only the primary can. With no user, the login stays the same. */
    public ConnectionSettings forManagement(@Nullable String otherUser, @Nullable String otherPassword) {
        Map<String, String> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        kept.putAll(driver);
        kept.remove("applicationIntent");
        if (otherUser != null) {
            kept.keySet().removeIf(IDENTITY.asMatchPredicate());
        }
        return new ConnectionSettings(
                hostname,
                port,
                instance,
                otherUser == null ? user : otherUser,
                otherUser == null ? password : otherPassword,
                kept,
                queryTimeout,
                Management.LOCK_TIMEOUT);
    }

    ConnectionSettings withLockTimeout(Duration timeout) {
        return new ConnectionSettings(hostname, port, instance, user, password, driver, queryTimeout, timeout);
    }

    /** The same for all settings that log in to one server with the same credentials. */
    int accountHash() {
        Map<String, String> identity = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        identity.putAll(driver);
        identity.remove("loginTimeout");
        identity.remove("packetSize");
        return Objects.hash(toString(), user, password, identity);
    }

    Connection open(String database) throws SQLException {
        return new SQLServerDriver().connect(URL, driverProperties(database));
    }

    Properties driverProperties(String database) {
        Map<String, @Nullable String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.put("serverName", hostname);
        all.put("portNumber", port == null ? null : port.toString());
        all.put("instanceName", instance);
        all.put("databaseName", database);
        all.put("user", user);
        all.put("password", password);
        all.put("applicationName", "Tidemark");
        all.put("encrypt", "true");
        all.put("trustServerCertificate", "false");
        // Rule 10: every new connection must be ours, so that the position is checked again.
        all.put("connectRetryCount", "0");
        all.put("vectorTypeSupport", "off");
        // The most that an encrypted connection allows is 16,383.
        all.put("packetSize", "16000");
        // No call may hang: a slow statement is cancelled, and a peer that does not answer even that is dropped.
        all.put("loginTimeout", "15");
        all.put("queryTimeout", seconds(queryTimeout));
        all.put("socketTimeout", Long.toString(queryTimeout.plus(CANCEL_TIMEOUT).toMillis()));
        // This cancels a result that stalls midway, at the cost of a timer for every packet. Our own socket timeout
        // ends that wait at the same moment, so only a user's timeouts need it.
        if (driver.keySet().stream().anyMatch(TIMEOUT.asMatchPredicate())) {
            all.put("cancelQueryTimeout", seconds(CANCEL_TIMEOUT));
        }
        all.putAll(driver);
        Properties properties = new Properties();
        all.forEach((name, value) -> {
            if (value != null) {
                properties.setProperty(name, value);
            }
        });
        return properties;
    }

    /** The text without any password or token of ours, should the driver or the server have echoed one. */
    String withoutSecrets(String text) {
        List<String> secrets = new ArrayList<>(List.of(Objects.requireNonNullElse(password, "")));
        driver.forEach((name, value) -> secrets.add(SECRET.matcher(name).matches() ? value : ""));
        String clean = text;
        for (String secret : secrets) {
            String alone = "(?<![\\p{L}\\p{N}])" + Pattern.quote(secret) + "(?![\\p{L}\\p{N}])";
            clean = secret.isEmpty() ? clean : clean.replaceAll(alone, "[hidden]");
        }
        return clean;
    }

    /** The server's address, and no secret. */
    @Override
    public String toString() {
        return hostname + (instance == null ? "" : "\\" + instance) + (port == null ? "" : ":" + port);
    }

    private static @Nullable String only(String allowed, String value, String otherwise) {
        return value.strip().equalsIgnoreCase(allowed) ? null : "It must stay " + allowed + ": " + otherwise + ".";
    }

    private static boolean isListed(String name) {
        try {
            return Arrays.stream(new SQLServerDriver().getPropertyInfo(URL, new Properties()))
                    .anyMatch(known -> known.name.equalsIgnoreCase(name));
        } catch (SQLException error) {
            throw new IllegalStateException("The JDBC driver cannot list its properties.", error);
        }
    }

    private static String seconds(Duration duration) {
        return Long.toString(Math.max(1, duration.plusMillis(999).toSeconds()));
    }
}
