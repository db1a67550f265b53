package dev.tidemark.cli.connector;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cli.terminal.CommandException;
import dev.tidemark.cli.terminal.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Connect's REST API, for one connector. */
public final class ConnectApi {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    /** A little over the 90 s after which a worker gives up on a request by itself. */
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(100);

    private static final int ATTEMPTS = 60;
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(500);

    /** A null offset resets the partition. */
    public record Offset(
            Map<String, Object> partition, @Nullable Map<String, Object> offset) {}

    /** A connector's or a task's. The trace is empty unless it has failed. */
    public record State(String state, String trace) {
        public boolean is(String name) {
            return state.equals(name);
        }
    }

    public record Status(State connector, List<State> tasks) {
        public boolean isStopped() {
            return connector.is("STOPPED") && tasks.isEmpty();
        }

        /** Whether the connector is meant to run, and a task that it needs does not. A failed one is told apart. */
        public boolean lacksTask() {
            return connector.is("RUNNING")
                    && (tasks.isEmpty() || tasks.stream().anyMatch(task -> !task.is("RUNNING") && !task.is("FAILED")));
        }

        /** What each trace says, with its causes. */
        public List<String> failures() {
            return Stream.concat(Stream.of(connector), tasks.stream())
                    .filter(part -> part.is("FAILED"))
                    .map(part -> Traces.messages(part.trace()))
                    .distinct()
                    .toList();
        }
    }

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();
    private final String base;
    private final @Nullable String credentials;
    private final String name;

    /** A user and password in the URL are sent as basic authentication, and never printed. */
    public ConnectApi(String url, String name) {
        URI uri = parse(url.contains("://") ? url.strip() : "http://" + url.strip());
        String authority = uri.getRawAuthority();
        this.base = uri.getScheme() + "://" + authority.substring(authority.lastIndexOf('@') + 1)
                + uri.getRawPath().replaceFirst("(/connectors)?/*$", "");
        this.credentials = uri.getUserInfo();
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** Without any user and password. */
    public String url() {
        return base;
    }

    public Map<String, String> config() {
        return ConfigFile.settings(call("GET", "/config", null), "the answer of " + base);
    }

    /** Of Kafka, or of a vendor's release of it. */
    public String version() {
        return callAt("GET", base + "/", null).path("version").asText();
    }

    public boolean exists() {
        return send(request("GET", urlOf("/status"), null)).statusCode() != 404;
    }

    /** For a message. */
    public String restartCommand() {
        return "curl -X POST '" + urlOf("/restart?includeTasks=true").replace("'", "%27") + "'";
    }

    public Status status() {
        JsonNode status = call("GET", "/status", null);
        return new Status(
                state(status.path("connector")),
                status.path("tasks").valueStream().map(ConnectApi::state).toList());
    }

    public List<Offset> offsets() {
        JsonNode offsets = call("GET", "/offsets", null).path("offsets");
        return offsets.isArray() ? Json.MAPPER.convertValue(offsets, new TypeReference<List<Offset>>() {}) : List.of();
    }

    public void alter(List<Offset> offsets) {
        call("PATCH", "/offsets", Map.of("offsets", offsets));
    }

    public void reconfigure(Map<String, String> settings) {
        call("PUT", "/config", settings);
    }

    /** What the worker, and the connector's own validation, have against these settings. */
    public List<String> validate(Map<String, String> settings) {
        return callAt(
                        "PUT",
                        base + "/connector-plugins/" + settings.get("connector.class") + "/config/validate",
                        settings)
                .path("configs")
                .valueStream()
                .flatMap(setting -> setting.at("/value/errors").valueStream())
                .map(JsonNode::asText)
                .toList();
    }

    /** The action is stop, pause or resume. The worker answers before it is done. */
    public void request(String action) {
        call("PUT", "/" + action, null);
    }

    private JsonNode call(String method, String path, @Nullable Object body) {
        return callAt(method, urlOf(path), body);
    }

    private String urlOf(String path) {
        return base + "/connectors/"
                + URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20") + path;
    }

    private JsonNode callAt(String method, String url, @Nullable Object body) {
        HttpResponse<String> response = send(request(method, url, body));
        JsonNode answer;
        try {
            answer = Json.MAPPER.readTree(response.body());
        } catch (JsonProcessingException notJson) {
            answer = null;
        }
        int code = response.statusCode();
        if (code / 100 == 2 && answer != null) {
            return answer;
        }
        String message = answer == null ? "" : answer.path("message").asText();
        throw CommandException.failed(method + " " + url + " was answered with " + code + ". " + advice(code, message));
    }

    private static String advice(int code, String message) {
        if (code == 401 || code == 403) {
            return "Put user:password@ before the host, best in the variable " + ConnectorSource.URL_VARIABLE + ".";
        }
        return message.isEmpty() ? "Is this a Connect worker, of Kafka 3.6 or later?" : message;
    }

    private HttpRequest request(String method, String url, @Nullable Object body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url))
                .timeout(REQUEST_TIMEOUT)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body == null ? "" : Json.write(body)));
        if (credentials != null) {
            byte[] secret = credentials.getBytes(StandardCharsets.UTF_8);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(secret));
        }
        return request.build();
    }

    private HttpResponse<String> send(HttpRequest request) {
        try {
            for (int attempt = 1; ; attempt++) {
                HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
                if (!isRebalancing(response) || attempt == ATTEMPTS) {
                    return response;
                }
                Thread.sleep(BETWEEN_ATTEMPTS.toMillis());
            }
        } catch (IOException error) {
            throw CommandException.failed("Cannot reach Connect at " + base + ". Check --connect.", error);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw CommandException.failed("Interrupted while waiting for Connect at " + base + ".");
        }
    }

    /** A worker that is about to rebalance answers 409 or, to some requests, 500. */
    private static boolean isRebalancing(HttpResponse<String> response) {
        return response.statusCode() == 409
                || (response.statusCode() == 500 && response.body().contains("rebalance"));
    }

    private static State state(JsonNode node) {
        return new State(node.path("state").asText(), node.path("trace").asText());
    }

    private static URI parse(String url) {
        CommandException wrong = CommandException.usage(
                "--connect takes a URL such as http://localhost:8083. Percent-encode a password in it.");
        try {
            URI uri = new URI(url);
            if (uri.getHost() == null || !List.of("http", "https").contains(uri.getScheme())) {
                throw wrong;
            }
            return uri;
        } catch (URISyntaxException quotesThePassword) {
            throw wrong;
        }
    }

    /** Returns once it has stopped. One that the worker will not restart just now, as in a rebalance, is left alone. */
    public void tryRestartTask(int task) {
        send(request("POST", urlOf("/tasks/" + task + "/restart"), null));
    }
}
