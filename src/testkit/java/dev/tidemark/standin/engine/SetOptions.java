package dev.tidemark.standin.engine;

import dev.tidemark.standin.sql.SqlError;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** What SET has changed in one session. */
final class SetOptions {
    private static final Set<String> OPTIONS_WITHOUT_EFFECT = Set.of(
            "DEADLOCK_PRIORITY",
            "TEXTSIZE",
            "ANSI_NULLS=ON",
            "ANSI_PADDING=ON",
            "ANSI_WARNINGS=ON",
            "ANSI_NULL_DFLT_ON=ON",
            "ARITHABORT",
            "CONCAT_NULL_YIELDS_NULL=ON",
            "QUOTED_IDENTIFIER=ON",
            "NUMERIC_ROUNDABORT=OFF",
            "FMTONLY=OFF",
            "LANGUAGE=US_ENGLISH");
    private static final Set<String> OPTIONS =
            Set.of("NOCOUNT", "XACT_ABORT", "IMPLICIT_TRANSACTIONS", "ISOLATION", "LOCK_TIMEOUT");

    private final Map<String, String> options = new HashMap<>(Map.of("LOCK_TIMEOUT", "-1"));

    void set(String option, String value) {
        if (OPTIONS.contains(option)) {
            options.put(option, value);
        } else if (!OPTIONS_WITHOUT_EFFECT.contains(option) && !OPTIONS_WITHOUT_EFFECT.contains(option + "=" + value)) {
            throw SqlError.unsupported("SET " + option + " " + value);
        }
    }

    /** What dynamic SQL sets lasts only until it returns. */
    void restoredAfter(Runnable dynamicSql) {
        Map<String, String> before = Map.copyOf(options);
        try {
            dynamicSql.run();
        } finally {
            options.clear();
            options.putAll(before);
        }
    }

    boolean isOn(String option) {
        return "ON".equals(options.get(option));
    }

    long lockTimeoutMillis() {
        return Long.parseLong(options.get("LOCK_TIMEOUT"));
    }

    boolean isolates(String level) {
        return level.equals(options.get("ISOLATION"));
    }
}
