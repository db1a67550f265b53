package dev.tidemark.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.config.TransformStep;
import dev.tidemark.testing.Settings;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RoutingTest {
    private static final String KAFKAS = "org.apache.kafka.connect.transforms.";
    private static final Map<String, String> GUARDED = Settings.of(
            "transforms", "header, route,mask",
            "transforms.header.type", KAFKAS + "InsertHeader",
            "transforms.route.type", KAFKAS + "RegexRouter",
            "transforms.route.regex", ".*\\.dbo\\.(.*)",
            "transforms.route.replacement", "shop_$1",
            "transforms.mask.type", KAFKAS + "MaskField$Value",
            "transforms.mask.predicate", "spared",
            "transforms.mask.negate", "true",
            "predicates.spared.type", KAFKAS + "predicates.TopicNameMatches",
            "predicates.spared.pattern", "shop_Orders");

    @Test
    void routersAndTopicPredicatesAreFollowed() {
        assertThat(new Routing(TransformStep.of(GUARDED)).of("t.shop.dbo.Orders"))
                .isEqualTo(new Routing.Route("shop_Orders", Shape.ENVELOPES, Optional.empty()));
        assertThat(new Routing(TransformStep.of(GUARDED)).of("t.shop.dbo.Sales"))
                .isEqualTo(new Routing.Route("shop_Sales", Shape.ENVELOPES, Optional.of("mask")));
    }

    @Test
    void aPredicateOnTheRecordCannotBeForeseen() {
        Routing routing = new Routing(TransformStep.of(
                Settings.with(GUARDED, "predicates.spared.type", KAFKAS + "predicates.RecordIsTombstone")));

        assertThat(routing.of("t.shop.dbo.Orders").changedBy()).contains("mask");
    }
}
