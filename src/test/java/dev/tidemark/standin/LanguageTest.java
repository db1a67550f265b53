package dev.tidemark.standin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class LanguageTest extends Scratch {
    /** Each line is a column type, what is inserted and what comes back, as real servers were recorded to answer. */
    @Test
    void valuesAreRoundedAndPaddedAsRecorded() {
        """
        datetime | '1991-08-31T12:34:56.789' | 1991-08-31 12:34:56.79
        datetime | '1991-08-31T12:34:54.111' | 1991-08-31 12:34:54.11
        smalldatetime | '1991-08-31T12:34:56.789' | 1991-08-31 12:35:00.0
        datetime2 | '9999-12-31 23:59:59.9999999' | 9999-12-31 23:59:59.9999999
        date | '0001-01-01' | 0001-01-01
        time(2) | '10:23:45.678' | 10:23:45.68
        datetimeoffset | '2024-03-02 19:08:07.12345678 +09:00' | 2024-03-02 19:08:07.1234568 +09:00
        numeric(10, 5) | 12345.12 | 12345.12000
        money | 922337203685477.5807 | 922337203685477.5807
        smallmoney | -214748.3648 | -214748.3648
        float | 1.23456789012345e10 | 1.23456789012345E10
        tinyint | 255 | 255
        bit | 'true' | 1
        char(3) | 'cč' | cc\s
        nchar(3) | N'cč' | cč\s
        varchar(max) COLLATE Latin1_General_100_CI_AS_SC_UTF8 | N'櫻花分店' | 櫻花分店
        binary(8) | 0x12345678 | 0x1234567800000000
        image | 0x12345678 | 0x12345678
        xml | '<empty/>' | <empty/>
        uniqueidentifier | '6F9619FF-8B86-D011-B42D-00C04FC964FF' | 6F9619FF-8B86-D011-B42D-00C04FC964FF
        hierarchyid | '/1/2/3/' | 0x5B5E
        sql_variant | 42 | 42
        geography | geography::Point(40.75, -73.99, 4326) | 0xE6100000010C00000000006044408FC2F5285C7F52C0""".lines().map(line -> line.split(" \\| ", -1)).forEach(sample -> {
            sql.run("DROP TABLE IF EXISTS t");
            db.createCaptured("t", "v " + sample[0]);
            sql.run("INSERT t VALUES (" + sample[1] + ")");
            String column = sample[0].equals("geography") ? "CAST(v AS varbinary(max))" : "v";
            assertThat(changes(1, column))
                    .as(sample[0])
                    .containsExactly(sample[2])
                    .isEqualTo(sql.run("SELECT " + column + " FROM t"));
        });
    }

    @Test
    void expressionsHaveTheServersValues() {
        """
        7 / 2, 7 / 2.0, -7 % 3, ABS(-2), ROUND(2.345, 2), FLOOR(2.7), POWER(2, 10) | 3 3.500000 -1 2 2.350 2 1024
        CONCAT('a', NULL, 1), 'a' + NULL, ISNULL(NULL, 'b'), COALESCE(NULL, 2), NULLIF(1, 1) | a1 null b 2 null
        LEN('ab  '), DATALENGTH(N'ab'), LEFT('abc', 2), RIGHT('abc', 5), SUBSTRING('abc', 0, 3) | 2 4 ab abc ab
        LEN(REPLICATE('x', 9000)), REPLACE('aXa', 'x', '$'), CHARINDEX('C', 'abc'), QUOTENAME('a]') | 8000 a$a 3 [a]]]
        DATEDIFF(year, '2020-12-31', '2021-01-01'), DATEADD(day, 1, CAST('2020-02-28' AS date)) | 1 2020-02-29
        IIF(0x01 = 0x0100, 1, 0), IIF(0x80 > 0x7F, 1, 0), IIF('a' = 'A ', 1, 0), IIF(NULL = NULL, 1, 0) | 1 1 1 0
        TRY_CAST('x' AS int), CONVERT(varchar(10), 0xAB, 1), IIF('abc' LIKE '[a-c]_%', 1, 0) | null 0xAB 1""".lines().map(line -> line.split(" \\| ", -1)).forEach(
                sample -> assertThat(sql.value(sample[0])).as(sample[0]).isEqualTo(sample[1]));
    }

    @Test
    void mistakesHaveTheServersNumbers() {
        sql.run(
                "CREATE TABLE t (id int IDENTITY PRIMARY KEY, u varchar(2) NOT NULL UNIQUE, n int CHECK (n > 0))",
                "CREATE TABLE child (id int REFERENCES t)",
                "INSERT t (u) VALUES ('a'); INSERT child VALUES (1)");
        """
        102 SELECT id FROM t LIMIT 1
        207 SELECT TRUE
        208 SELECT * FROM missing
        209 SELECT id FROM t, child
        245 SELECT CAST('x' AS int)
        515 INSERT t (n) VALUES (1)
        544 INSERT t (id, u) VALUES (5, 'b')
        547 INSERT t (u, n) VALUES ('b', 0)
        547 INSERT child VALUES (99)
        547 DELETE t
        1033 SELECT * FROM (SELECT id FROM t ORDER BY id) AS d
        2627 INSERT t (u) VALUES ('b'), ('A')
        2628 INSERT t (u) VALUES ('abc')
        4145 SELECT id FROM t WHERE n
        5074 ALTER TABLE t DROP COLUMN u
        8120 SELECT id, COUNT(*) FROM t
        8134 SELECT 1 / 0""".lines().map(line -> line.split(" ", 2)).forEach(
                sample -> assertThat(sql.error(sample[1])).as(sample[1]).isEqualTo(Integer.parseInt(sample[0])));
        assertThat(sql.run("SELECT u FROM t")).containsExactly("a");
    }

    @Test
    void aJoinByKeyFindsEachRowsOwnPartnerWhenKeysRepeat() {
        sql.run(
                "CREATE TABLE kinds (id int PRIMARY KEY, name varchar(9))",
                "CREATE TABLE things (n int PRIMARY KEY, kind int)",
                "INSERT kinds VALUES (1, 'a'), (2, 'b')",
                "INSERT things VALUES (1, 1), (2, 1), (3, 9), (4, 9), (5, 2), (6, NULL), (7, 2), (8, 1)");

        assertThat(
                        sql.run(
                                "SELECT ISNULL(k.name, '-') FROM things AS t LEFT JOIN kinds AS k ON k.id = t.kind ORDER BY t.n"))
                .containsExactly("a", "a", "-", "-", "b", "-", "b", "a");
    }

    @Test
    void queriesJoinGroupAndPage() {
        sql.run(
                "CREATE TABLE t (a int, b int, PRIMARY KEY (a, b DESC))",
                "INSERT t SELECT value / 3, value % 3 FROM GENERATE_SERIES(0, 7)");

        assertThat(sql.run("SELECT TOP (2) a, b FROM t WHERE a = 1 AND b < 2 ORDER BY a, b DESC"))
                .containsExactly("1 1", "1 0");
        assertThat(sql.run("SELECT a, COUNT(*), MAX(b) FROM t GROUP BY a HAVING a > 0 ORDER BY 1 DESC"))
                .containsExactly("2 2 1", "1 3 2");
        assertThat(
                        sql.run(
                                "SELECT t.a, n.b FROM t LEFT JOIN t AS n ON n.a = t.a + 1 AND n.b = t.b WHERE t.b = 2 ORDER BY t.a"))
                .containsExactly("0 2", "1 null");
        assertThat(
                        sql.run(
                                "WITH r AS (SELECT a, b, ROW_NUMBER() OVER (PARTITION BY a ORDER BY b DESC) AS n FROM t) SELECT b FROM r WHERE n = 1 ORDER BY a OFFSET 1 ROWS"))
                .containsExactly("2", "1");
    }

    @Test
    void statementsNeverMeetTheirOwnWork() {
        sql.run(
                "CREATE TABLE t (id int PRIMARY KEY, v int DEFAULT 7)",
                "INSERT t (id) VALUES (1), (2)",
                "INSERT t SELECT id + 2, id FROM t",
                "UPDATE t SET id = id + 1",
                "UPDATE x SET v = y.id FROM t AS x JOIN t AS y ON y.id = x.id + 3");

        assertThat(sql.run("SELECT * FROM t ORDER BY id")).containsExactly("2 5", "3 7", "4 1", "5 2");
    }

    @Test
    void aMergeInsertsUpdatesAndDeletes() {
        sql.run("CREATE TABLE t (id int, v int)", "INSERT t VALUES (1, 1), (2, 2)", """
                MERGE t USING (VALUES (2, 20), (3, 30)) AS s (id, v) ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET v = s.v
                WHEN NOT MATCHED THEN INSERT (id, v) VALUES (id, v)
                WHEN NOT MATCHED BY SOURCE THEN DELETE;""");

        assertThat(sql.run("SELECT * FROM t ORDER BY id")).containsExactly("2 20", "3 30");
    }

    @Test
    void alteringATableFillsAndConvertsItsRows() {
        sql.run(
                "CREATE TABLE t (id int NOT NULL)",
                "INSERT t VALUES (1)",
                "ALTER TABLE t ADD a int NOT NULL DEFAULT 5, b int DEFAULT 6, c AS id + 1",
                "ALTER TABLE t ADD CONSTRAINT pk PRIMARY KEY (id)");

        assertThat(sql.run("SELECT * FROM t")).containsExactly("1 5 null 2");
        assertThat(sql.error("ALTER TABLE t ADD d int NOT NULL")).isEqualTo(4901);
        assertThat(
                        sql.value(
                                "OBJECT_DEFINITION(default_object_id) FROM sys.columns WHERE object_id = OBJECT_ID('t') AND name = 'a'"))
                .isEqualTo("((5))");
    }

    @Test
    void namesFollowTheDatabasesCollation() {
        for (String collation : List.of("Latin1_General_CS_AS", "Turkish_CI_AS")) {
            String name = db.name() + collation;
            sql.run("CREATE DATABASE " + name + " COLLATE " + collation, "USE " + name, "CREATE TABLE items (id int)");
            int upper = sql.error("SELECT id FROM ITEMS");
            int dotted = sql.error("SELECT id FROM İTEMS");
            sql.run("USE " + db.name(), "DROP DATABASE " + name);

            assertThat(List.of(upper, dotted)).containsExactly(208, collation.startsWith("Turkish") ? 0 : 208);
        }
    }

    @Test
    void aRequestHasAtMost2100Parameters() {
        IntFunction<List<List<Object>>> count = parameters -> db.query(
                "SELECT COUNT(*) FROM (VALUES (?)" + ", (?)".repeat(parameters - 1) + ") AS v (n)",
                Collections.nCopies(parameters, 1).toArray());

        assertThat(count.apply(2098)).containsExactly(List.of(2098));
        assertThatIllegalStateException().isThrownBy(() -> count.apply(2099)).withMessageContaining("Error 8003");
    }
}
