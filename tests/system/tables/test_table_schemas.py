"""`treaty check` on the schemas of tables, against contracts and against each other."""

import json
import subprocess
import xml.etree.ElementTree as ET

import duckdb
import fastavro
import pyarrow as pa
import pytest
import yaml
from cli_files import commit, rules_of, write
from deltalake import DeltaTable, write_deltalake
from harness import run
from postgres import program, running_postgres
from pyiceberg.types import LongType, StringType
from tables import CONTRACT, SCHEMA, iceberg_table, parquet, running_s3, table
from validation_support import contract, typed

STRICT = pa.schema(
    [
        field.with_nullable(field.name not in ("id", "email", "is_gift"))
        if field.name != "address"
        else pa.field("address", pa.struct([pa.field("city", pa.string(), False), ("zip", "utf8")]))
        for field in SCHEMA
    ]
)
ROWS = table(3).cast(STRICT)
ID = {"name": "id", **typed("integer"), "required": True}


def verdict(folder, *words, **options):
    """The exit status, and each finding's rule and path."""
    result = run("check", *words, "--format", "json", cwd=folder, **options)
    assert result.returncode < 2, result.stderr
    findings = json.loads(result.stdout)["findings"]
    return result.returncode, [(finding["rule"], finding["path"]) for finding in findings]


def trouble(folder, *words):
    result = run("check", *words, cwd=folder)
    assert result.returncode == 2, result.stdout + result.stderr
    return result.stderr


def between(folder, old, new, *flags):
    write(folder, {"old.sql": old, "new.sql": new})
    return verdict(folder, "new.sql", "--against", "old.sql", *flags)


def as_file(folder, data):
    parquet(folder / "t.parquet", data)
    return "t.parquet"


def as_folder(folder, data):
    for region in ("eu", "us"):
        parquet(folder / f"t/region={region}/a.parquet", data.drop_columns("region"))
    write(folder, {"t/_SUCCESS": "", "t/_committed.json": {"added": []}})
    return "t"


def as_delta(folder, data):
    write_deltalake(folder / "t", data, partition_by=["region"])
    return "t"


def as_iceberg(folder, data):
    iceberg_table(folder, data.schema).append(data)
    return "lake/t"


def as_spark_schema(folder, data):
    write(folder, {"t.json": DeltaTable(folder / as_delta(folder, data)).schema().to_json()})
    return "t.json"


def as_iceberg_schema(folder, data):
    write(folder, {"t.json": iceberg_table(folder, data.schema).schema().model_dump_json()})
    return "t.json"


FORMS = [as_file, as_folder, as_delta, as_iceberg, as_spark_schema, as_iceberg_schema]


@pytest.mark.parametrize("save", FORMS)
def test_a_table_is_held_to_a_contract_and_to_another_table(tmp_path, save):
    broken = ROWS.drop_columns(["is_gift", "day"])
    broken = broken.set_column(0, "ID", broken["id"])
    broken = broken.set_column(3, "quantity", broken["quantity"].cast(pa.string()))
    for name in ("good", "bad"):
        (tmp_path / name).mkdir()
    good, bad = f"good/{save(tmp_path / 'good', ROWS)}", f"bad/{save(tmp_path / 'bad', broken)}"
    write(tmp_path, {"c.json": CONTRACT})
    assert verdict(tmp_path, good, "--contract", "c.json") == (0, [])
    assert run("check", good, "--contract", "c.json", cwd=tmp_path).stdout == (
        f"{good}: keeps the contract\n"
    )
    assert verdict(tmp_path, bad, "--contract", "c.json") == (
        1,
        [
            ("CONTRACT_FIELD_NULLABLE", "t.id"),
            ("CONTRACT_FIELD_RETYPED", "t.quantity"),
            ("CONTRACT_FIELD_MISSING", "t.is_gift"),
            ("CONTRACT_FIELD_MISSING", "t.day"),
        ],
    )
    parquet(tmp_path / "same.parquet", ROWS)
    assert verdict(tmp_path, "same.parquet", "--against", good, "--level", "FULL")[0] == (
        save is as_folder  # its partition is never null
    )
    status, findings = verdict(tmp_path, bad, "--against", good)
    assert status == 1 and ("COLUMN_RETYPED", "quantity") in findings


