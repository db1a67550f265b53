package dev.tidemark.standin;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * One round trip, as the server received it.
 *
 * @param sql with {@code @P0}, {@code @P1} and so on where the client wrote question marks
 * @param application the connector's is "Tidemark"
 */
public record Request(String sql, List<Object> parameters, String login, String database, String application) {
    private static final Pattern DYNAMIC = Pattern.compile("sp_executesql +@P(\\d+)");

    /** Matches a request whose text, with the statements that it hands to sp_executesql, holds every one of the parts. */
    public static Predicate<Request> containing(String... parts) {
        return request -> Arrays.stream(parts)
                .allMatch(part -> request.sql().contains(part)
                        || request.dynamicSql().stream().anyMatch(text -> text.contains(part)));
    }

    /** The parameters that it runs as statements. */
    public List<String> dynamicSql() {
        return DYNAMIC.matcher(sql)
                .results()
                .map(call -> (String) parameters.get(Integer.parseInt(call.group(1))))
                .toList();
    }
}
