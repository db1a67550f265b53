package dev.tidemark.simulation;

import dev.tidemark.capture.SnapshotMode;
import dev.tidemark.capture.StartFrom;
import dev.tidemark.model.DatabaseNote;
import dev.tidemark.model.Offset;
import dev.tidemark.model.Table;
import dev.tidemark.model.TableNote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks that every change captured for a chosen table is in a topic or inside a reported range. What the connector
 * cannot know is excused here, case by case, and stands in docs/guarantees.md.
 */
final class Debts {
    /** What was owed of a table when it was dropped or renamed away. It is to be delivered or reported. */
    private record Claim(Subject subject, Table readAs, long from, int lastEdit) {}

    private final ConnectorWorld world;
    private final List<Claim> claims = new ArrayList<>();
    private final Set<Subject> reportedGone = new HashSet<>();
    /** The topic that Debezium has filled, for each table that was taken over. */
    private final Map<Subject, String> takenOver = new HashMap<>();

    private long boundAtCreation = -1;

    Debts(ConnectorWorld world) {
        this.world = world;
    }

    long boundAtCreation() {
        return boundAtCreation;
    }

    void written(Edit edit) {
        Subject subject = world.subjects.get(edit.table());
        if (world.isCaptured(subject)) {
            subject.undelivered.add(edit);
        }
    }

    void delivered(Edit edit) {
        world.subjects.get(edit.table()).undelivered.remove(edit);
    }

    /** To be called when tasks start, and after each change to a table while they run. */
    void review() {
        boolean creation = boundAtCreation < 0;
        boundAtCreation = creation ? world.server.primary().bound() : boundAtCreation;
        claims.removeIf(claim -> !world.setup.chooses(claim.readAs));
        for (Subject subject : world.subjects) {
            boolean captured = world.isCaptured(subject);
            boolean chosen = captured
                    && world.setup.chooses(subject.name)
                    && subject.formerNames.stream().noneMatch(world.setup::excludes);
            if (chosen && !subject.everCaptured) {
                subject.owedFrom = creation ? askedFor() : subject.owedFrom;
            } else if (chosen && !subject.chosen && isKnownByItsName(subject)) {
                subject.owedFrom = Lsns.firstOpen(((Offset) world.offsets.get(subject.name)).position());
            } else if (!chosen) {
                claim(subject);
                lapse(subject);
            }
            if (chosen && !subject.chosen && reportedGone.remove(subject)) {
                // The report stands for what was owed then, and not for what is to come.
                claims.removeIf(claim -> claim.subject == subject);
            }
            subject.chosen = chosen;
            subject.everCaptured |= captured;
        }
    }

    /** Rule 7: all of a late table is owed. */
    void enabled(Subject subject, Instance instance) {
        if (!subject.everCaptured && world.databaseNote != null) {
            subject.owedFrom = Math.min(
                    subject.owedFrom,
                    Math.max(
                            instance.enabling().lsn(),
                            world.scenario.startFrom instanceof StartFrom.AtLsn ? askedFor() : 0));
        }
    }

    /** Nothing shows that an instance ever was, unless an offset was stored while it was there. */
    void disabled(Subject subject) {
        if (subject.readAs == null) {
            excusePurged(subject);
        }
    }

    /** Nothing leads to an offset under a name that no note has borne. */
    void renamed(Subject subject) {
        boolean isGiven = world.scenario.startFrom instanceof StartFrom.AtLsn
                || world.scenario.startFrom instanceof StartFrom.Debezium;
        if (isGiven && !world.offsets.containsKey(subject.name)) {
            // Such a start is not stored ahead of its records, so nothing says that this name's topic has any.
            world.topics.doubt(subject.name);
        }
        if (world.isCaptured(subject) && !world.tableNotes.containsKey(subject.objectId)) {
            subject.renamedUnnoted = true;

            if (subject.owedByOffset) {
                lapse(subject);
            }
        }
    }

    void stored(Message.OfTable message) {
        Offset offset = message.offset();
        if (offset.sourceObjectId() == null) {
            return;
        }
        Subject subject = world.subject(offset.sourceObjectId());
        subject.readAs = message.name();
        TableNote note = world.tableNotes.get(subject.objectId);
        boolean noted = note == null || note.name().equals(message.name());
        if (subject.chosen
                && noted
                && !subject.renamedUnnoted
                && message.era() == subject.era
                && subject.owedFrom == Subject.NOTHING) {
            subject.owedFrom = Lsns.firstOpen(offset.position());
            subject.owedByOffset = true;
        }
        if (offset.destination() != null) {
            takenOver.putIfAbsent(subject, offset.destination().topic());
        }
        stored();
    }

    void stored() {
        for (Subject subject : world.subjects) {
            TableNote note = world.tableNotes.get(subject.objectId);
            subject.onRecord |= !subject.renamedUnnoted
                    && note != null
                    && subject.owns(world.offsets.get(note.name()))
                    && world.databaseNote != null
                    && world.databaseNote.tables().contains(subject.objectId);
        }
    }

