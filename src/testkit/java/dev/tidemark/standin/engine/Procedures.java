package dev.tidemark.standin.engine;

import dev.tidemark.standin.sql.Definition;
import dev.tidemark.standin.sql.Name;
import dev.tidemark.standin.sql.Parser;
import dev.tidemark.standin.sql.SqlError;
import dev.tidemark.standin.value.Conversion;
import dev.tidemark.standin.value.Tagged;
import dev.tidemark.standin.value.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds a system procedure and binds its arguments. */
final class Procedures {
    /** The name is null for an argument given by position, and the value for DEFAULT. */
    record Argument(@Nullable String name, @Nullable Tagged value) {}

    private record Procedure(List<Definition.ColumnSpec> parameters, Consumer<ProcedureCall> body) {}

    private static final Procedures SYSTEM = new Procedures();

    private final Map<String, Procedure> byName = new HashMap<>();

    private Procedures() {
        CdcSetup.define(this);
        CdcHelp.define(this);
        CdcJobs.define(this);
        SystemProcedures.define(this);
        CatalogProcedures.define(this);
    }

    /** Parameters are written as columns are. One marked NULL may be left out. */
    void define(String name, String parameters, Consumer<ProcedureCall> body) {
        byName.put(
                name,
                new Procedure(
                        parameters.isEmpty()
                                ? List.of()
                                : Parser.elements(parameters).columns(),
                        body));
    }

    /** Returns the parameters as the procedure left them, by name. */
    static Map<String, Tagged> call(Context context, Name name, List<Argument> arguments) {
        String key = name.last().toLowerCase(Locale.ROOT);
        Database database = context.databaseOf(name).orElseThrow(() -> Errors.noDatabase(name.database()));
        if (key.equals("sp_executesql")) {
            executeSql(context, arguments);
            return Map.of();
        }
        Procedure procedure = SYSTEM.byName.get(key);
        if (procedure == null) {
            throw key.startsWith("sp_")
                    ? SqlError.unsupported("the procedure " + name)
                    : new SqlError(2812, 16, 62, "Could not find stored procedure '" + name + "'.");
        }
        Map<String, Tagged> bound = bind(database, key, procedure.parameters(), arguments);
        context.transactions.atomically(() -> {
            procedure.body().accept(new ProcedureCall(context, database, bound));
            return 0;
        });
        return bound;
    }

    private static void executeSql(Context context, List<Argument> arguments) {
        List<String> texts = arguments.stream()
                .limit(2)
                .map(argument -> {
                    if (argument.value() == null || !argument.value().type().isUnicode()) {
                        throw new SqlError(
                                214, "Procedure expects parameter '@statement' of type 'ntext/nchar/nvarchar'.");
                    }
                    return Objects.toString(argument.value().value(), "");
                })
                .toList();
        List<Definition.ColumnSpec> parameters = texts.size() < 2
                        || texts.get(1).isBlank()
                ? List.of()
                : Parser.elements(texts.get(1).replaceAll("@(\\w+)", "[$1]")).columns();
        Map<String, Tagged> variables = new HashMap<>();
        bind(context.database(), "sp_executesql", parameters, arguments.subList(texts.size(), arguments.size()))
                .forEach((name, value) -> variables.put("@" + name, value));
        context.options.restoredAfter(() -> Interpreter.run(context, texts.isEmpty() ? "" : texts.get(0), variables));
    }

    private static Map<String, Tagged> bind(
            Database database, String procedure, List<Definition.ColumnSpec> parameters, List<Argument> arguments) {
        List<String> names = parameters.stream()
                .map(parameter -> parameter.name().toLowerCase(Locale.ROOT))
                .toList();
        Map<String, Tagged> bound = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            Argument argument = arguments.get(i);
            int place =
                    argument.name() == null ? i : names.indexOf(argument.name().substring(1));
            if (place < 0 || place >= names.size()) {
                throw place < 0
                        ? new SqlError(8145, argument.name() + " is not a parameter for procedure " + procedure + ".")
                        : new SqlError(
                                8144, "Procedure or function " + procedure + " has too many arguments specified.");
            }
            if (argument.value() != null) {
                Type type = database.type(parameters.get(place).type());
                Tagged given = argument.value();
                bound.put(
                        names.get(place),
                        new Tagged(
                                type,
                                given.value() == null
                                        ? null
                                        : Conversion.of(given.type(), type, Conversion.Mode.IMPLICIT)
                                                .apply(given.value())));
            }
        }
        for (int i = 0; i < names.size(); i++) {
            if (parameters.get(i).nullable() == null && !bound.containsKey(names.get(i))) {
                throw new SqlError(
                        201,
                        "Procedure or function '" + procedure + "' expects parameter '@" + names.get(i)
                                + "', which was not supplied.");
            }
        }
        return bound;
    }
}