@pytest.mark.parametrize("save", [as_delta, as_iceberg])
def test_a_lakes_schema_takes_neither_rows_nor_duckdb(tmp_path, save):
    path = save(tmp_path, ROWS)
    for file in tmp_path.rglob("*.parquet"):
        file.unlink()
    write(tmp_path, {"c.json": CONTRACT})
    env = {"TREATY_DUCKDB": "none.so"}
    assert verdict(tmp_path, path, "--contract", "c.json", env=env) == (0, [])


def test_every_file_of_a_folder_counts(tmp_path):
    schema = pa.schema([pa.field("id", pa.int64(), False)])
    for name in "abd":
        parquet(tmp_path / f"t/{name}.parquet", pa.table({"id": [1]}, schema))
    parquet(tmp_path / "t/c.parquet", {"id": ["1"]})
    write(tmp_path, {"c.json": contract([ID])})
    result = run("check", "t", "--contract", "c.json", cwd=tmp_path)
    assert result.returncode == 1 and "string in the schema, as in t/c.parquet" in result.stdout
    assert verdict(tmp_path, "t/[ab].parquet", "--contract", "c.json") == (0, [])
    assert verdict(tmp_path, "t/a.parquet", "--against", "t")[0] == 1


def test_deltas_schema_comes_from_its_newest_commit_or_checkpoint(tmp_path):
    write(tmp_path, {"c.json": contract([{"name": "note", **typed("string")}])})
    write_deltalake(tmp_path / "t", pa.table({"id": [1]}))
    missing = (0, [("CONTRACT_FIELD_MISSING", "t.note")])
    assert verdict(tmp_path, "t", "--contract", "c.json") == missing
    assert verdict(tmp_path, "t", "--contract", "c.json", "--fail-on-warning")[0] == 1
    for mode in ("merge", None, None):
        write_deltalake(
            tmp_path / "t", pa.table({"note": ["a"]}), mode="append", schema_mode="merge"
        )
        if mode:
            DeltaTable(tmp_path / "t").create_checkpoint()
    log = tmp_path / "t/_delta_log"
    for version in (0, 1):
        (log / f"{version:020}.json").unlink()
    assert verdict(tmp_path, "t", "--contract", "c.json") == (0, [])

    newest = log / f"{3:020}.json"
    text = newest.read_text()
    newest.write_text(text[:-20])
    assert newest.name in trouble(tmp_path, "t", "--contract", "c.json")
    features = {"minReaderVersion": 3, "readerFeatures": ["catalogManaged"]}
    newest.write_text(json.dumps({"protocol": features}))
    assert "catalogManaged" in trouble(tmp_path, "t", "--contract", "c.json")
    newest.write_text(text)
    (log / f"{2:020}.json").unlink()
    assert "its log lacks version 2" in trouble(tmp_path, "t", "--contract", "c.json")


def delta_schema(folder, settings, **columns):
    """A column is its type, or that and its physical name."""
    fields = []
    for name, column in columns.items():
        kind, physical = (column, None) if isinstance(column, str) else column
        metadata = {"delta.columnMapping.physicalName": physical} if physical else {}
        fields.append({"name": name, "type": kind, "nullable": True, "metadata": metadata})
    schema = json.dumps({"type": "struct", "fields": fields})
    action = {"metaData": {"id": "one", "schemaString": schema, "configuration": settings}}
    write(folder, {f"_delta_log/{0:020}.json": json.dumps(action)})


