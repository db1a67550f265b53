package dev.tidemark.cli.verify;

import dev.tidemark.config.TransformStep;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a connector's transforms do to a topic, as far as that can be known without running them. */
final class Routing {
    private static final Set<String> HARMLESS = Set.of("InsertHeader", "DropHeaders");

    /** Where a topic's records end up, as what, and the first transform that may change them in some other way. */
    record Route(String topic, Shape shape, Optional<String> changedBy) {}

    private final List<TransformStep> steps;

    Routing(List<TransformStep> steps) {
        this.steps = steps;
    }

    Route of(String connectorsTopic) {
        String topic = connectorsTopic;
        Shape shape = Shape.ENVELOPES;
        for (TransformStep step : steps) {
            Optional<Boolean> applies = step.appliesTo(topic);
            if (HARMLESS.contains(step.type()) || applies.equals(Optional.of(false))) {
                continue;
            }
            Optional<Shape> flat = Shape.after(step.type(), step::setting);
            if (flat.isPresent() && applies.isPresent() && !shape.isFlat()) {
                shape = flat.get();
            } else if (step.isRegexRouter() && applies.isPresent()) {
                topic = step.renamed(topic);
            } else {
                return new Route(topic, shape, Optional.of(step.name()));
            }
        }
        return new Route(topic, shape, Optional.empty());
    }
}
