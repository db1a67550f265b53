package dev.tidemark.cli;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.cli.terminal.Json;
import dev.tidemark.cluster.Io;
import dev.tidemark.cluster.Run;
import dev.tidemark.model.Table;
import dev.tidemark.testing.ConnectorRig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** The part of Connect's REST API that the commands use, in front of a {@link ConnectorRig}. */
public final class RigWorker implements AutoCloseable {
    private volatile Map<String, String> settings;

    private final ConnectorRig rig;
    private final HttpServer server;
    private final List<String> writes = new CopyOnWriteArrayList<>();
    private volatile String state = "RUNNING";
    private volatile boolean refusesOffsets;
    private volatile Runnable beforeReconfiguring = () -> {};
    private volatile List<Map<String, String>> reportedTasks;
    private final AtomicInteger stopsUntilNoTask = new AtomicInteger();

    /** Returns once each table's start is stored. */
    public RigWorker(Map<String, String> settings, Table... tables) {
        this.settings = settings;

        this.rig = ConnectorRig.start(settings);
        this.server =
                Io.unchecked(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
        server.createContext("/connectors/shop/", this::answer);
        server.start();
        rig.awaitStarted(tables);
    }

    public ConnectorRig rig() {
        return rig;
    }

    public Map<String, String> settings() {
        return settings;
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public Run run(String command, Object... more) {
        return Run.of(Stream.concat(Stream.of(command, "--connect", url(), "--connector", "shop"), Stream.of(more))
                .toArray());
    }

    /** The requests that changed something, such as {@code PUT stop}. */
    public List<String> writes() {
        return writes;
    }

    /** Takes no more changes, and reports this state. As {@code RUNNING} it is a connector that has fallen behind. */
    public void halt(String reported) {
        rig.stop();
        state = reported;
    }

    /** As when a stop meets an exactly-once task that is starting: its status stays until the next stop. */
    public void keepATaskStatusPastOneStop() {
        stopsUntilNoTask.set(2);
    }

    /** Connect reports these tasks from now on, whatever the connector does. */
    public void reportTasks(List<Map<String, String>> tasks) {
        reportedTasks = tasks;
    }

    public void beforeReconfiguring(Runnable action) {
        beforeReconfiguring = action;
    }

    public void refuseOffsets() {
        refusesOffsets = true;
    }

    @Override
    public void close() {
        server.stop(0);
        rig.close();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String request = exchange.getRequestMethod() + " "
                + exchange.getRequestURI().getPath().replaceFirst(".*/", "");
        int code = 200;
        Object body;
        try {
            body = switch (request) {
                case "GET config" -> settings;
                case "GET status" -> status();
                case "GET offsets" -> offsets();
                default -> write(request, Json.MAPPER.readTree(exchange.getRequestBody()));
            };
        } catch (RuntimeException refused) {
            code = 400;
            body = Map.of("message", String.valueOf(refused.getMessage()));
        }
        byte[] bytes = Json.write(body).getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().add("Connection", "close");
        exchange.sendResponseHeaders(code, bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }

    private Object status() {
        if (reportedTasks != null) {
            return Map.of("connector", Map.of("state", state), "tasks", reportedTasks);
        }
        Throwable failure = rig.failure();
        Map<String, String> task = failure == null
                ? Map.of("state", state)
                : Map.of("state", "FAILED", "trace", Utils.stackTrace(failure));
        return Map.of(
                "connector",
                Map.of("state", state),
                "tasks",
                state.equals("STOPPED") && stopsUntilNoTask.get() <= 0 ? List.of() : List.of(task));
    }

    private Object offsets() {
        return Map.of(
                "offsets",
                rig.partitions().stream()
                        .filter(partition -> rig.offset(partition) != null)
                        .map(partition -> Map.of("partition", partition, "offset", rig.offset(partition)))
                        .toList());
    }

    private Object write(String request, JsonNode body) {
        writes.add(request);
        switch (request) {
            case "PUT stop" -> {
                halt("STOPPED");
                stopsUntilNoTask.decrementAndGet();
            }
            case "PUT pause" -> halt("PAUSED");
            case "PUT resume" -> {
                rig.restart();
                state = "RUNNING";
            }
            case "POST restart" -> rig.restart();
            case "PUT config" ->
                reconfigure(Json.MAPPER.convertValue(body, new TypeReference<Map<String, String>>() {}));
            case "PATCH offsets" -> alter(body.required("offsets"));
            default -> throw new IllegalArgumentException("Connect has no " + request);
        }
        return Map.of();
    }

    private void reconfigure(Map<String, String> wanted) {
        beforeReconfiguring.run();
        Map<String, List<String>> problems = ConnectorRig.validate(wanted);
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(problems.toString());
        }
        settings = wanted;
        rig.replaceSettings(wanted);
        if (state.equals("RUNNING")) {
            rig.restart();
        }
    }

    private void alter(JsonNode entries) {
        if (refusesOffsets || !state.equals("STOPPED")) {
            throw new IllegalStateException("The offsets are refused.");
        }
        TypeReference<Map<String, Object>> map = new TypeReference<>() {};
        Map<Map<String, ?>, Map<String, ?>> offsets = new HashMap<>();
        entries.forEach(entry -> offsets.put(
                Json.MAPPER.convertValue(entry.get("partition"), map),
                Json.MAPPER.convertValue(entry.get("offset"), map)));
        rig.alterOffsets(offsets);
    }
}