@pytest.mark.parametrize(
    ("old", "new", "is_allowed"),
    [
        ("byte", "long", True),
        ("float", "double", True),
        ("integer", "double", True),
        ("long", "double", False),
        ("short", "float", False),
        ("date", "timestamp_ntz", True),
        ("date", "timestamp", False),
        ("timestamp_ntz", "timestamp", False),
        ("decimal(9,2)", "decimal(11,4)", True),
        ("decimal(9,2)", "decimal(10,4)", False),
        ("byte", "decimal(9,0)", False),
        ("integer", "decimal(12,2)", True),
        ("long", "decimal(19,0)", False),
        ("long", "decimal(20,0)", True),
        ("long", "integer", False),
    ],
)
def test_delta_widens_the_types_that_its_protocol_lists(tmp_path, old, new, is_allowed):
    delta_schema(tmp_path / "old", {}, a=old)
    delta_schema(tmp_path / "plain", {}, a=new)
    delta_schema(tmp_path / "wide", {"delta.enableTypeWidening": "true"}, a=new)
    refusal = "TYPE_WIDENING_NEEDED" if is_allowed else "COLUMN_RETYPED"
    assert verdict(tmp_path, "plain", "--against", "old") == (1, [(refusal, "a")])
    assert verdict(tmp_path, "wide", "--against", "old")[0] == (not is_allowed)


def test_column_mapping_lets_delta_rename_and_drop(tmp_path):
    delta_schema(tmp_path / "old", {}, a="long", b="long", c="long")
    mapped = {"delta.columnMapping.mode": "name"}
    delta_schema(tmp_path / "new", mapped, x=("long", "a"), c=("long", "col-1"))
    findings = [("COLUMN_RENAMED", "x"), ("COLUMN_REPLACED", "c"), ("COLUMN_REMOVED", "b")]
    assert verdict(tmp_path, "new", "--against", "old") == (0, findings)
    assert verdict(tmp_path, "new", "--against", "old", "--level", "FORWARD")[0] == 1


def drafted(folder, *words):
    result = run("contract", "init", *words, cwd=folder)
    assert result.returncode == 0, result.stderr
    write(folder, {"draft.yaml": result.stdout})
    return {p["name"]: p for p in yaml.safe_load(result.stdout)["schema"][0]["properties"]}


@pytest.mark.parametrize(("save", "key"), [(as_delta, "comment"), (as_iceberg, "doc")])
def test_a_draft_has_what_a_lake_declares(tmp_path, save, key):
    schema = STRICT.set(0, STRICT[0].with_metadata({key: "The order."}))
    path = save(tmp_path, pa.Table.from_arrays(ROWS.columns, schema=schema))
    properties = drafted(tmp_path, path)
    assert [name for name, p in properties.items() if p.get("required")] == [
        "id",
        "email",
        "is_gift",
    ]
    assert properties["id"]["description"] == "The order."
    assert properties["address"]["properties"][0]["required"]
    assert properties["quantity"]["physicalType"] == "int32"
    assert verdict(tmp_path, path, "--contract", "draft.yaml") == (0, [])
    assert run("validate", path, "--contract", "draft.yaml", cwd=tmp_path).returncode == 0


def test_iceberg_is_read_by_its_current_schema_and_gives_its_key(tmp_path):
    schema = pa.schema([pa.field("id", pa.int32(), False), ("token", pa.uuid())])
    lake = iceberg_table(tmp_path, schema)
    lake.append(pa.table({"id": [1], "token": [bytes(16)]}, schema))
    with lake.update_schema() as update:
        update.update_column("id", LongType()).add_column("note", StringType())
    with lake.update_schema() as update:
        update.rename_column("id", "number")
    with lake.update_schema() as update:
        update.set_identifier_fields("number")
    properties = drafted(tmp_path, "lake/t")
    assert [p["physicalType"] for p in properties.values()] == ["long", "uuid", "string"]
    assert properties["number"]["primaryKey"]
    assert run("validate", "lake/t", "--contract", "draft.yaml", cwd=tmp_path).returncode == 0


def avro(*fields):
    return {"type": "record", "name": "t", "fields": [{"name": n, "type": t} for n, t in fields]}


