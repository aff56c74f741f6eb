"""`treaty contract export`: its sources, its outputs, and the registry's three formats."""

import json
import re
import subprocess

import fastavro
import jsonschema_rs
import pytest
from cli_files import write
from every_constraint import BROKEN, CONTRACT, GOOD, column, export, rule, unexplained
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from harness import ROOT, run
from odcs import load

DIALECTS = run("contract", "export", "-", "--type", "?").stderr.split("one of ")[1].split()
DIALECTS = [name.strip(",") for name in DIALECTS]

LINE = {"type": "record", "name": "Line", "fields": [{"name": "sku", "type": "string"}]}
ORDER = {
    "type": "record",
    "name": "Order",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "lines", "type": {"type": "map", "values": LINE}},
        {"name": "either", "type": ["string", "long"]},
        {"name": "next", "type": ["null", "Order"]},
    ],
}


def contract_of(*properties):
    return {**CONTRACT, "slaProperties": [], "schema": [{"name": "t", "properties": properties}]}


def test_the_help_and_the_manual_name_every_dialect():
    page = (ROOT / "docs/reference/dialects.md").read_text()
    said = run("contract", "export", "--help").stdout
    assert [d for d in DIALECTS if d not in said or f"\n| `{d}` " not in page] == []


def test_the_catalog_offers_every_dialect_and_knows_which_take_one_object(tmp_path):
    script = (ROOT / "web/views/contract/exports.js").read_text()
    offered = re.findall(r'^  \["([\w-]+)", ', script, re.MULTILINE)
    assert sorted(offered) == sorted(DIALECTS)

    objects = [{"name": name, "properties": [column("id", "integer")]} for name in "ab"]
    file = tmp_path / "two.odcs.yaml"
    file.write_text(json.dumps({**contract_of(), "schema": objects}))
    listed = re.findall(r'"([\w-]+)"', re.search(r"OF_ONE_OBJECT = (.*?);", script, re.DOTALL)[1])
    assert sorted(listed) == sorted(d for d in DIALECTS if len(exports_of(file, d)) == 2)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_export_is_the_same_each_time(dialect):
    assert export(dialect) == export(dialect)


def exports_of(file, dialect):
    """Of the whole contract, or else of each of its objects."""
    words = ["contract", "export", file, "--type", dialect]
    whole = run(*words)
    if "--object must name" not in whole.stderr:
        return [whole]
    return [run(*words, "--object", each["name"]) for each in load(file.read_text())["schema"]]


@pytest.mark.full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_public_examples_are_exported_or_refused_with_a_reason(shared, dialect):
    files = sorted((shared / "public").rglob("*.odcs.yaml"))
    results = [result for file in files for result in exports_of(file, dialect)]
    refused = [result for result in results if result.returncode != 0]
    for result in refused:
        assert (result.returncode, result.stdout) == (2, "")
        assert re.search("has no schema|lists no properties", result.stderr), result.stderr
    assert sum(result.stdout.endswith("\n") for result in results) >= 10


def test_a_schema_is_exported_without_a_contract(tmp_path):
    write(tmp_path, {"order.avsc": ORDER})
    for source, stdin in ("order.avsc", None), ("-", json.dumps(ORDER)):
        result = run("contract", "export", source, "--type", "go", cwd=tmp_path, stdin=stdin)
        assert re.search(r"Lines +map\[string\]OrderLinesItem", result.stdout), result.stderr
        assert "Order.either:type" in result.stderr and "Order.next:type" in result.stderr


def test_a_subject_is_exported(registry):
    registry.call("POST", "/subjects/orders-value/versions", {"schema": json.dumps(LINE)})
    flags = ["--subject", "orders-value", "--url", registry.url, "--type", "typescript"]
    assert "export interface Line {\n  sku: string;\n}" in run("contract", "export", *flags).stdout


