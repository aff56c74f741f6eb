"""Planted faults are counted exactly in every input format, and no record is lost."""

import base64
import csv
import gzip
import io
import json
import uuid

import fastavro
import planted
import pytest
from broker import Broker
from cli_files import run_script, write
from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, NewTopic
from harness import PATIENCE, run
from odcs import datacontract
from planted import as_avro_file, as_csv, as_json, as_ndjson, breaches, validate, with_lengths

RECORDS, COUNTS, INVALID = planted.orders(3000)
CODECS = ["null", "deflate", "snappy", "zstandard", "bzip2", "xz"]
FILES = {
    "ndjson": as_ndjson,
    "ndjson utf-16": lambda records: as_ndjson(records).decode().encode("utf-16"),
    "array": as_json,
    "indented array": lambda records: as_json(records, indent=2),
    "documents": lambda records: b"\n".join(as_json(record, indent=1) for record in records),
    "csv": as_csv,
    "csv in quotes": lambda records: as_csv(records, quoting=csv.QUOTE_ALL, delimiter=";"),
    "csv gzip": lambda records: gzip.compress(as_csv(records)),
    "two gzip members": lambda records: b"".join(
        gzip.compress(as_ndjson(half)) for half in (records[:100], records[100:])
    ),
    **{f"avro {name}": lambda records, name=name: as_avro_file(records, name) for name in CODECS},
}
FRAMINGS = {
    "lengths": with_lengths,
    "bare": b"".join,
    "lines": lambda messages: b"".join(message + b"\n" for message in messages),
}
AGAINST = ["--contract", "contract.yaml"]
OUTPUTS = ["--passed", "passed", "--quarantine", "quarantine"]


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, {"contract.yaml": planted.CONTRACT})
    return tmp_path


def quarantined(folder):
    return [json.loads(line) for line in (folder / "quarantine").read_bytes().splitlines()]


def named_by_guid(registry, message):
    """What stands for the message's first five bytes, where a guid takes the id's place."""
    guid = registry.ok("GET", f"/schemas/ids/{int.from_bytes(message[1:5])}")["guid"]
    return b"\1" + uuid.UUID(guid).bytes


def assert_exact(folder, data, *flags):
    write(folder, {"data": data})
    report = validate("data", *AGAINST, *OUTPUTS, *flags, cwd=folder)
    assert breaches(report) == COUNTS
    assert (report["records"], report["invalid"]) == (len(RECORDS), len(INVALID))
    assert [entry["number"] for entry in quarantined(folder)] == INVALID
    again = validate("passed", *AGAINST, *flags, cwd=folder)
    assert (again["result"], again["records"]) == ("passed", len(RECORDS) - len(INVALID))


@pytest.mark.parametrize("name", FILES)
def test_counts_are_exact_in_every_kind_of_file(folder, name):
    assert_exact(folder, FILES[name](RECORDS))


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("kind", planted.WRITERS)
def test_counts_are_exact_in_kafka_framed_messages(module_registry, folder, kind, framing):
    messages = planted.kafka_messages(module_registry, kind, RECORDS)
    assert_exact(folder, FRAMINGS[framing](messages), "--url", module_registry.url)
    kept = [base64.b64decode(entry["bytes"]) for entry in quarantined(folder)]
    assert kept == [messages[number - 1] for number in INVALID]


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("kind", planted.WRITERS)
def test_a_damaged_message_is_one_violation(module_registry, folder, kind, framing):
    messages = planted.kafka_messages(module_registry, kind, RECORDS[:9])
    messages[2] = messages[2][:7] + b"\xff" * 11
    messages[5] = b"\0\0\0\x7f\x7f" + messages[5][5:]
    write(folder, {"data": FRAMINGS[framing](messages)})
    report = validate("data", *AGAINST, "--url", module_registry.url, cwd=folder)
    faults = {s["record"]: s["message"] for s in report["samples"] if s["check"] == "syntax"}
    assert (report["records"], list(faults)) == (9, [3, 6])
    assert faults[6] == "the registry has no schema with id 32639"


@pytest.mark.parametrize("kind", planted.WRITERS)
def test_a_guid_may_name_the_schema(module_registry, folder, kind):
    messages = planted.kafka_messages(module_registry, kind, RECORDS)
    name = named_by_guid(module_registry, messages[0])
    data = with_lengths([name + message[5:] for message in messages])
    assert_exact(folder, data, "--url", module_registry.url)
    route = f"/api/v1/subjects/orders-{kind}/versions/1/validate"
    report = module_registry.ok(
        "POST", route, raw=with_lengths([name + messages[0][5:], b"\1" * 20])
    )
    assert (report["records"], report["invalid"]) == (2, 1)
    assert "no schema with guid 01010101-" in report["samples"][-1]["message"]