def test_hudi_is_judged_by_the_avro_schema_of_its_newest_commit(tmp_path):
    first = json.dumps(avro(("id", ["null", "int"]))).replace(":", "\\:")
    for name in ("created", "old", "new"):
        write(
            tmp_path, {f"{name}/.hoodie/hoodie.properties": f"hoodie.table.create.schema={first}\n"}
        )
    write(tmp_path, {"c.json": contract([ID]), "t.avsc": avro(("id", "long"), ("note", "string"))})
    extra = {"extraMetadata": {"schema": json.dumps(avro(("id", "int")))}}
    write(tmp_path, {"old/.hoodie/001.commit": json.dumps(extra, indent=2)})
    write(tmp_path, {"old/.hoodie/002.commit": {"extraMetadata": {"schema": "null"}}})
    write(tmp_path, {"old/.hoodie/003.commit.requested": "", "new/.hoodie/timeline/.keep": ""})
    with (tmp_path / "new/.hoodie/timeline/001_002.deltacommit").open("wb") as file:
        record = {"extraMetadata": {"schema": json.dumps(avro(("id", "long")))}}
        strings = {"type": "map", "values": "string"}
        fastavro.writer(file, avro(("extraMetadata", ["null", strings])), [record])
    assert verdict(tmp_path, "created", "--contract", "c.json")[0] == 1
    assert verdict(tmp_path, "old", "--contract", "c.json") == (0, [])
    assert verdict(tmp_path, "new", "--against", "old") == (0, [])
    assert verdict(tmp_path, "old", "--against", "new") == (1, [("TYPE_MISMATCH", "t.id")])
    assert verdict(tmp_path, "t.avsc", "--against", "new")[0] == 1


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("a int", "a bigint", []),
        ("a int4 NULL", "A INTEGER /* same */ -- yes\n", []),
        ("a bigint", "a int", ["COLUMN_RETYPED"]),
        ("a bigint", "a double precision", ["COLUMN_RETYPED"]),
        ("a int", "a text", ["COLUMN_RETYPED"]),
        ("a varchar(8)", "a character varying(9)", []),
        ("a text", "a varchar(8)", ["COLUMN_RETYPED"]),
        ("a numeric(9, 2)", "a numeric", []),
        ("a timestamp", "a timestamp with time zone", ["COLUMN_RETYPED"]),
        ("a timestamptz", "a timestamp(6) with time zone", []),
        ("a timestamptz", "a timestamptz(3)", ["COLUMN_RETYPED"]),
        ("a float", "a real", ["COLUMN_RETYPED"]),
        ("a geometry(point)", "a geometry(polygon)", ["COLUMN_RETYPED"]),
        ("a bigint[]", "a int[]", ["COLUMN_RETYPED"]),
        ("a int", "a int, b int NOT NULL DEFAULT (1 + 1) CHECK (a > 0)", ["CONSTRAINT_UNPROVEN"]),
        ("a int", "a int, b int DEFAULT NULL NOT NULL", ["COLUMN_ADDED_REQUIRED"]),
        ("a int", "a int, b bigint GENERATED BY DEFAULT AS IDENTITY, c serial", []),
        ("a int", "a int, b int UNIQUE REFERENCES u (id) ON DELETE SET DEFAULT", []),
        ("a int PRIMARY KEY", 'CONSTRAINT k PRIMARY KEY ("a"), a int', []),
        ("a int", "a int PRIMARY KEY", ["COLUMN_NULL_REFUSED", "CONSTRAINT_UNPROVEN"]),
        ("a STRUCT(b BIGINT)[]", "a STRUCT(b INT, c BLOB)[],", ["COLUMN_RETYPED"]),
        ("a MAP<STRING, INT> COMMENT 'it\\'s'", "`a` MAP<STRING, ARRAY<INT>>", ["COLUMN_RETYPED"]),
        ("a STRUCT<b: INT>", "a STRUCT<b: INT NOT NULL COMMENT 'x, y'>", ["COLUMN_NULL_REFUSED"]),
    ],
)
def test_changes_to_sql(tmp_path, old, new, rules):
    status, findings = between(tmp_path, f"CREATE TABLE t ({old});", f"create table t ({new})")
    assert (status, [rule for rule, _ in findings]) == (bool(rules), rules)