def test_check_fails_on_a_stale_file_and_leaves_it_alone(tmp_path):
    def status(*flags):
        words = ["contract", "export", "c.json", "--type", "go", "--out", "t.go", *flags]
        return run(*words, cwd=tmp_path).returncode

    out = tmp_path / "t.go"
    write(tmp_path, {"c.json": contract_of(column("a", "string"))})
    assert (status("--check"), out.exists()) == (1, False)
    assert (status(), status("--check")) == (0, 0)
    out.write_bytes(out.read_bytes().replace(b"\n", b"\r\n"))
    assert status("--check") == 0
    before = out.read_bytes()
    write(tmp_path, {"c.json": contract_of(column("a", "integer"))})
    assert status("--check") == 1
    write(tmp_path, {"c.json": contract_of(column("a,b", "integer"))})
    assert (status(), out.read_bytes()) == (2, before)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "give one of these"),
        (["c.json", "--subject", "s"], "give one of these"),
        (["c.json", "--check"], "--check needs --out"),
        (["c.json", "--out", "./c.json"], "the file that is exported"),
        (["c.json", "--out", "no/where"], "cannot write no/where"),
        (["c.json", "--type", "cobol"], "is not a dialect"),
        (["c.json", "--from", "java"], "does not read it"),
        (["c.json", "--type", "go", "--package", "a; b"], "--package must be"),
        (["c.json", "--type", "java", "--package", "com.class"], "--package must be"),
        (["twice.json", "--type", "pydantic"], "a and b have the same name"),
    ],
)
def test_what_cannot_be_done_is_said(tmp_path, words, said):
    twice = contract_of(column("a"), column("b", physicalName="a"))
    write(tmp_path, {"c.json": contract_of(column("a")), "twice.json": twice})
    result = run("contract", "export", *words, cwd=tmp_path)
    assert result.returncode == 2 and said in result.stderr, result.stderr


def test_json_schema_gives_treaty_s_verdicts():
    text, lost = export("json")
    judge = jsonschema_rs.Draft7Validator(json.loads(text), validate_formats=True)
    assert all(judge.is_valid(row) for row in GOOD)
    assert unexplained({c for c, row in BROKEN.items() if not judge.is_valid(row)}, lost) == set()
    assert not {"orders.sku:pattern", "orders.level:format", "orders.tags:uniqueItems"} & lost


@pytest.mark.parametrize(
    ("stated", "record", "loss"),
    [
        (column("a", "timestamp"), {"a": "2026-01-31T09:30:00"}, "t.a:spelling"),
        (column("a", "timestamp", "timestamptz"), {"a": "2026-01-31T09:30:00"}, "t.a:spelling"),
        (column("a", "timestamp", None, {"timezone": True}), {"b": 1}, "t:unexpected"),
        (
            column("a", "string", quality=[rule("invalidValues", {"validValues": [1, "b"]})]),
            {"a": "1"},
            "t.a:values",
        ),
    ],
)
def test_what_only_json_schema_refuses_is_a_loss(tmp_path, stated, record, loss):
    contract = contract_of(stated)
    write(tmp_path, {"c.json": contract, "r.json": {"a": None} | record})
    assert run("validate", "r.json", "--contract", "c.json", cwd=tmp_path).returncode == 0
    text, lost = export("json", contract=contract, name="t")
    assert not jsonschema_rs.Draft7Validator(json.loads(text), validate_formats=True).is_valid(
        record
    )
    assert lost - {"t.a:timezone"} == {loss, "t:unexpected"}


def test_avro_keeps_precision_nullable_items_and_local_times():
    schema = json.loads(export("avro").text)
    fastavro.parse_schema(schema)
    types = {field["name"]: field["type"] for field in schema["fields"]}
    assert (types["amount"]["precision"], types["amount"]["scale"]) == (10, 2)
    assert types["scores"][1]["items"] == ["null", "long"]
    assert types["packed_at"][1]["logicalType"] == "local-timestamp-micros"


def test_protobuf_compiles_with_stock_protoc(tmp_path):
    text, lost = export("protobuf")
    write(tmp_path, {"orders.proto": text})
    subprocess.run(["protoc", "-o", "orders.binpb", "orders.proto"], cwd=tmp_path, check=True)
    assert {"orders.amount:physicalType", "orders.scores[]:nullable"} < lost


def compiled(folder, text):
    write(folder, {"t.proto": text})
    subprocess.run(["protoc", "-o", "t.binpb", "t.proto"], cwd=folder, check=True)
    files = descriptor_pb2.FileDescriptorSet.FromString((folder / "t.binpb").read_bytes())
    return message_factory.GetMessages(files.file, descriptor_pool.DescriptorPool())["T"]


