"""/openapi.json has every route, and the server does as it says."""

import json
import os
import re
import subprocess

import jsonschema
import pytest
import yaml
from harness import ROOT, environment, record
from openapi_support import Described

API = ROOT / "api"


@pytest.fixture
def api(serve, receive):
    return Described(serve, receive())


def expect_as_described(api, name, reply, status):
    assert reply.status == status, f"{name}: {reply.text}"
    responses = api.operations[name].fields["responses"]
    response = api.resolve(responses.get(str(status)) or responses[f"{status // 100}XX"])
    if "content" not in response:
        return
    media = response["content"][reply.headers["content-type"].split(";")[0]]
    if "schema" in media:
        schema = {**media["schema"], "components": api.document["components"]}
        faults = jsonschema.Draft202012Validator(schema).iter_errors(reply.json)
        assert [f"{name} {fault.json_path}: {fault.message}" for fault in faults] == []


def test_each_route_of_the_table_is_described_and_no_other():
    table = re.findall(r'\{"([A-Z]+)",\s+"(/[^"]*)"', (API / "routes.c").read_text())
    files = [yaml.safe_load(file.read_text()) for file in API.glob("openapi/*.yaml")]
    described = [route for file in files for route in file["routes"]]
    assert sorted(described) == sorted(map(" ".join, table))
    for section in ("parameters", "schemas"):
        names = [name for file in files for name in file.get(section, {})]
        assert len(names) == len(set(names))


def test_each_operation_has_its_own_name_its_role_and_its_parameters(api):
    assert len(api.operations) == sum(map(len, api.document["paths"].values()))
    for operation in api.operations.values():
        parameters = map(api.resolve, operation.fields.get("parameters", []))
        in_path = [parameter["name"] for parameter in parameters if parameter["in"] == "path"]
        assert in_path == re.findall(r"\{(\w+)\}", operation.path)
    roles = {name: operation.fields.get("x-role") for name, operation in api.operations.items()}
    expected = {"getSchema": "read", "rollBack": "write", "setMode": "admin", "checkLiveness": None}
    assert expected.items() <= roles.items()
    assert api.operations["checkLiveness"].fields["security"] == []


def test_each_parameter_that_a_handler_reads_is_described(api):
    source = "".join(file.read_text() for file in API.rglob("*.c"))
    read = re.findall(r'_(?:parameters?|flag|integer)\(request, "([^"]+)"', source)
    described = {each["name"] for each in api.document["components"]["parameters"].values()}
    assert len(read) > 50 and set(read) - described == set()


def test_each_example_succeeds_with_a_reply_as_described(api, serve):
    api.fill()
    export = api.call("exportRegistry").text
    expect_as_described(api, "createKey", api.call("createKey"), 200)
    restored = serve().call("POST", "/api/v1/restore", raw=export)
    expect_as_described(api, "restoreRegistry", restored, 200)

    def removals_last(name):
        operation = api.operations[name]
        return (operation.method == "DELETE", -len(operation.path))

    for name in sorted(api.operations.keys() - {"createKey", "restoreRegistry"}, key=removals_last):
        reply = api.call(name, context=".unused")
        status = 302 if name == "getCatalog" else int(min(api.operations[name].fields["responses"]))
        expect_as_described(api, name, reply, status)


def test_refusals_are_as_described(api):
    api.fill()
    contract = api.example_body(api.operations["checkContract"])
    understated = contract.replace("1.0.0", "1.0.1").replace("integer", "date")
    for name, body, status in [
        ("checkChange", record(("id", "string"), ("total", "int")), 409),
        ("registerSchema", json.dumps({"schema": '"int"'}), 409),
        ("checkContract", understated, 409),
        ("checkContract", "{]", 400),
    ]:
        expect_as_described(api, name, api.call(name, body), status)


def run_schemathesis(api, folder):
    """OPENAPI_CASES and OPENAPI_SEED make a longer run, or another."""
    (folder / "openapi.json").write_text(json.dumps(api.document))
    python = ROOT / "build/tools/schemathesis/bin/python"
    words = [python, ROOT / "tests/system/support/openapi_fuzz.py", "openapi.json", api.server.url]
    words += [api.receiver.url, os.getenv("OPENAPI_CASES", "8"), os.getenv("OPENAPI_SEED", "1")]
    return subprocess.run(words, cwd=folder, env=environment(), capture_output=True, text=True)


@pytest.mark.full
def test_schemathesis_finds_no_fault(api, tmp_path):
    api.fill()
    done = run_schemathesis(api, tmp_path)
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert api.receiver.requests
    assert all(request.path == api.receiver.url for request in api.receiver.requests)


@pytest.mark.full
def test_schemathesis_would_find_a_member_that_is_not_described(api, tmp_path):
    api.fill()
    operation = api.operations["getSchema"]
    api.document["paths"] = {operation.path: {"get": operation.fields}}
    schema = api.document["components"]["schemas"]["Schema"]
    del schema["properties"]["guid"]
    schema["required"].remove("guid")  # Schemathesis takes what is required as described.
    done = run_schemathesis(api, tmp_path)
    assert done.returncode == 1 and "'guid' was unexpected" in done.stderr, done.stderr