def test_a_domains_check_counts_wherever_it_is_used(tmp_path):
    old = """CREATE DOMAIN d AS int CHECK (VALUE > 0); CREATE TYPE c AS (n d[]);
             CREATE TABLE t (a c)"""
    assert between(tmp_path, old, old.upper()) == (0, [])
    assert between(tmp_path, old, old.replace("0", "1")) == (1, [("CONSTRAINT_UNPROVEN", "t")])


def test_a_script_is_followed_to_its_end(tmp_path):
    script = """
        CREATE TABLE gone (a int); DROP TABLE gone;
        CREATE TABLE base (a int, b text, c int);
        ALTER TABLE base RENAME TO t;
        CREATE TABLE IF NOT EXISTS t (other int);
        ALTER TABLE t ALTER a TYPE bigint USING a::bigint, ALTER COLUMN a SET NOT NULL, DROP b;
        ALTER TABLE t RENAME COLUMN c TO d; ALTER TABLE t ADD COLUMN e date;
        CREATE FUNCTION f() RETURNS void AS $x$ BEGIN; DROP TABLE t; END $x$ LANGUAGE plpgsql;
    """
    plain = "CREATE TABLE t (a bigint NOT NULL, d int, e date);"
    assert between(tmp_path, script, plain, "--level", "FULL") == (0, [])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.sql", "CREATE TABLE t (\n  a int\n  b int);", "t.sql:3:3: expected a comma"),
        ("t.sql", "CREATE TABLE t (a int, a text);", 't.sql:1:24: two columns are named "a"'),
        (
            "t.sql",
            "CREATE TABLE t (a int);\nCREATE TABLE u (b int);\nALTER TABLE u RENAME TO t;",
            't.sql:2:14: two tables are named "t"',
        ),
        ("t.yml", "models:\n- name: t\n- name: t\n", 't.yml:3:3: two tables are named "t"'),
        ("t.sql", "CREATE TABLE t (a text DEFAULT 'x);", "t.sql:1:32: this quote"),
        ("t.sql", "CREATE TABLE t (a NOT NULL);", "t.sql:1:19: expected a type"),
        ("t.sql", "CREATE TABLE t (a int) CREATE TABLE u (a int)", "expected a semicolon"),
        ("t.sql", "CREATE TABLE t (a int); CREATE TABLE u AS SELECT 1", "are not listed"),
        ("t.sql", "CREATE TABLE t (a " + "ARRAY<" * 9999, "nested more than 64"),
        ("t.sql", "CREATE TABLE t (a STRUCT(b int, b int))", "t.sql:1:33: two fields"),
        ("t.sql", 'CREATE TABLE t (a int); CREATE TABLE "T" (a int)', "letter case"),
        ("t.sql", "SELECT 1", "describes no table"),
        ("t.json", '{"type": "struct", "fields": [{"name": "a", "type": "strng"}]}', '"strng"'),
        ("t.json", '{"type": "struct", "fields": [{"id": 1, "name": "a"}]}', '"required" must'),
        ("t.parquet", "PAR1 and no more", "t.parquet: "),
    ],
    ids=range(15),
)
def test_a_broken_schema_is_named_with_its_place(tmp_path, name, text, message):
    write(tmp_path, {name: text, "c.json": contract([ID])})
    assert message in trouble(tmp_path, name, "--contract", "c.json")


def test_a_finding_has_its_places_and_a_witness_in_every_format(tmp_path):
    old = "CREATE TABLE t (\n  id int NOT NULL,\n  lines STRUCT(n BIGINT)[]\n);"
    between(tmp_path, old, old.replace("BIGINT", "INTEGER"))

    def report(form):
        return run(
            "check", "new.sql", "--against", "old.sql", "--format", form, cwd=tmp_path
        ).stdout

    [finding] = json.loads(report("json"))["findings"]
    assert finding["witness"]["record"] == {"id": 0, "lines": [{"n": 2**63 - 1}]}
    assert [c["change"] for c in json.loads(report("json"))["changes"]] == ["retyped"]
    assert "--> new.sql:3:16" in report("text") and "::: old.sql:3:16" in report("text")
    assert report("github").startswith("::error file=new.sql,line=3,")
    assert ET.fromstring(report("junit")).find(".//failure") is not None
    database = duckdb.connect()
    insert = "INSERT INTO t VALUES ($id, $lines)"
    database.execute(old).execute(insert, finding["witness"]["record"])
    database.execute("DROP TABLE t").execute(old.replace("BIGINT", "INTEGER"))
    with pytest.raises(duckdb.ConversionException):
        database.execute(insert, finding["witness"]["record"])


