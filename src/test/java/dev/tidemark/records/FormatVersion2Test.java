package dev.tidemark.records;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.config.RecordRig;
import dev.tidemark.model.BackfillLog;
import dev.tidemark.model.DatabaseNote;
import dev.tidemark.model.Destination;
import dev.tidemark.model.Lsn;
import dev.tidemark.model.Note;
import dev.tidemark.model.Offset;
import dev.tidemark.model.OwnInstance;
import dev.tidemark.model.Snapshot;
import dev.tidemark.model.Table;
import dev.tidemark.model.TableNote;
import dev.tidemark.model.TransactionMark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Users store these offsets and notes. Add fixtures for a new format; never edit these. */
class FormatVersion2Test {
    private static final Path FIXTURES = Path.of("src/test/resources/formats/v2");
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void offsets() throws IOException {
        Offset through = RecordRig.REACHED
                .movedTo(RecordRig.REACHED.position(), LocalDateTime.parse("2026-03-03T10:00"))
                .inHistory(901578250, null);
        List<Offset> expected = List.of(
                through.sentTo(new Destination("shop.shop.dbo.Orders", "")),
                through.sentTo(new Destination("shop.shop.dbo.Orders", "region string, id int32"))
                        .withSnapshot(new Snapshot.Running(List.of(new Snapshot.KeyPart("id", "42")), "[id] int desc")),
                through.sentTo(null).readFrom(new OwnInstance("dbo_Orders_v2", Set.of(1, 2, 3, 7), 9)),
                through.countingAfter(Rows.COMMIT));

        List<Map<String, Object>> stored = lines("offsets.jsonl");

        assertThat(stored).map(OffsetFormat::read).isEqualTo(expected);
        assertThat(JSON.writeValueAsString(
                        expected.stream().map(OffsetFormat::write).toList()))
                .isEqualTo(JSON.writeValueAsString(stored));
    }

    @Test
    @SuppressWarnings("unchecked") // Each line holds a partition and an offset.
    void notes() throws IOException {
        TableNote first = TableNote.first(901578250, Rows.TABLE, true);
        Table odd = new Table("shop", "a,b", "x].[y");
        List<Note> expected = List.of(
                new DatabaseNote("shop", Lsn.ZERO, null, Set.of(), Set.of()),
                new DatabaseNote(
                        "shop", Rows.COMMIT, LocalDateTime.parse("2026-03-03T10:00"), Set.of(7), Set.of(7, 901578250)),
                first,
                first.renamed(odd, null)
                        .renamed(new Table("shop", "dbo", "Sales"), new TableNote.Handover(odd, Rows.COMMIT)),
                TableNote.first(7, new Table("shop", "dbo", "Pets"), true)
                        .readFrom(new OwnInstance("dbo_Pets", Set.of(1, 2, 3, 5), 6)),
                first.renamed(odd, null).stranding(Rows.TABLE));

        List<Map<String, Object>> stored = lines("notes.jsonl");

        assertThat(stored)
                .map(line ->
                        NoteFormat.read((Map<String, ?>) line.get("partition"), (Map<String, ?>) line.get("offset")))
                .isEqualTo(expected);
        assertThat(JSON.writeValueAsString(
                        expected.stream().map(NoteFormat::write).toList()))
                .isEqualTo(JSON.writeValueAsString(
                        stored.stream().map(line -> line.get("offset")).toList()));
    }

    @Test
    void markerOffsets() throws IOException {
        List<TransactionMark> marks = List.of(
                new TransactionMark(Rows.COMMIT, false),
                new TransactionMark(Rows.COMMIT, true),
                new TransactionMark(Rows.COMMIT, true, Lsn.parse("0000002b:00000010:0001")));
        assertThat(lines("markers.jsonl"))
                .isEqualTo(marks.stream()
                        .map(mark -> Map.of("partition", Markers.partition("shop"), "offset", Markers.write(mark)))
                        .toList());
        assertThat(marks).map(Markers::write).map(Markers::read).isEqualTo(marks);
    }

    @Test
    void backfills() throws IOException {
        Offset expected = Offset.at(RecordRig.REACHED.position())
                .withBackfills(new BackfillLog(
                        List.of("a", "b"),
                        List.of("c"),
                        new BackfillLog.Running(
                                "d", "0123456789ab [id] int", 2048, List.of(new Snapshot.KeyPart("id", "42"))),
                        7));
        Map<String, Object> stored = lines("backfills.jsonl").get(0);

        assertThat(OffsetFormat.read(stored)).isEqualTo(expected);
        assertThat(JSON.writeValueAsString(OffsetFormat.write(expected))).isEqualTo(JSON.writeValueAsString(stored));
        assertThat(OffsetFormat.write(expected).toString()).doesNotContain("42\"");
    }

    @Test
    void schemas() throws IOException {
        RecordFactory factory = new RecordRig("provide.transaction.metadata=true").factory();
        TopicSchemas markers = factory.markers().orElseThrow().schemas();

        assertThat(SchemaText.of(factory.heartbeats().schemas().value())
                        + SchemaText.of(markers.key())
                        + SchemaText.of(markers.value()))
                .isEqualToNormalizingNewlines(Files.readString(FIXTURES.resolve("schemas.txt")));
    }

    private static List<Map<String, Object>> lines(String file) throws IOException {
        return JSON.readerForMapOf(Object.class)
                .<Map<String, Object>>readValues(FIXTURES.resolve(file).toFile())
                .readAll();
    }

    @Test
    void patternStarts() throws IOException {
        List<PatternStart> expected = List.of(
                new PatternStart("tenant_.*", Set.of()),
                new PatternStart(".*", Set.of(" a,b ", "Shop", "shop", "x].[y")));

        assertThat(lines("patterns.jsonl"))
                .isEqualTo(expected.stream()
                        .map(start ->
                                Map.of("partition", PatternStart.partition(start.pattern()), "offset", start.write()))
                        .toList());
        assertThat(expected)
                .map(start -> PatternStart.read(PatternStart.partition(start.pattern()), start.write()))
                .isEqualTo(expected);
    }
}