    /** Until the first start is stored, any start may be the first. */
    void firstStartStored(DatabaseNote note) {
        world.subjects.stream()
                .filter(subject ->
                        subject.readAs == null && !note.firstTables().contains(subject.objectId) && subject.era > 0)
                .forEach(this::lapse);
    }

    /** A gap excuses only what the server no longer has, and the rest of a table that has lost its name for good. */
    void reportedGap(Subject owner, Subject holder) {
        Stream.of(owner, holder).filter(Objects::nonNull).forEach(this::excusePurged);
        if (owner != holder && owner != null) {
            reportedGone.add(owner);
        }
        if (owner == null) {
            world.subjects.stream()
                    .filter(subject -> !subject.formerNames.isEmpty())
                    .forEach(this::excusePurged);
        }
    }

    /** @param renamed whether the report is of a new name that is not read, which the table may have left by now */
    void reportedMissing(Table name, Subject owner, boolean renamed) {
        if (renamed) {
            lapse(owner);
        }
        world.subjects.stream()
                .filter(subject ->
                        owner == null ? name.equals(subject.readAs) || isNotedAs(subject, name) : subject == owner)
                .forEach(reportedGone::add);
    }

    /** The connector has noted a name that the lists do not choose, which the table had left since it was listed. */
    void passedOver(Subject subject) {
        lapse(subject);
    }

    /** The operator has given up what was owed. */
    void waive(Subject subject) {
        lapse(subject);
        claims.removeIf(claim -> claim.subject == subject);
    }

    /** When the connector has caught up. */
    void check() {
        for (Claim claim : claims) {
            if ((!reportedGone.contains(claim.subject) || isForgotten(claim)) && !claim.subject.chosen) {
                requireDelivered(claim.subject, claim.from, claim.lastEdit);
            }
        }
        claims.clear();
        for (Subject subject : world.subjects) {
            subject.renamedUnnoted = false;
            if (world.isCaptured(subject)) {
                subject.knownNames.add(subject.name);
            }
            if (subject.chosen) {
                requireDelivered(subject, subject.owedFrom, Integer.MAX_VALUE);
                subject.onRecord = true;
                checkReplay(subject);
            }
        }
    }

    /** A report must stand for as long as the offset that it is about. */
    private boolean isForgotten(Claim claim) {
        return claim.subject.owns(world.offsets.get(claim.readAs))
                && world.named(claim.readAs) == null
                && world.isCaptured(claim.subject)
                && world.tasks.stream().allMatch(task -> task.alarms.missing.isEmpty());
    }

    private void checkReplay(Subject subject) {
        String topic = world.setup.topic(subject.name);
        boolean filledByDebezium = world.scenario.startFrom instanceof StartFrom.Debezium
                && world.databaseNote.firstTables().contains(subject.objectId)
                && topic.equals(takenOver.get(subject));
        if (world.scenario.snapshotMode != SnapshotMode.NO_DATA && !subject.keyless && !filledByDebezium) {
            world.topics.checkReplay(
                    topic, subject, world.server.primary().sources().get(subject.index));
        }
    }

    private boolean isKnownByItsName(Subject subject) {
        return subject.owns(world.offsets.get(subject.name)) && isNotedAs(subject, subject.name);
    }

    private boolean isNotedAs(Subject subject, Table name) {
        TableNote note = world.tableNotes.get(subject.objectId);
        return note != null && note.name().equals(name);
    }

    private void claim(Subject subject) {
        if (subject.onRecord
                && subject.owedFrom != Subject.NOTHING
                && world.setup.chooses(subject.readAs)
                && !(world.isCaptured(subject) && world.setup.chooses(subject.name))) {
            claims.add(new Claim(subject, subject.readAs, subject.owedFrom, world.server.edits()));
        }
    }

    private void lapse(Subject subject) {
        if (subject.chosen || subject.everCaptured) {
            subject.era++;
        }
        subject.owedFrom = Subject.NOTHING;
    }

    private void excusePurged(Subject subject) {
        long oldest = world.server.primary().oldestLeft(subject.index);
        subject.undelivered.removeIf(edit -> edit.commit() < oldest);
    }

    private long askedFor() {
        Scenario scenario = world.scenario;
        if (scenario.debeziumStoppedAt != null) {
            return Lsns.firstOpen(scenario.debeziumStoppedAt);
        }
        if (scenario.startFrom instanceof StartFrom.AtLsn at) {
            return Lsns.number(at.lsn());
        }
        if (scenario.startFrom instanceof StartFrom.AtTime at) {
            return world.server.primary().log().stream()
                    .filter(commit -> !commit.time().instant().isBefore(at.time()))
                    .findFirst()
                    .orElseThrow()
                    .lsn();
        }
        return Subject.NOTHING;
    }

    private static void requireDelivered(Subject subject, long from, int lastEdit) {
        for (Edit edit : subject.undelivered) {
            if (edit.commit() >= from && edit.id() <= lastEdit) {
                throw new Violation(
                        Violation.Check.LOSS,
                        edit + " of " + subject + ", committed at " + Lsns.lsn(edit.commit())
                                + ", is in no topic and no report");
            }
        }
    }
}
