package dev.tidemark.config;

import dev.tidemark.testing.Golden;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.junit.jupiter.api.Test;

/** docs/settings.md is written from the ConfigDef. {@code -Dtidemark.rewrite=true} rewrites it. */
class SettingsPageTest {
    private static final String INTRODUCTION = """
            # Settings

            This page is generated from the connector's definition. A setting that means what one of Debezium's means has
            Debezium's name. Lists forgive spaces after commas, another letter case, a trailing comma and square brackets.

            Some settings have their argument in their name, or belong to the converter:

            | Setting | Meaning |
            |---|---|
            | `driver.NAME` | The JDBC driver's property `NAME`, such as `driver.trustStore` or `driver.applicationIntent` |
            | `column.mask.*`, `column.truncate.*` | [Masks](hiding.md#masks) |
            | `backfill.NAME.tables`, `.where`, `.keys` | [Backfills](backfills.md) |
            | `key.converter.*`, `value.converter.*` | [The Avro converter](avro.md) |
            """;

    @Test
    void thePageIsCurrent() throws IOException {
        ConfigDef definition = ConnectorConfig.definition();
        StringBuilder page = new StringBuilder(INTRODUCTION);
        for (String group : definition.groups()) {
            page.append("\n## ").append(group).append("\n\n| Setting | Default | Meaning |\n|---|---|---|\n");
            definition.configKeys().values().stream()
                    .filter(key -> group.equals(key.group))
                    .forEach(key -> page.append(row(key)));
        }

        Golden.assertCurrent(Path.of("docs/settings.md"), page.toString());
    }

    private static String row(ConfigKey key) {
        String fallback = !key.hasDefault() ? "required" : key.defaultValue == null ? "" : "`" + key.defaultValue + "`";
        String allowed = String.valueOf(key.validator);
        String choices =
                allowed.matches("[a-z_-]+(, [a-z_-]+)+") ? " One of `" + allowed.replace(", ", "`, `") + "`." : "";
        return "| `%s` | %s | %s%s |\n".formatted(key.name, fallback, key.documentation.replace("<", "&lt;"), choices);
    }
}
