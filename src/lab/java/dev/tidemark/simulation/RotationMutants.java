package dev.tidemark.simulation;

import java.util.List;

/** Faults in the automatic management of capture instances. Their tests are in {@link RotationRulesTest}. */
final class RotationMutants {
    static final List<Mutant> ALL = List.of(
            new Mutant(
                    9,
                    "An instance is dropped by the position in memory",
                    "theOlderInstanceStaysUntilTheStoredOffsetHasLeftIt",
                    "capture.Rotation",
                    "stored instanceof Offset offset && SpareInstance.isLeftFor(read, offset)",
                    "SpareInstance.isLeftFor(read, stream.offset())"),
            new Mutant(
                    9,
                    "A rotation sends no row again",
                    "rowsAreSentAgainWithAnAddedColumnWhereverTheTaskCrashes",
                    "capture.Resending",
                    "named.withSnapshot(Snapshot.REQUESTED)",
                    "named"),
            new Mutant(
                    9,
                    "A rotation sends no row of a table that gets no snapshot",
                    "rowsOfATableThatGetsNoSnapshotAreSentWhereverTheTaskCrashes",
                    "capture.Resending",
                    "named.backfills().owingColumnsAfter(Collections.min(gained) - 1)",
                    "named.backfills()"),
            new Mutant(
                    9,
                    "A DBA's instance is dropped",
                    "anInstanceThatADbaCreatedIsNeverDropped",
                    "capture.Rotation",
                    ".filter(manager()::owns)",
                    ".filter(any -> true)"),
            new Mutant(
                    11,
                    "Each migration of a run costs a snapshot",
                    "aColumnThatIsAddedDuringARotationCostsNoSecondSnapshot",
                    "capture.Rotation",
                    "expected && resending.isSafe(route.stream())",
                    "false"));

    private RotationMutants() {}
}
