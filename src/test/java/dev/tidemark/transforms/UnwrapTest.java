package dev.tidemark.transforms;

import static dev.tidemark.records.Rows.delete;
import static dev.tidemark.records.Rows.insert;
import static dev.tidemark.records.Rows.layout;
import static dev.tidemark.records.Rows.row;
import static dev.tidemark.records.Rows.update;
import static dev.tidemark.transforms.Trips.configured;
import static dev.tidemark.transforms.Trips.inASink;
import static dev.tidemark.transforms.Trips.json;
import static dev.tidemark.transforms.Trips.noChanges;
import static dev.tidemark.transforms.Trips.through;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.config.RecordRig;
import dev.tidemark.model.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnwrapTest {
    private static final Layout ORDERS = layout("id int not null key", "note varchar(9) default ('none')");
    private static final String PLACE = "0000002a:00000899:0004-80000007-0000002a:00000899:0002-";

    private final RecordRig rig = new RecordRig();

    @Test
    void aChangeBecomesItsRow() {
        List<SourceRecord> changes = List.of(
                rig.first(insert(ORDERS, 1, "a")),
                rig.first(update(ORDERS, row(1, "a"), row(1, "b"), 2)),
                rig.first(delete(ORDERS, 1, "b")));

        List<SourceRecord> flat = through(unwrap(), changes);

        assertThat(flat)
                .map(Trips::json)
                .containsExactly(
                        "{'id':1,'note':'a','__op':'c','__deleted':false,'__position':'" + PLACE + "2'}",
                        "{'id':1,'note':'b','__op':'u','__deleted':false,'__position':'" + PLACE + "4'}",
                        "{'id':1,'note':'b','__op':'d','__deleted':true,'__position':'" + PLACE + "1'}");
        assertThat(flat.get(0).valueSchema().name()).isEqualTo("p.shop.dbo.Orders.Value");
        assertThat(flat.get(2).valueSchema()).isSameAs(flat.get(0).valueSchema());
        assertThat(flat.get(0).key()).isEqualTo(changes.get(0).key());
        assertThat(flat.get(0).sourceOffset()).isEqualTo(changes.get(0).sourceOffset());
    }

    @ParameterizedTest
    @CsvSource({
        "rewrite-with-tombstone, row tombstone",
        "rewrite, row",
        "tombstone, tombstone",
        "delete-to-tombstone, tombstone",
        "DROP, ''"
    })
    void aDeleteIsTheOldRowAndATombstoneOrLess(String mode, String sent) {
        List<SourceRecord> flat =
                through(unwrap("delete.tombstone.handling.mode=" + mode), rig.records(delete(ORDERS, 1, "b")));

        assertThat(flat.stream()
                        .map(record -> record.value() == null ? "tombstone" : "row")
                        .collect(Collectors.joining(" ")))
                .isEqualTo(sent);
    }

    @Test
    void aTombstoneWhoseDeleteWasCompactedAwayStillDeletes() {
        SourceRecord tombstone = rig.records(delete(ORDERS, 1, "b")).get(1);

        assertThat(through(
                        unwrap("delete.tombstone.handling.mode=tombstone"),
                        List.of(rig.first(delete(ORDERS, 2, "b")), tombstone)))
                .hasSize(2)
                .endsWith(tombstone);
    }

    @Test
    void aNullStaysNullInAColumnWithADefault() {
        SourceRecord change = new RecordRig("compatibility=debezium").first(insert(ORDERS, 1, null));

        assertThat(json(change)).contains("'note':'none'");
        assertThat(json(unwrap().apply(change))).startsWith("{'id':1,'note':null,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rewrite-with-tombstone", "tombstone", "drop"})
    void heartbeatsAndMarkersPassUntouched(String mode) {
        Unwrap<SourceRecord> unwrap = unwrap("delete.tombstone.handling.mode=" + mode, "add.headers=op");

        assertThat(noChanges())
                .allSatisfy(record -> assertThat(unwrap.apply(record)).isSameAs(record));
    }

    @Test
    void addsFieldsAndHeadersByDebeziumsNames() {
        SourceRecord change = rig.first(insert(ORDERS, 1, "a"));

        SourceRecord flat = unwrap(
                        "add.fields=op, table, source.ts_ms, db:tenant, total_order",
                        "add.headers=op",
                        "add.headers.prefix=cdc_")
                .apply(change);

        assertThat(json(flat))
                .endsWith("'__table':'Orders','__source_ts_ms':1772557200123,'__tenant':'shop','__total_order':null}");
        assertThat(flat.headers().lastWithName("cdc_op").value()).isEqualTo("c");
        assertThat(change.headers()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSinkGetsWhatASourceWouldHaveSent(boolean schemas) {
        List<SourceRecord> changes = new ArrayList<>(rig.records(delete(ORDERS, 1, null)));
        changes.add(rig.snapshotRow(ORDERS, 2, "b"));
        Unwrap<SinkRecord> inSink = configured(new Unwrap<>(), "add.fields=table");

        assertThat(through(
                        inSink,
                        changes.stream().map(change -> inASink(change, schemas)).toList()))
                .map(record -> sortedMembers(json(record)))
                .isEqualTo(through(unwrap("add.fields=table"), changes).stream()
                        .map(record -> sortedMembers(json(record)))
                        .toList());
    }

    @Test
    void aLaterSnapshotOfAQuietTableWins() {
        SourceRecord first = rig.snapshotRow(ORDERS, 1, "a");
        SourceRecord second = rig.snapshotRow(ORDERS, 1, "a");
        RecordRig.value(second).getStruct("source").put("ts_ms", RecordRig.NOW.toEpochMilli() + 1);

        assertThat(through(unwrap(), List.of(rig.first(update(ORDERS, row(1, "b"), row(1, "a"), 2)), first, second)))
                .map(record -> RecordRig.value(record).getString("__position"))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "incremental"})
    void aRowReadInsideATransactionFollowsTheChangeThatItsSourceNames(String snapshot) {
        SourceRecord change = rig.first(update(ORDERS, row(1, "b"), row(1, "a"), 2));
        SourceRecord read = rig.snapshotRow(ORDERS, 1, "c");
        Struct source = RecordRig.value(read).getStruct("source").put("snapshot", snapshot);
        Stream.of("commit_lsn", "change_lsn", "command_id")
                .forEach(field -> source.put(
                        field, RecordRig.value(change).getStruct("source").get(field)));

        List<String> positions = through(unwrap(), List.of(change, read)).stream()
                .map(record -> RecordRig.value(record).getString("__position"))
                .toList();

        assertThat(positions).isSorted().doesNotHaveDuplicates();
        assertThat(positions.get(1)).contains(HexFormat.of().toHexDigits(RecordRig.NOW.toEpochMilli(), 12));
    }

    @Test
    void aFieldThatCannotBeAddedIsAnError() {
        SourceRecord change = rig.first(insert(layout("id int not null key", "__op int"), 1, 2));

        assertThatThrownBy(() -> unwrap().apply(change))
                .hasMessageContainingAll("__op", "shop.dbo.Orders", "column.exclude.list");
        assertThatThrownBy(() -> unwrap("add.fields=lsn").apply(rig.first(insert(ORDERS, 1, "a"))))
                .hasMessageContainingAll("add.fields", "lsn", "commit_lsn");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "add.fields=after.id",
                "add.headers=a:b:c",
                "delete.tombstone.handling.mode=keep",
                "drop.tombstones=false",
                "delete.handling.mode=rewrite",
                "replace.null.with.default=true"
            })
    void validationRefuses(String setting) {
        assertThat(new Unwrap<SourceRecord>().config().validate(RecordRig.parse(setting)))
                .filteredOn(value -> !value.errorMessages().isEmpty())
                .singleElement()
                .satisfies(value -> assertThat(setting).startsWith(value.name() + "="));
    }

    private static Unwrap<SourceRecord> unwrap(String... settings) {
        return configured(new Unwrap<>(), settings);
    }

    private static List<String> sortedMembers(String json) {
        return Arrays.stream(json.split("[{},]")).sorted().toList();
    }
}