def test_messages_of_another_schema_are_found_after_a_damaged_one(module_registry, folder):
    first, second = (
        planted.kafka_messages(module_registry, k, RECORDS[:3]) for k in ("AVRO", "JSON")
    )
    write(folder, {"data": b"".join([second[0], first[0], first[1][:8], *second[1:]])})
    report = validate("data", *AGAINST, "--url", module_registry.url, cwd=folder)
    assert (report["records"], breaches(report)["orders:syntax"]) == (5, 1)


def test_an_avro_record_cannot_claim_endless_values(folder):
    schema = {"type": "array", "items": "null"}
    data = as_avro_file([[None] * 3_000_000] + [[]] * 300_000, schema=schema, sync_interval=10**6)
    write(folder, {"data": data})
    [sample] = validate("data", *AGAINST, cwd=folder)["samples"]
    assert "at most 2097152 values" in sample["message"]


def test_a_schema_file_stands_in_for_the_registry(module_registry, folder):
    messages = planted.kafka_messages(module_registry, "AVRO", RECORDS)
    write(folder, {"order.avsc": planted.AVRO})
    assert_exact(folder, b"".join(messages), "--writer-schema", "order.avsc")
    assert validate("data", "--schema", "order.avsc", cwd=folder)["records"] == len(RECORDS)


def test_a_pipe_and_any_number_of_threads_give_the_same(folder):
    write(folder, {"data": as_csv(planted.orders(12000)[0])})
    words = " ".join(AGAINST + OUTPUTS)
    results = set()
    for command in ("treaty validate data --threads 1", "cat data | treaty validate --threads 5"):
        report = run_script(f"{command} {words}", cwd=folder).stdout
        results.add((report, *((folder / name).read_bytes() for name in OUTPUTS[1::2])))
    assert len(results) == 1 and "of 12000 records" in report


def test_what_passed_is_read_by_other_programs_as_it_was(folder):
    valid = [record for number, record in enumerate(RECORDS, 1) if number not in INVALID]
    readers = {
        as_avro_file: lambda data: list(fastavro.reader(io.BytesIO(data))),
        as_csv: lambda data: list(csv.reader(io.StringIO(data.decode(), newline=""))),
        as_json: json.loads,
        as_ndjson: bytes,
    }
    for save, read in readers.items():
        write(folder, {"data": save(RECORDS)})
        validate("data", *AGAINST, *OUTPUTS, cwd=folder)
        assert read((folder / "passed").read_bytes()) == read(save(valid))


def test_a_damaged_avro_block_costs_only_its_own_records(folder):
    blocks = as_avro_file(RECORDS[:9], "snappy", sync_interval=1, sync_marker=b"S" * 16)
    parts = blocks.split(b"S" * 16)
    parts[3] = parts[3][:-9] + b"broken..."
    write(folder, {"data": (b"S" * 16).join(parts)})
    report = validate("data", *AGAINST, cwd=folder)
    faults = [sample["record"] for sample in report["samples"] if sample["check"] == "syntax"]
    assert (report["records"], faults) == (9, [3])


@pytest.mark.parametrize(
    ("text", "records", "faults"),
    [
        ('{"a": 1\n{"a": 2}\n\n{"a": "\xff"}\n{"a": 4}', 4, [1, 3]),
        ('// note\r{"a": 1}\r', 2, [1]),
        ('[{"a": 1,\n {"a": 2},\n {"a": "x},\n {"a": 4}]', 4, [1, 3]),
        ('[{"a": 1} {"a": 2},]', 3, [2, 3]),
        ('[{"a": 1}, {"a": {"b": NaN}}, {"a": 3}]', 3, [2]),
        ('[\n{"a": 1},\n{"a": {"z": [1,\n{"a": 3},\n{"a": 4}\n]', 4, [2]),
        ('[{"a": [[1,\n {"a": [\n {"a": 3},\n {"a":\n {"a": 5}]', 5, [1, 2, 4]),
        ('[\n {\n  "a": [\n   {\n    "b": [\n {\n  "a": [\n   {}\n  ]\n }\n]', 2, [1]),
        ('[\n{"a": [1},\n{"a": [\n{"b": 1},\n{"b": 2}\n]}\n]', 2, [1]),
        ('[\n{\n"a": [\n{\n"b": 1\n}\n]\n}\n]', 1, []),
        ('[{"a": "]}\\""}][{"a": 2}] x', 3, [3]),
    ],
)
def test_malformed_json_is_one_violation(tmp_path, text, records, faults):
    write(tmp_path, {"data": text.encode("latin-1"), "schema.json": {"required": ["a"]}})
    flags = ["--input", "ndjson"] if text.startswith("//") else []
    report = validate("data", "--schema", "schema.json", *flags, cwd=tmp_path)
    assert report["records"] == records
    assert [(s["check"], s["record"]) for s in report["samples"]] == [("syntax", n) for n in faults]