@pytest.mark.parametrize(
    ("column", "stated", "rules"),
    [
        ("numeric(10, 2)", {**typed("number"), "physicalType": "decimal(12,2)"}, []),
        ("double precision", {**typed("number"), "physicalType": "decimal(12,2)"}, ["RETYPED"]),
        ("bigint", {**typed("integer"), "physicalType": "smallint"}, ["RETYPED"]),
        ("bigint", {**typed("integer"), "physicalType": "int"}, ["WIDER"]),
        ("numeric(38, 0)", typed("integer"), []),
        ("text", typed("timestamp"), ["WIDER"]),
        ("timestamp", typed("timestamp", timezone=True), ["RETYPED"]),
        ("jsonb", {**typed("object"), "properties": [ID]}, ["WIDER"]),
        ("jsonb", {**typed("object"), "physicalType": "JSONB"}, []),
        ("varchr", typed("string"), ["RETYPED"]),
    ],
)
def test_a_columns_type_against_a_propertys(tmp_path, column, stated, rules):
    files = {"t.sql": f"CREATE TABLE t (a {column})", "c.json": contract([{"name": "a", **stated}])}
    write(tmp_path, files)
    status, findings = verdict(tmp_path, "t.sql", "--contract", "c.json")
    assert (status, [rule.split("_")[-1] for rule, _ in findings]) == (rules == ["RETYPED"], rules)


def two_objects():
    objects = [{"name": "t", "properties": [ID]}, {"name": "u", "properties": [ID]}]
    return {**contract([ID]), "schema": objects}


def test_each_object_is_matched_to_the_table_of_its_name(tmp_path, registry):
    script = "CREATE TABLE shop.T (id int NOT NULL); CREATE TABLE v (id int);"
    write(tmp_path, {"c.json": two_objects(), "s.sql": script})
    parquet(tmp_path / "x.parquet", {"id": [1]})
    named = ("--contract", "c.json")
    assert verdict(tmp_path, "s.sql", *named) == (1, [("CONTRACT_TABLE_MISSING", "u")])
    assert verdict(tmp_path, "s.sql", *named, "--object", "t") == (0, [])
    nullable = (1, [("CONTRACT_FIELD_NULLABLE", "u.id")])
    assert verdict(tmp_path, "s.sql", *named, "--object", "u", "--table", "v") == nullable
    assert verdict(tmp_path, "x.parquet", *named, "--object", "u") == nullable
    assert "pick one with --object" in trouble(tmp_path, "x.parquet", *named)
    assert "pick one with --table" in trouble(tmp_path, "s.sql", "--against", "x.parquet")
    assert "no registry holds" in trouble(tmp_path, "s.sql", "--subject", "s")
    env = {"TREATY_URL": registry.url}
    assert run("contract", "publish", "c.json", cwd=tmp_path, env=env).returncode == 0
    by_id = ("--contract", two_objects()["id"], "--object", "t")
    assert verdict(tmp_path, "-", *by_id, stdin=script, env=env) == (0, [])


def statuses(folder, *words):
    result = run("check", *words, "--format", "json", cwd=folder)
    files = json.loads(result.stdout)["files"]
    return {file["file"]: (file["status"], rules_of({"findings": [], **file})) for file in files}


