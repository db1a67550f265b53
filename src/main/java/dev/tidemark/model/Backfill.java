package dev.tidemark.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request, made in the settings, to send some of a table's rows again.
 *
 * @param version changes whenever the rows that are asked for do. An offset holds it in place of any SQL or key.
 */
public record Backfill(String name, String version, Rows rows) {
    public static final String PREFIX = "backfill.";

    /** The name of the one that a rotation asks for. No setting can give it. */
    public static final String ADDED_COLUMNS = "added.columns";

    /** Which rows are asked for. */
    public sealed interface Rows {}

    /** Those for which a T-SQL predicate is true. */
    public record Where(String predicate) implements Rows {
        public static final Where ALL = new Where("1 = 1");
    }

    /** Those with a value in a captured column whose id is above this one. */
    public record WithColumnsAfter(int columnId) implements Rows {}

    /** Those with these record keys. Each gives its columns' values as they were typed. */
    public record Keys(List<Map<String, @Nullable String>> keys) implements Rows {
        /** Keys are row values, which stay out of logs. */
        @Override
        public String toString() {
            return keys.size() + " keys";
        }
    }

    /** The setting that says which rows. */
    public String setting() {
        return PREFIX + name + (rows instanceof Keys ? ".keys" : rows.equals(Where.ALL) ? ".tables" : ".where");
    }
}