def test_many_items_that_are_cut_off_are_one_violation_each(tmp_path):
    items = ['{"a": [1,' if number % 100 == 7 else '{"a": [1]},' for number in range(40_000)]
    text = "\n".join(["[", *items, "{}", "]"])
    write(tmp_path, {"data": text, "schema.json": {"required": ["a"]}})
    report = validate("data", "--schema", "schema.json", cwd=tmp_path)
    assert (report["records"], breaches(report)) == (40_001, {"syntax": 400, "/a:required": 1})
    assert report["samples"][-1]["line"] == 40_002


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(as_ndjson(RECORDS))[:-500], "the gzip data is damaged: it ends too soon"),
        (b"", "the input is empty"),
        (b"\xef\xbb\xbf\r\n", "the input is empty"),
        (gzip.compress(b""), "the input is empty"),
        (as_avro_file(RECORDS)[:-20], "the file ends inside a block"),
        (with_lengths([b'{"id": 1}'] * 3)[:-2], "the input ends inside a message"),
        (b'[{"id": 1}, {"id": 2}', "line 1: the array is never closed"),
        (b'[\n{"id": 1},\n{"id": [2', "line 3: a record is cut off"),
        (b'[{"id": 1},{"note": "a,{"id": 3},{"note": "b}"},{"id": 5}]', "a record is cut off"),
        (b'[{"id": 1},{"id":{"id": 3},{"id": 4}]', "a record is cut off"),
        (b"PAR1\x15\x04", "too small to be a Parquet file"),
        (b"Obj\x01\x02\x16avro", "the header of the Avro file is damaged"),
        (b"<html>Not found</html>\n", 'no header that names "id"'),
        (b"id,email,id\n", 'line 1: two columns are named "id"'),
        ("id\n1".encode("utf-16")[:-1], "the text is not UTF-16LE"),
    ],
    ids=range(15),
)
def test_an_input_that_cannot_be_read_leaves_the_files_as_they_were(folder, data, cause):
    write(folder, {"data": data, "passed": "earlier"})
    result = run("validate", "data", *AGAINST, *OUTPUTS, cwd=folder)
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr
    assert (folder / "passed").read_text() == "earlier"
    assert sorted(file.name for file in folder.iterdir()) == ["contract.yaml", "data", "passed"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--passed", "./data"], "must be different files"),
        (["--passed", "out", "--quarantine", "./out"], "must be different files"),
        (["--quarantine", "contract.yaml"], "must be different files"),
        (["--passed", "out.csv.zst"], "written plain, or as .gz"),
        (["--passed", "/dev/full"], "cannot write /dev/full"),
        (["--schema", "other.json"], "give one of --schema, --subject and --contract"),
        (["--sample", "5"], "--sample goes with --topic"),
        (["--encoding", "morse"], 'there is no encoding "morse"'),
    ],
)
def test_mistaken_flags_are_refused(folder, flags, cause):
    write(folder, {"data": as_ndjson(RECORDS[:3])})
    result = run("validate", "data", *AGAINST, *flags, cwd=folder)
    assert result.returncode == 2 and cause in result.stderr
    assert (folder / "data").read_bytes() == as_ndjson(RECORDS[:3])


@pytest.mark.parametrize(
    ("words", "victim"),
    [
        ("data --schema a.json", "a.json"),
        ("data --schema a.json", "b.json"),
        ("data --contract keys.yaml --object t --writer-schema a.json", "b.json"),
        ("data --contract keys.yaml --object t --reference u=others", "others"),
        ("--schema a.json < data", "data"),
    ],
)
def test_no_file_that_is_read_is_replaced(tmp_path, words, victim):
    objects = [
        {"name": "t", "properties": [{"name": "id", "relationships": [{"to": "u.id"}]}]},
        {"name": "u", "properties": [{"name": "id"}]},
    ]
    keys = {"apiVersion": "v3.1.0", "kind": "DataContract", "id": "k", "version": "1.0.0"}
    files = {"a.json": {"$ref": "b.json"}, "b.json": {"required": ["id"]}}
    files |= {"keys.yaml": {**keys, "status": "active", "schema": objects}}
    write(tmp_path, {**files, "data": '{"id": 1}', "others": '{"id": 1}'})
    before = (tmp_path / victim).read_bytes()
    result = run_script(f"treaty validate {words} --quarantine ./{victim}", cwd=tmp_path)
    assert result.returncode == 2 and "must be different files" in result.stderr + result.stdout
    assert (tmp_path / victim).read_bytes() == before