def test_a_folder_without_a_contract_does_not_hide_the_id_that_it_is_named_like(tmp_path, registry):
    def document(column):
        return {**contract([{**ID, "name": column}]), "id": "orders"}

    registry.ok("POST", "/api/v1/contracts", document("id"))
    parquet(tmp_path / "orders/a.parquet", {"id": [None, 1]})
    write(tmp_path, {"t.sql": "CREATE TABLE t (id int);", "lake/notes.txt": ""})
    url = ("--url", registry.url)
    nullable = (1, [("CONTRACT_FIELD_NULLABLE", "t.id")])
    for flags in ((), ("--version", "1"), ("--against", "t.sql")):
        assert verdict(tmp_path, "t.sql", "--contract", "orders", *flags, *url) == nullable
    validated = run("validate", "orders", "--contract", "orders", *url, cwd=tmp_path)
    assert validated.returncode == 1, validated.stderr
    checked = run("check", "t.sql", "--contract", "orders", *url, cwd=tmp_path)
    assert "so the published one is used" in checked.stderr
    said = trouble(tmp_path, "t.sql", "--contract", "orders", "--contract", "lake", *url)
    assert "lake holds no contract, so the server was asked" in said

    write(tmp_path, {"orders/c.odcs.json": document("other")})
    missing = verdict(tmp_path, "t.sql", "--contract", "orders", *url)
    assert missing == (1, [("CONTRACT_FIELD_MISSING", "t.other")])


def test_a_folder_may_hold_tables_beside_schemas_and_contracts(tmp_path, registry):
    spark = {"type": "struct", "fields": [{"name": "id", "type": "long", "nullable": False}]}
    files = {
        "d/t.sql": "CREATE TABLE t (id int NOT NULL);",
        "d/u.json": spark,
        "d/c.odcs.json": two_objects(),
        "d/a.avsc": avro(("id", "int")),
        "d/model.sql": "select * from {{ ref('t') }} -- one row for each order",
        "d/macro.sql": "{% macro m() %} ; create table x (id int) {% endmacro %}",
        "d/foreign.sql": "CREATE TABLE [x] (a int); CREATE TABLE y ([a] int);",
    }
    write_deltalake(tmp_path / "d/lake", pa.table({"id": [1]}))
    commit(tmp_path, files)
    spark["fields"][0]["type"] = "integer"
    write(tmp_path, {"d/t.sql": "CREATE TABLE t (id int);", "d/u.json": spark})
    assert statuses(tmp_path, "d", "--against", "git:main") == {
        "d/a.avsc": ("passed", []),
        "d/c.odcs.json": ("passed", []),
        "d/foreign.sql": ("skipped", []),
        "d/lake": ("passed", []),
        "d/t.sql": ("refused", ["CONTRACT_FIELD_NULLABLE"]),
        "d/u.json": ("refused", ["COLUMN_RETYPED"]),
    }
    named = run("check", "d", "--against", "git:main", cwd=tmp_path).stderr
    assert "d/macro.sql" in named and "model.sql" not in named
    asked = statuses(tmp_path, "d", "--subject", "{name}", "--allow-new", "--url", registry.url)
    assert asked["d/u.json"] == asked["d/lake"] == ("skipped", [])

    for name in ("a.avsc", "foreign.sql", "u.json"):
        (tmp_path / "d" / name).unlink()
    assert statuses(tmp_path, "d", "--contract", "d/c.odcs.json") == {
        "d/lake": ("skipped", []),
        "d/t.sql": ("refused", ["CONTRACT_FIELD_NULLABLE"]),
        two_objects()["id"]: ("refused", ["CONTRACT_TABLE_MISSING"]),
    }


