"""`treaty contract lint`: errors, advice, and where they are."""

import json

import pytest
from cli_files import write
from harness import ROOT, run
from odcs import document, lint


def field(text):
    return f"schema: [{{name: t, properties: [{{name: a, {text}}}]}}]"


def rule(text):
    return field(f"quality: [{{{text}}}]")


def messages(report, severity):
    return [finding["message"] for finding in report["findings"] if finding["severity"] == severity]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- a", "a contract must be a mapping, not a list"),
        (document().replace("id: ", "id:\u00a0"), "no-break spaces"),
        (f"```yaml\n{document()}```", "Markdown's fence"),
        ("dataContractSpecification: 1.1.0", "Data Contract Specification, not ODCS"),
        (document(api="v2.2.2"), "Treaty reads ODCS 3.0 to 3.2"),
        (document(api="3.1.0"), '"apiVersion" cannot be "3.1.0": use one of v3.0.0, '),
        (document(version="1.10"), 'must be text, not 1.10: write "1.10", with the quotes'),
        (document().replace("status: active", ""), 'a contract needs "status"'),
        (document("shema: []"), '"shema" is not a key of a contract; did you mean "schema"?'),
        (document("quality: []"), 'it belongs to an object under "schema"'),
        (document("costCentre: 1"), 'keys of your own go under "customProperties"'),
        (document("schema: [{name: }]"), '"name" must be text, not empty'),
        (document("tags: [[]]"), 'an item of "tags" must be text, not a list'),
        (document(field("required: no")), 'must be true or false, not the text "no"'),
        (document(field("logicalType: text")), '"logicalType" cannot be "text"'),
        (document(field("enum: [{value: 1}]")), "before apiVersion v3.2.0"),
        (document(field("logicalType: map"), "v3.2.0"), 'a property needs "map"'),
        (document(field("logicalType: string, items: {}")), "a property of this type"),
        (document(field("logicalTypeOptions: {minimum: 1}")), "without a logicalType"),
        (document(field("logicalType: string, logicalTypeOptions: {minLength: -1}")), "negative"),
        (document(field("id: a b")), '"a b" cannot be an id'),
        (document(field("relationships: [{to: id}]")), '"id" is not a reference'),
        (document(field("}, {name: a")), '"t.a" is listed twice'),
        (document(field("properties: [{name: " + "x" * 1100 + "}]")), "longer than 1024 bytes"),
        (document(rule("metric: nullValues")), "needs an operator"),
        (document(rule("metric: nullValues, mustBeBetween: [1]")), "takes two numbers"),
        (document(rule("type: sql, mustBe: 0")), 'needs "query"'),
        (document(rule("name: x"), "v3.0.2"), 'needs "rule"'),
        (document("servers: [{server: x, type: kafka}]"), 'a server needs "host"'),
        (document("slaProperties: [{property: latency}]"), 'needs "value"'),
        (
            document("schema: [{name: t, relationships: [{from: [t.a, t.b], to: [u.a]}]}]"),
            "lists of one length",
        ),
        (
            document("schema: [{name: t, customProperties: [{property: subject, value: [x]}]}]"),
            "the name of one subject",
        ),
    ],
    ids=lambda text: text[-30:],
)
def test_an_error_names_its_cause(text, cause):
    [message] = messages(lint(text), "error")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (document(), "has no owner"),
        (document(field("")), '1 property of "t" has no description: "a"'),
        (document(version="spring"), "must be a semantic one"),
        (document("team: {name: x}", "v3.0.2"), "came with ODCS 3.1"),
        (document("roles: [{role: x, acess: y}]", "v3.0.2"), 'did you mean "access"?'),
        (document(rule("metric: rowCount, mustBe: 1")), "belongs on the object"),
        (document(rule("metric: invalidValues, mustBe: 0")), "needs a list"),
        (document(rule("metric: nullValues, mustBe: 0, mustNotBe: 1")), "all 2 operators"),
        (document(field("logicalType: string, logicalTypeOptions: {pattern: (}")), "ECMA-262"),
        (
            document(field("logicalType: number, logicalTypeOptions: {minimum: 2, maximum: 1}")),
            "leave no value",
        ),
        (document("slaProperties: [{property: latency, value: 1}]"), "a unit of time"),
        (
            document("slaProperties: [{property: ly, value: 1h}, {property: fy, value: 1d}]"),
            "needs an element that names a timestamp",
        ),
        (document("slaProperties: [{property: x, value: 1, element: t.a}]"), 'no element "t.a"'),
    ],
    ids=lambda text: text[-30:],
)
def test_advice_is_an_error_only_if_strict(text, cause):
    lenient, strict = lint(text), lint(text, "--strict")
    assert lenient["valid"] and any(cause in message for message in messages(lenient, "advice"))
    assert not strict["valid"] and messages(strict, "error") == messages(lenient, "advice")


