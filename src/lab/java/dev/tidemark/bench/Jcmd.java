package dev.tidemark.bench;

import dev.tidemark.cluster.Io;
import dev.tidemark.cluster.JavaProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The JDK's diagnostic commands. */
public final class Jcmd {
    private Jcmd() {}

    public static String run(JavaProcess target, String... command) {
        List<String> line = new ArrayList<>();
        line.add(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString());
        line.add(String.valueOf(target.pid()));
        line.addAll(List.of(command));
        return Io.run(target.logFile().getParent(), line);
    }
}