def test_a_duckdb_file_declares_what_is_required(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as database:
        database.execute("CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE u (id int)")
    write(tmp_path, {"c.json": two_objects()})
    findings = [("CONTRACT_FIELD_NULLABLE", "u.id")]
    assert verdict(tmp_path, "shop.duckdb", "--contract", "c.json") == (1, findings)
    assert drafted(tmp_path, "shop.duckdb", "--table", "t")["id"]["primaryKey"]


SHOP = r"""
CREATE TYPE status AS ENUM ('open', 'it''s paid');
CREATE DOMAIN code AS varchar(4) CHECK (VALUE <> '');
CREATE TABLE u (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY);
CREATE TABLE t (
    id serial PRIMARY KEY, "Full name" text NOT NULL DEFAULT 'a; b', status status, code code,
    amount numeric(12, 2) CHECK (amount > 0), placed timestamptz DEFAULT now(), seen timestamp,
    opens time, tags text[], doc jsonb, token uuid, u_id bigint REFERENCES u ON DELETE CASCADE
);
CREATE UNIQUE INDEX ON t (lower("Full name"));
CREATE VIEW v AS SELECT id FROM t;
COMMENT ON TABLE t IS 'Orders.';
COMMENT ON COLUMN t."Full name" IS 'It''s \ the name.';
INSERT INTO t ("Full name") VALUES ('''; DROP TABLE t;');
"""


@pytest.mark.full
def test_postgres_and_its_dump_have_the_schema_that_made_them(tmp_path):
    with running_postgres() as server:
        url = server.new_database()
        server.sql(url, SHOP)
        dump = subprocess.run([program("pg_dump"), url], capture_output=True, text=True, check=True)
        write(tmp_path, {"dump.sql": dump.stdout, "shop.sql": SHOP, "c.json": two_objects()})
        assert verdict(tmp_path, url, "--contract", "c.json") == (0, [])
        assert verdict(tmp_path, "dump.sql", "--against", url, "--level", "FULL") == (0, [])
        reworded = [("CONSTRAINT_UNPROVEN", "t")] * 3  # the two CHECKs, and the foreign key
        assert verdict(tmp_path, "shop.sql", "--against", url) == (1, reworded)
        assert 'no table "none"' in trouble(tmp_path, url, "--table", "none", "--against", url)
    assert verdict(tmp_path, "dump.sql", "--contract", "c.json") == (0, [])
    result = run("contract", "init", "dump.sql", cwd=tmp_path)
    [orders] = [o for o in yaml.safe_load(result.stdout)["schema"] if o["name"] == "t"]
    assert (orders["description"], orders["properties"][0]["primaryKey"]) == ("Orders.", True)
    assert orders["properties"][1]["description"] == r"It's \ the name."


@pytest.mark.full
def test_tables_in_s3(tmp_path):
    bucket = tmp_path / "store/bucket"
    bucket.mkdir(parents=True)
    paths = [save(bucket, ROWS) for save in (as_file, as_delta, as_iceberg)]
    DeltaTable(bucket / "t").create_checkpoint()
    write(tmp_path, {"c.json": CONTRACT, "d.json": contract([{**ID, "name": "day"}])})
    with running_s3(tmp_path / "store") as env:
        for url in (f"s3://bucket/{path}" for path in paths):
            assert verdict(tmp_path, url, "--contract", "c.json", env=env) == (0, [])
            assert verdict(tmp_path, url, "--contract", "d.json", env=env)[0] == 1
            assert verdict(tmp_path, url, "--against", "s3://bucket/t", env=env) == (0, [])


def test_a_model_whose_old_columns_are_in_doubt_is_not_called_compatible(tmp_path):
    columns = "columns: [{name: id, data_type: int}]"
    enforced = f"models: [{{name: m, config: {{contract: {{enforced: true}}}}, {columns}}}]"
    write(tmp_path, {"new/m.yml": enforced, "old/m.yml": f"models: [{{name: m, {columns}}}]"})
    assert verdict(tmp_path, "new/m.yml", "--against", "new/m.yml") == (0, [])
    said = trouble(tmp_path, "new/m.yml", "--against", "old/m.yml")
    assert "in old/m.yml" in said and "cannot be compared" in said
    folder = run("check", "new", "--against", "old", cwd=tmp_path)
    assert '"m" cannot be compared' in folder.stdout + folder.stderr


def test_a_table_with_a_dot_in_its_name_is_paired_with_itself(tmp_path):
    file = tmp_path / "t.sql"
    file.write_text('CREATE TABLE sales."orders.eu" (a int); CREATE TABLE visits (b int);')
    result = run("check", file, "--against", file, "--level", "FULL", "--fail-on-warning")
    assert result.returncode == 0, result.stdout + result.stderr
