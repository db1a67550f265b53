package dev.tidemark.size;

import dev.tidemark.cluster.Cluster;
import dev.tidemark.testing.TestServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Utils;

/** {@code ./dev size}: each scenario, or those named, through a real worker with a small heap. */
public final class Size {
    private static final Map<String, Supplier<String>> SCENARIOS = new LinkedHashMap<>();

    static {
        SCENARIOS.put("too-large", LargeValues::tooLargeForKafka);
        SCENARIOS.put("values", LargeValues::runOfTwentyMegabytes);
        SCENARIOS.put("columns", Breadth::thousandColumns);
        SCENARIOS.put("tables", Breadth::thousandTables);
        SCENARIOS.put("tenants", () -> Tenants.tenfold(Integer.getInteger("tidemark.tenants", 1_000)));
        SCENARIOS.put("stall", Backpressure::stalledBroker);
        SCENARIOS.put("interval", Backpressure::longKafkaTransactions);
        SCENARIOS.put("filter", Backpressure::everyRecordDropped);
        SCENARIOS.put("repair", () -> LostDeletes.repaired(Integer.getInteger("tidemark.deletes", 1_000_000)));
        SCENARIOS.put("tenth", () -> HugeTransaction.killedInTheMiddle(500_000));
        SCENARIOS.put("transaction", () -> HugeTransaction.killedInTheMiddle(5_000_000));
        SCENARIOS.put("ordered-tenth", () -> OrderedTransaction.killedAndCounted(500_000));
        SCENARIOS.put("ordered", () -> OrderedTransaction.killedAndCounted(5_000_000));
    }

    private Size() {}

    public static void main(String[] arguments) {
        List<String> names = arguments.length == 0 ? List.copyOf(SCENARIOS.keySet()) : List.of(arguments);
        if (!SCENARIOS.keySet().containsAll(names)) {
            System.err.println("Usage: ./dev size [SCENARIO...], of " + String.join(", ", SCENARIOS.keySet()));
            System.exit(2);
        }
        System.out.println(
                "On " + TestServer.shared() + ". Logs: " + Cluster.shared().directory());
        boolean passed = true;
        for (String name : names) {
            try {
                System.out.println("PASSED " + name + ": " + SCENARIOS.get(name).get());
            } catch (RuntimeException | AssertionError failure) {
                System.out.println("FAILED " + name + ": " + Utils.stackTrace(failure));
                passed = false;
            }
        }
        System.exit(passed ? 0 : 1);
    }
}
