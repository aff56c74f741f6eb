"""Records and batches that are too large, and what a small body can make a server do."""

import gzip
import json
import os
import subprocess

import pytest
from cli_files import write
from harness import BINARY
from planted import as_avro_file, breaches, validate, with_lengths
from validation_support import contract

LIMIT = 64 << 20
CONTRACT = contract([{"name": "a", "unique": True}])
AVRO = {"type": "record", "name": "t", "fields": [{"name": "a", "type": "string"}]}


def as_texts(values):
    return [b'{"a": "%s\\"]}"}' % value for value in values]


SAVERS = {
    "ndjson": lambda values: b"\n".join(as_texts(values)),
    "json": lambda values: b"[" + b",\n".join(as_texts(values)) + b"]",
    "csv": lambda values: b"\n".join([b"a", *values]),
    "kafka": lambda values: with_lengths(as_texts(values)),
    "avro": lambda values: as_avro_file(
        [{"a": value.decode()} for value in values], schema=AVRO, sync_interval=1
    ),
}


@pytest.mark.full
@pytest.mark.parametrize("kind", SAVERS)
def test_a_record_that_is_too_long_is_one_violation(tmp_path, kind):
    data = SAVERS[kind]([b"1", b"2", b"x" * (LIMIT + 999), b"3", b"1"])
    write(tmp_path, {"c.json": CONTRACT, "data": data})
    flags = ["--contract", "c.json", "--input", kind, "--quarantine", "out"]
    report = validate("data", *flags, cwd=tmp_path)
    (tmp_path / "data").unlink()
    assert (report["records"], breaches(report)) == (5, {"t:syntax": 1, "t.a:unique": 1})
    long, repeated = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert (long["number"], repeated["number"]) == (3, 5)
    assert "64 MiB" in long["reasons"][0]["message"]
    assert 0 <= long["omittedBytes"] + (64 << 10) - (LIMIT + 999) < 20


def test_a_crowded_avro_block_is_counted_exactly(tmp_path):
    records = [{"a": str(number % 39_000)} for number in range(40_000)]
    data = as_avro_file(records, "deflate", schema=AVRO, sync_interval=LIMIT)
    write(tmp_path, {"c.json": CONTRACT, "data": data})
    report = validate("data", "--contract", "c.json", "--passed", "out", cwd=tmp_path)
    assert (report["records"], report["invalid"]) == (40_000, 1000)
    again = validate("out", "--contract", "c.json", cwd=tmp_path)
    assert (again["records"], again["invalid"]) == (39_000, 0)


def test_a_row_cannot_have_endless_cells(tmp_path):
    write(tmp_path, {"c.json": CONTRACT, "t.csv": "a,b\n1,2\n3" + "," * 300_000 + "x\n4,5\n"})
    report = validate("t.csv", "--contract", "c.json", cwd=tmp_path)
    [fault] = [sample for sample in report["samples"] if sample["check"] == "syntax"]
    assert (report["records"], fault["message"]) == (3, "the row has more than 262144 cells")


def test_a_route_holds_only_so_many_keys(serve):
    registry = serve("--max-request-size", "64KiB")
    registry.ok("POST", "/api/v1/contracts", CONTRACT)

    def send(count):
        body = gzip.compress(SAVERS["csv"]([b"k%d" % number for number in range(count)]))
        return registry.call("POST", "/api/v1/contracts/c/versions/latest/validate", raw=body)

    assert (send(4096).status, send(4097).status) == (200, 413)


def peak_kib_of(folder, arguments, expected):
    words = [BINARY, "validate", *arguments]
    settings = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=1"}
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, env=settings) as process:
        assert expected.encode() in process.stdout.read()
        return os.wait4(process.pid, 0)[2].ru_maxrss


@pytest.mark.parametrize("target", ["--contract", "--schema"])
def test_memory_does_not_grow_with_the_number_of_faults(tmp_path, target):
    names = [f"field{number}" for number in range(100)]
    documents = {
        "--contract": contract([{"name": name, "required": True} for name in names]),
        "--schema": {"required": names},
    }
    empty = {"type": "record", "name": "t", "fields": []}
    write(tmp_path, {"c.json": documents[target]})

    def peak_kib(count):
        write(tmp_path, {"data": as_avro_file([{}] * count, schema=empty)})
        return peak_kib_of(tmp_path, ["data", target, "c.json"], f"{count} of {count} records")

    assert peak_kib(10_000) < peak_kib(10) + (32 << 10)


def test_memory_does_not_grow_with_the_nameless_rows_above_a_header(tmp_path):
    def peak_kib(count):
        write(tmp_path, {"any.json": "{}", "a.csv": '""\n' * count + "id\n1\n"})
        return peak_kib_of(tmp_path, ["a.csv", "--schema", "any.json"], "0 of 1 record")

    assert peak_kib(80_000) < peak_kib(1) + (32 << 10)