def test_a_name_that_ends_in_gz_gets_gzip(folder):
    write(folder, {"data": as_csv(RECORDS)})
    validate("data", *AGAINST, *OUTPUTS, cwd=folder)
    validate("data", *AGAINST, "--passed", "passed.gz", "--quarantine", "quarantine.gz", cwd=folder)
    for name in OUTPUTS[1::2]:
        assert gzip.decompress((folder / f"{name}.gz").read_bytes()) == (folder / name).read_bytes()


@pytest.mark.full
def test_the_counts_equal_those_of_datacontract_cli(folder):
    write(folder, {"orders.csv": as_csv(RECORDS)})
    datacontract(
        "test", "contract.yaml", "--output", "theirs.json", "--output-format", "json", cwd=folder
    )
    theirs = json.loads((folder / "theirs.json").read_text())["checks"]
    names = {
        "field_required": "required",
        "field_unique": "unique",
        "field_regex": "pattern",
        "field_minimum": "minimum",
        "field_maximum": "maximum",
        "field_max_length": "maxLength",
        "field_invalid_values": "invalidValues",
        "field_null_values": "nullValues",
    }
    counted = {
        f"orders.{check['field']}:{names[check['type']]}": check["diagnostics"]["value"]
        for check in theirs
        if check["type"] in names
    }
    ours = {c["id"]: c["count"] for c in validate("orders.csv", *AGAINST, cwd=folder)["checks"]}
    assert counted == {check: ours[check] for check in counted}
    assert counted.keys() >= COUNTS.keys()


@pytest.mark.full
def test_a_topic_is_sampled(module_registry, folder, request):
    broker = Broker(folder)
    request.addfinalizer(broker.kill)
    broker.start()
    settings = {"bootstrap.servers": broker.address}
    admin = AdminClient(settings)
    admin.create_topics([NewTopic("orders", 3, 1)])["orders"].result(PATIENCE)
    producer = Producer({**settings, "enable.idempotence": True})
    kinds = [planted.kafka_messages(module_registry, kind, RECORDS) for kind in planted.WRITERS]
    guids = [named_by_guid(module_registry, messages[0]) for messages in kinds]
    for index in range(len(RECORDS)):
        message, headers = kinds[index % 3][index], {}
        if index % 5 < 2:
            name = guids[index % 3] if index % 5 else message[:5]
            message, headers = message[5:], {"__value_schema_id": name}
        producer.produce("orders", message, partition=int(index >= 20), headers=headers)
    producer.produce("orders", None, partition=1)
    assert producer.flush(PATIENCE) == 0

    flags = [*AGAINST, "--kafka", broker.address, "--url", module_registry.url]
    whole = validate("--topic", "orders", "--sample", 5000, *flags, *OUTPUTS, cwd=folder)
    assert (whole["records"], breaches(whole)) == (len(RECORDS), COUNTS)
    assert quarantined(folder)[-1]["origin"] == f"partition 1, offset {INVALID[-1] - 21}"
    assert validate("--topic", "orders", "--sample", 101, *flags, cwd=folder)["records"] == 100
    decoded = run("decode", "--topic", "orders", "--sample", 5000, *flags[len(AGAINST) :])
    assert (decoded.returncode, decoded.stdout.count("\n")) == (0, len(RECORDS)), decoded.stderr
    unknown = run("validate", "--topic", "nothing", *flags, "--timeout", 5, cwd=folder)
    assert unknown.returncode == 2 and "Unknown topic" in unknown.stderr
    assert "nothing" not in admin.list_topics(timeout=PATIENCE).topics


def test_a_json_file_with_a_comment_on_top_is_not_taken_for_csv(folder):
    write(folder, {"data.json": b"// exported\n" + as_json(RECORDS[:2], indent=1)})
    sample = validate("data.json", *AGAINST, cwd=folder)["samples"][0]
    assert (sample["line"], sample["message"]) == (1, "not JSON: expected a JSON value")


def test_a_schema_with_a_namespace_that_avro_forbids_can_validate(tmp_path):
    write(tmp_path, {"a.avsc": {"type": "record", "name": "my-team.A", "fields": []}})
    assert validate("--schema", "a.avsc", stdin="{}", cwd=tmp_path)["result"] == "passed"


@pytest.mark.parametrize("nameless", ['""', '" "', "\v"])
def test_a_row_without_a_name_is_no_header_where_no_column_is_expected(tmp_path, nameless):
    files = {"any.json": "{}", "a.csv": f"{nameless}\nid\n1\n2\n", "b.csv": f"{nameless}\n"}
    write(tmp_path, files)
    below = run("validate", "a.csv", "--schema", "any.json", cwd=tmp_path)
    assert below.returncode == 0 and "0 of 2 records" in below.stdout + below.stderr
    alone = run("validate", "b.csv", "--schema", "any.json", cwd=tmp_path)
    assert alone.returncode == 2, alone.stdout + alone.stderr
