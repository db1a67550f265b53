package dev.tidemark.config;

import dev.tidemark.model.Names;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of a connector's transforms, as far as its settings tell what it does. */
public record TransformStep(String name, Map<String, String> settings) {
    private static final String KAFKAS = "org.apache.kafka.connect.transforms.";

    public static List<TransformStep> of(Map<String, String> settings) {
        return Names.entries(text(settings, "transforms"), ',').stream()
                .map(name -> new TransformStep(name, settings))
                .toList();
    }

    /** Whether our outbox transform or Debezium's may get this topic's records. */
    public static boolean publishEvents(List<TransformStep> steps, String connectorsTopic) {
        String topic = connectorsTopic;
        for (TransformStep step : steps) {
            if (step.appliesTo(topic).orElse(true)) {
                if (step.type().matches("(.*\\.)?(Outbox|EventRouter)")) {
                    return true;
                }
                topic = step.isRegexRouter() ? step.renamed(topic) : topic;
            }
        }
        return false;
    }

    /** Without its package, if it is one of Kafka's. */
    public String type() {
        return setting("type").replace(KAFKAS, "");
    }

    /** Empty if it is not set. */
    public String setting(String own) {
        return text(settings, "transforms." + name + "." + own);
    }

    /** Empty if it depends on the record. */
    public Optional<Boolean> appliesTo(String topic) {
        if (setting("predicate").isEmpty()) {
            return Optional.of(true);
        }
        String predicate = "predicates." + setting("predicate") + ".";
        return text(settings, predicate + "type").endsWith("TopicNameMatches")
                ? Optional.of(
                        topic.matches(text(settings, predicate + "pattern")) != Boolean.parseBoolean(setting("negate")))
                : Optional.empty();
    }

    public boolean isRegexRouter() {
        return type().equals("RegexRouter");
    }

    /** What a {@code RegexRouter} makes of the topic. */
    public String renamed(String topic) {
        Matcher matcher = Pattern.compile(setting("regex")).matcher(topic);
        return matcher.matches() ? matcher.replaceFirst(setting("replacement")) : topic;
    }

    private static String text(Map<String, String> settings, String name) {
        return Objects.requireNonNullElse(settings.get(name), "").strip();
    }
}