def test_the_examples_need_no_advice():
    assert run("contract", "lint", "--strict", *ROOT.glob("examples/*.odcs.yaml")).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_finding_has_file_line_and_column_however_the_file_was_saved(
    tmp_path, encoding, line_end
):
    text = (ROOT / "examples/orders-v1.odcs.yaml").read_text().replace("primaryKey", "primärKey")
    write(tmp_path, {"c.yaml": text.replace("\n", line_end).encode(encoding)})
    result = run("contract", "lint", "c.yaml", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stdout == (
        'c.yaml:22:9: error: "primärKey" is not a key of a property; did you mean "primaryKey"?\n'
        "c.yaml: 1 error\n"
    )


def test_each_file_of_a_folder_is_judged(tmp_path):
    write(tmp_path, {"a.yml": document(), "b/c.yaml": "a: [", "d.txt": "", "e.odcs.json": {"x": 1}})
    result = run("contract", "lint", ".", "--format", "json", cwd=tmp_path)
    files = json.loads(result.stdout)["files"]
    assert (result.returncode, [file["valid"] for file in files]) == (1, [True, False, False])
    annotations = run("contract", "lint", ".", "--format", "github", cwd=tmp_path).stdout
    assert "::warning file=a.yml,line=1,col=1,title=NO_OWNER::" in annotations
    assert "::error file=b/c.yaml,line=2,col=1,title=UNREADABLE::not YAML" in annotations


def test_a_missing_file_is_trouble_and_the_others_are_still_judged(tmp_path):
    write(tmp_path, {"a.yaml": document()})
    result = run("contract", "lint", "gone.yaml", "a.yaml", cwd=tmp_path)
    assert result.returncode == 2
    assert "gone.yaml: cannot be read" in result.stderr and "a.yaml: valid" in result.stdout


def test_a_key_cannot_steer_the_terminal():
    assert "\x1b" not in run("contract", "lint", "-", stdin=document('"\\e[2J": 1')).stdout


def test_an_optional_key_left_empty_counts_as_absent(tmp_path):
    sparse = """name:
tags:
description:
  purpose:
slaProperties:
schema:
  - name: t
    physicalName:
    properties:
      - name: a
        logicalType: integer
        description:
        required:
        logicalTypeOptions: {minimum: , maximum: 5}
        quality:
          - metric: invalidValues
            arguments: {pattern: , validValues: [1]}
            mustBe: 0
            mustNotBe:
      - {name: b, logicalType: ~, customProperties: [{property: p, value: }]}"""
    plain = """description: {}
schema:
  - name: t
    properties:
      - name: a
        logicalType: integer
        logicalTypeOptions: {maximum: 5}
        quality: [{metric: invalidValues, arguments: {validValues: [1]}, mustBe: 0}]
      - {name: b, customProperties: [{property: p, value: }]}"""
    assert messages(lint(document(sparse)), "error") == []
    assert messages(lint(document(sparse)), "warning") == messages(lint(document(plain)), "warning")
    for name, body in (("sparse", sparse), ("plain", plain)):
        (tmp_path / f"{name}.yaml").write_text(document(body))

    def validate(name):
        words = ["--contract", tmp_path / name, "--format", "json"]
        return json.loads(run("validate", *words, stdin='{"a": 1}\n{"a": 9}\n').stdout)

    assert validate("sparse.yaml") == validate("plain.yaml")
    diff = run("contract", "diff", "sparse.yaml", "plain.yaml", "--format", "json", cwd=tmp_path)
    assert json.loads(diff.stdout)["changes"] == []


def test_a_comma_that_cuts_a_value_is_not_taken_for_an_empty_key():
    (message,) = messages(lint(document(field("physicalType: decimal(10,2)"))), "error")
    assert '"2)" is not a key' in message