def test_names_that_a_format_cannot_hold_are_mapped_and_kept(tmp_path):
    inner = column(
        "home address", "object", required=True, properties=[column("1st", required=True)]
    )
    names = ["order id", "order_id", 'a "b"', "größe"]
    contract = json.dumps(contract_of(*(column(name, required=True) for name in names), inner))
    avro, proto = (
        run("contract", "export", "-", "--type", kind, stdin=contract)
        for kind in ("avro", "protobuf")
    )
    for result in (avro, proto):
        assert result.returncode == 0 and result.stderr.count("is renamed") == 5, result.stderr
    assert ":required" not in avro.stderr
    written = ["order_id2", "order_id", "a_b_", "gr_e", "home_address"]
    fastavro.parse_schema(schema := json.loads(avro.stdout))
    assert [each["name"] for each in schema["fields"]] == written
    assert [each.get("originalName", each["name"]) for each in schema["fields"]][:4] == names
    message = compiled(tmp_path, proto.stdout)()
    json_format.ParseDict({**{name: name for name in names}, "home address": {"1st": "x"}}, message)
    assert [getattr(message, name) for name in written[:4]] == names


def test_protobuf_keeps_the_digits_that_a_double_would_lose(tmp_path, registry):
    most = {"maximum": 12345678901234567890}
    exact = column("a", "number", "decimal(30, 2)", required=True, logicalTypeOptions=most)
    write(tmp_path, {"c.json": json.dumps(contract_of(exact))})
    text = run("contract", "export", "c.json", "--type", "protobuf", cwd=tmp_path).stdout
    kind = compiled(tmp_path, text)
    registry.register("t-value", text, "PROTOBUF")
    for value, status in (("12345678901234567890.00", 0), ("12345678901234567890.01", 1)):
        framed = b"\0\0\0\0\1\0" + kind(a={"value": value}).SerializeToString()
        write(tmp_path, {"m.bin": framed})
        words = ["m.bin", "--input", "kafka", "--contract", "c.json", "--url", registry.url]
        result = run("validate", *words, cwd=tmp_path)
        assert result.returncode == status, result.stdout + result.stderr


@pytest.mark.parametrize(
    "pair",
    [
        [column("a_b"), column("aB")],
        [column("a b"), column("aB")],
        [
            column("m", None, "map<string,int>"),
            column("m_entry", "object", properties=[column("k")]),
        ],
    ],
)
def test_names_that_protoc_would_confuse_are_refused(pair):
    contract = json.dumps(contract_of(column("o", "object", properties=pair)))
    result = run("contract", "export", "-", "--type", "protobuf", stdin=contract)
    assert result.returncode == 2 and "protoc would confuse o." in result.stderr, result.stderr


@pytest.mark.parametrize("dialect", ["avro", "protobuf", "json"])
def test_writing_and_reading_gives_the_same_fields(dialect):
    def fields(text):
        return [line for line in text.splitlines() if not re.match(r'\s*(//|"doc"|"desc)', line)]

    first = export(dialect).text
    draft = run("contract", "init", "-", "--from", dialect, "--format", "json", stdin=first).stdout
    (drafted,) = json.loads(draft)["schema"]
    assert [each["name"] for each in drafted["properties"]] == list(GOOD[0])
    again = run("contract", "export", "-", "--from", dialect, "--type", dialect, stdin=first)
    assert fields(again.stdout) == fields(first)


def test_a_file_of_several_tables_gives_several_objects(tmp_path):
    tables = """
        CREATE TABLE "order lines" (line int, "order" bigint, PRIMARY KEY ("order", line));
        CREATE TABLE order_lines (price numeric(9, 2) NOT NULL);
    """
    write(tmp_path, {"shop.sql": tables})
    draft = run("contract", "init", "shop.sql", cwd=tmp_path).stdout
    assert run("contract", "lint", "-", stdin=draft).returncode == 0
    first, second = load(draft)["schema"]
    assert (first["physicalName"], second["physicalName"]) == ("order lines", "order_lines")
    assert [each["primaryKeyPosition"] for each in first["properties"]] == [2, 1]
    models = run("contract", "export", "shop.sql", "--type", "pydantic", cwd=tmp_path).stdout
    assert "price: Number = Field(max_digits=9, decimal_places=2)" in models


@pytest.mark.parametrize("dialect", ["spark", "iceberg"])
def test_a_table_s_schema_in_json_is_not_taken_for_a_record(tmp_path, dialect):
    write(tmp_path, {"orders.json": export(dialect).text})
    (drafted,) = load(run("contract", "init", "orders.json", cwd=tmp_path).stdout)["schema"]
    assert [each["name"] for each in drafted["properties"]] == list(GOOD[0])
