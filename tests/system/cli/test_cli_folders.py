"""A folder's contracts are judged with its schemas: against another folder, and by a server."""

import json
from xml.etree import ElementTree

import pytest
import yaml
from cli_files import ORDER_BROKEN, ORDER_V1, rules_of, write
from contract_support import FIELDS, contract, schema, without
from harness import record, run

MORE = {**FIELDS, "note": "string"}


def odcs(*words, **members):
    return yaml.safe_dump(contract(*words, **members), sort_keys=False)


def outcomes(result):
    """Each file's status, followed by its rules."""
    files = json.loads(result.stdout)["files"]
    return {
        entry["file"]: " ".join([entry["status"], *rules_of({"findings": [], **entry})])
        for entry in files
    }


@pytest.fixture
def compare(tmp_path):
    def compare(old, new, words="check new --against old --format json"):
        for side, files in {"old": old, "new": new}.items():
            write(tmp_path / side, files)
        return run(*words.split(), cwd=tmp_path)

    return compare


@pytest.fixture
def ask(registry, tmp_path):
    def ask(words, files=()):
        write(tmp_path, dict(files))
        return run(*words.split(), "--url", registry.url, cwd=tmp_path)

    return ask


@pytest.mark.parametrize("command", ["check", "contract check"])
@pytest.mark.parametrize("name", ["a.odcs.yaml", "deep/a.YML", "a.odcs.json", "a.json"])
def test_a_contract_is_found_whatever_its_file_is_called(compare, command, name):
    spell = contract if name.endswith("json") else odcs
    old, new = {name: spell("1.0.0")}, {name: spell("1.1.0", without("email"))}
    result = compare(old, new, f"{command} new --against old --format json")
    assert (result.returncode, outcomes(result)) == (1, {f"new/{name}": "refused VERSION_TOO_LOW"})


CHANGES = {
    "unchanged": ({"a.yaml": odcs("1.0.0")}, 0, {"new/a.yaml": "passed"}),
    "bumped enough": ({"a.yaml": odcs("2.0.0", without("email"))}, 0, {"new/a.yaml": "passed"}),
    "one more": (
        {"a.yaml": odcs("1.0.0"), "b.yaml": odcs("0.1.0", id="b", subject=None)},
        0,
        {"new/a.yaml": "passed", "new/b.yaml": "new"},
    ),
    "renamed": ({"x/b.yaml": odcs("1.0.0")}, 0, {"new/x/b.yaml": "passed"}),
    "renamed and broken": (
        {"b.json": contract("1.0.1", without("email"))},
        1,
        {"new/b.json": "refused VERSION_TOO_LOW"},
    ),
    "deleted": (
        {"b.avsc": ORDER_V1},
        1,
        {"new/b.avsc": "new", "new/a.yaml": "refused CONTRACT_REMOVED"},
    ),
    "no longer a contract": (
        {"a.yaml": "id: orders\n", "b.avsc": ORDER_V1},
        1,
        {"new/b.avsc": "new", "new/a.yaml": "refused CONTRACT_REMOVED"},
    ),
    "another id": (
        {"a.yaml": odcs("1.0.0", id="other")},
        1,
        {"new/a.yaml": "refused CONTRACT_REMOVED"},
    ),
    "a version beside it": (
        {"a.yaml": odcs("1.0.0"), "b.yaml": odcs("1.1.0", without("email"))},
        1,
        {"new/a.yaml": "passed", "new/b.yaml": "refused VERSION_TOO_LOW"},
    ),
    "two versions at once": (
        {"z.yaml": odcs("1.9.0", MORE), "a.yaml": odcs("1.10.0")},
        1,
        {"new/z.yaml": "passed", "new/a.yaml": "refused VERSION_TOO_LOW"},
    ),
    "broken YAML": ({"a.yaml": odcs("1.0.0") + "a: [\n"}, 2, {"new/a.yaml": "failed"}),
    "no kind": (
        {"a.yaml": odcs("1.0.0").replace("kind: DataContract\n", "")},
        2,
        {"new/a.yaml": "failed"},
    ),
    "UTF-16 without a mark": (
        {"a.yaml": odcs("1.0.0").encode("utf-16-le")},
        2,
        {"new/a.yaml": "failed"},
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_contract_is_known_by_its_id(compare, change):
    new, status, expected = CHANGES[change]
    result = compare({"a.yaml": odcs("1.0.0")}, new)
    assert (result.returncode, outcomes(result)) == (status, expected)


@pytest.mark.parametrize(
    ("gone", "flags", "status"),
    [
        (odcs("1.0.0", id="b", status="retired"), "", 0),
        (odcs("1.0.0", id="b", status="draft"), "", 0),
        (odcs("1.0.0", id="b", status="deprecated"), "", 1),
        (odcs("1.0.0", id="b"), "--exclude gone.yaml", 0),
        (odcs("1.0.0"), "", 0),
        (odcs("3.0.0"), "", 1),
        ("kind: DataContract\nid: [", "", 2),
    ],
    ids=range(7),
)
def test_a_file_may_go_unless_it_takes_a_promise_along(compare, gone, flags, status):
    kept = {"a.yaml": odcs("2.0.0")}
    result = compare({**kept, "gone.yaml": gone}, kept, f"check new --against old {flags}")
    assert result.returncode == status, result.stdout + result.stderr


def test_an_old_major_gets_its_fix_beside_the_new_one(compare):
    newer = {"v2.yaml": odcs("2.0.0", without("email"))}
    result = compare({"v1.yaml": odcs("1.0.0"), **newer}, {"v1.yaml": odcs("1.1.0", MORE), **newer})
    assert outcomes(result) == {"new/v1.yaml": "passed", "new/v2.yaml": "passed"}


@pytest.mark.parametrize("operand", ["new/here", "new/here/b.yaml"])
def test_a_contract_that_moves_in_from_another_folder_is_not_new(compare, operand):
    old = {"there/a.yaml": odcs("1.0.0"), "here/x.avsc": ORDER_V1}
    new = {"here/b.yaml": odcs("1.0.0", without("email")), "here/x.avsc": ORDER_V1}
    result = compare(old, new, f"check {operand} --against old")
    assert (result.returncode, "compared with old/there/a.yaml" in result.stdout) == (1, True)


def test_the_change_that_mends_a_contract_is_still_compared_with_it(compare):
    old = {"a.yaml": odcs("1.0.0", colour="red")}
    result = compare(old, {"a.yaml": odcs("1.0.1", without("email"))})
    assert outcomes(result) == {"new/a.yaml": "refused VERSION_TOO_LOW"}


def test_a_named_contract_may_be_new_to_a_folder_but_not_to_a_file(compare):
    files = {"a.avsc": ORDER_V1}, {"b.yaml": odcs("1.0.0")}
    result = compare(*files, "contract check new/b.yaml --against old")
    assert (result.returncode, result.stdout) == (
        0,
        "orders 1.0.0 can be published: the first version\n",
    )
    assert compare(*files, "contract check new/b.yaml --against old/b.yaml").returncode == 2


def test_what_might_have_been_meant_is_named_and_fails_nothing(compare):
    files = {"a.avsc": ORDER_V1, "buf.yaml": "version: v2\n", "chart.yml": "{{ if }}: [\n"}
    result = compare(files, {**files, "d.avdl": "protocol P {}", "README.md": "Schemas"})
    assert (result.returncode, outcomes(result)) == (0, {"new/a.avsc": "passed"})
    assert result.stderr.endswith(": new/buf.yaml, new/chart.yml, new/d.avdl\n")


@pytest.mark.parametrize("name", ["orders-value.avsc", "x/orders.avsc"])
@pytest.mark.parametrize(
    ("document", "fields", "outcome"),
    [
        (odcs("1.0.0"), without("email"), "refused CONTRACT_FIELD_MISSING"),
        (odcs("2.0.0", without("email")), without("email"), "passed"),
        (odcs("1.0.1", status="retired"), without("email"), "refused CONTRACT_FIELD_MISSING"),
        (odcs("2.0.0", MORE, required=["note"]), FIELDS, "passed"),
        (odcs("1.1.0", {**FIELDS, "note": "integer"}), MORE, "refused CONTRACT_FIELD_RETYPED"),
    ],
    ids=[
        "dropped",
        "dropped by both",
        "the old version stays",
        "a new major comes first",
        "they disagree",
    ],
)
def test_a_schema_keeps_the_contract_that_binds_it(compare, name, document, fields, outcome):
    old = {"c.yaml": odcs("1.0.0"), name: schema()}
    result = compare(old, {"c.yaml": document, name: schema(fields)})
    assert outcomes(result) == {f"new/{name}": outcome, "new/c.yaml": "passed"}


def test_a_new_schema_that_breaks_its_contract_shows_why(compare):
    new = {"c.yaml": odcs("1.0.0"), "orders.avsc": schema({"id": "integer"})}
    result = compare({"c.yaml": odcs("1.0.0")}, new, "check new --against old")
    assert (result.returncode, "breaking[CONTRACT_FIELD_RETYPED]" in result.stdout) == (1, True)


def test_a_subject_without_a_file_is_named(compare):
    files = {"c.yaml": odcs("1.0.0"), "v1.avsc": schema()}
    result = compare(files, files, "check new --against old")
    assert "no schema file is named for the subject orders-value" in result.stdout


@pytest.mark.parametrize(("name", "is_noted"), [("order", True), ("orders", False)])
def test_on_the_server_too_a_subject_without_a_file_is_named(registry, tmp_path, name, is_noted):
    write(tmp_path, {"s/c.yaml": odcs("1.0.0"), f"s/{name}.avsc": schema()})
    words = ["check", "s", "--subject", "{name}-value", "--allow-new"]
    result = run(*words, cwd=tmp_path, env={"TREATY_URL": registry.url})
    note = "no schema file goes to its subject orders-value"
    assert (result.returncode, note in result.stdout) == (0, is_noted)


def test_annotations_and_test_reports_have_the_contracts(compare):
    old = {"a.yaml": odcs("1.0.0"), "b.yaml": odcs("1.0.0", id="b")}
    new = {"a.yaml": odcs("1.0.1", MORE)}
    lines = compare(
        old, new, "contract check new --against old --format github"
    ).stdout.splitlines()
    assert lines[0].startswith("::error file=new/a.yaml,line=4,col=10,title=VERSION_TOO_LOW::")
    assert lines[1].startswith("::error file=new/b.yaml,title=CONTRACT_REMOVED::")
    report = compare(old, new, "check new --against old --format junit").stdout
    suite = ElementTree.fromstring(report)[0]
    assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["2", "2", "0"]


def test_a_schema_that_moves_keeps_its_history(compare):
    same = {"same.avsc": ORDER_V1}
    result = compare({**same, "a/order.avsc": ORDER_V1}, {**same, "b/order.avsc": ORDER_BROKEN})
    assert outcomes(result) == {
        "new/b/order.avsc": "refused READER_FIELD_MISSING_DEFAULT_VALUE",
        "new/same.avsc": "passed",
    }


def test_a_link_to_a_folder_is_followed_once(compare, tmp_path):
    write(tmp_path, {"was/b.avsc": ORDER_V1, "is/b.avsc": ORDER_BROKEN})
    files = {"v1/a.avsc": ORDER_V1}
    compare(files, files)
    for link, target in [
        ("old/shared", "../was"),
        ("new/shared", "../is"),
        ("new/latest", "v1"),
        ("new/up", ".."),
        ("is/back", "../new"),
    ]:
        (tmp_path / link).symlink_to(target)
    assert outcomes(compare({}, {})) == {
        "new/shared/b.avsc": "refused READER_FIELD_MISSING_DEFAULT_VALUE",
        "new/v1/a.avsc": "passed",
    }


def test_the_earlier_folder_may_lie_inside_the_one_that_is_checked(tmp_path):
    write(tmp_path, {"base/a.yaml": odcs("1.0.0"), "b.avsc": ORDER_V1})
    result = run("check", ".", "--against", "base", "--format", "json", cwd=tmp_path)
    assert outcomes(result) == {"b.avsc": "new", "a.yaml": "refused CONTRACT_REMOVED"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [("new --against .", "has new itself"), ("- --against old", "a pipe has no path")],
)
def test_a_check_that_would_compare_nothing_fails(compare, tmp_path, words, cause):
    compare({"a.avsc": ORDER_V1}, {"a.avsc": ORDER_BROKEN})
    result = run("check", *words.split(), cwd=tmp_path, stdin=ORDER_BROKEN)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


def test_files_without_a_mark_are_read_in_the_encoding_that_is_named(compare):
    def files(encoding):
        text = record(("id", "int"), name="Order").replace("{", '{"doc": "é", ', 1)
        return {"a.avsc": text.encode(encoding), "c.yaml": odcs("1.0.0").encode(encoding)}

    words = "check new --against old --format json"
    assert compare(files("utf-8-sig"), files("utf-16-be"), words).returncode == 2
    result = compare({}, {}, f"{words} --encoding UTF-16BE")
    assert json.loads(result.stdout)["files"][0]["sameAs"] == "old/a.avsc"
    assert outcomes(result) == {"new/a.avsc": "passed", "new/c.yaml": "passed"}


def test_a_folder_is_published_oldest_first_and_again_without_effect(ask, registry):
    files = {
        "c/1.10.yaml": odcs("1.10.0", MORE),
        "c/1.9.json": contract("1.9.0"),
        "c/other.yaml": odcs("1.0.0", id="other", subject=None),
        "c/orders.avsc": schema(),
    }
    assert ask("contract check c", files).returncode == 0
    assert registry.events() == []
    for created in (True, False):
        result = ask("contract publish c --commit abc --format json")
        entries = json.loads(result.stdout)["files"]
        assert [
            (e["version"], e["status"], e["contractStatus"], e["created"]) for e in entries
        ] == [
            ("1.9.0", "passed", "active", created),
            ("1.10.0", "passed", "active", created),
            ("1.0.0", "passed", "active", created),
        ]
    assert [event["data"]["commit"] for event in registry.events()] == ["abc"] * 3


def test_publishing_goes_on_past_a_bad_file_and_annotates_it(ask, registry):
    ask("contract publish c", {"c/a.yaml": odcs("1.0.0")})
    files = {"c/a.yaml": odcs("1.0.0", MORE), "c/b.yaml": odcs("1.0.0", id="b", subject=None)}
    result = ask("contract publish c --format github", files)
    assert result.returncode == 1
    assert result.stdout.startswith("::error file=c/a.yaml,line=4,col=10,title=CONTRACT_VERSION_US")
    assert ask("contract publish c", {"c/0.odcs.yaml": "id: ["}).returncode == 2
    assert [entry["id"] for entry in registry.get("/api/v1/contracts")["contracts"]] == [
        "b",
        "orders",
    ]


CHECK = "check s --subject {name}-value --allow-new --format json"
SCHEMA, CONTRACT = "s/orders.avsc", "s/c.yaml"


@pytest.mark.parametrize(
    ("document", "fields", "expected"),
    [
        (odcs("1.0.0"), FIELDS, ("passed", "passed")),
        (odcs("1.1.0", MORE), MORE, ("passed", "passed")),
        (odcs("1.1.0", without("email")), FIELDS, ("passed", "refused VERSION_TOO_LOW")),
        (odcs("1.0.0"), without("email"), ("refused CONTRACT_FIELD_MISSING", "passed")),
        (odcs("2.0.0", without("email")), without("email"), ("passed", "passed")),
        (odcs("1.0.0", id="renamed"), FIELDS, ("passed", "refused CONTRACT_SUBJECT_TAKEN")),
    ],
    ids=range(6),
)
def test_the_server_judges_a_folder_as_if_its_contracts_were_published(
    ask, registry, document, fields, expected
):
    ask("register s --subject {name}-value", {SCHEMA: schema(), CONTRACT: odcs("1.0.0")})
    ask("contract publish s")
    events = registry.events()
    result = ask(CHECK, {SCHEMA: schema(fields), CONTRACT: document})
    assert outcomes(result) == dict(zip((SCHEMA, CONTRACT), expected, strict=True))
    assert result.returncode == (expected != ("passed", "passed"))
    assert registry.events() == events


def test_a_contract_is_held_against_the_schema_that_comes_with_it(ask, registry):
    registry.register("orders-value", schema())
    files = {SCHEMA: schema(MORE), CONTRACT: odcs("1.0.0", MORE, required=["note"])}
    assert outcomes(ask(CHECK, files)) == {SCHEMA: "passed", CONTRACT: "passed"}
    assert ask("contract check s").returncode == 1
    assert ask(CHECK, {SCHEMA: schema()}).returncode == 1
    assert ask(CHECK, {SCHEMA: schema({**FIELDS, "extra": "string"})}).returncode == 1


def test_the_server_is_asked_about_contracts_alone_without_a_subject(ask):
    result = ask(
        "check s --format json", {"s/a.yaml": odcs("1.1.0", MORE), CONTRACT: odcs("1.2.0")}
    )
    assert outcomes(result) == {"s/a.yaml": "passed", CONTRACT: "refused VERSION_TOO_LOW"}


def test_register_takes_no_contract_for_a_schema(ask, registry):
    files = {SCHEMA: schema(), "s/c.json": contract("1.0.0")}
    result = ask("register s --subject {name}-value --format json", files)
    assert (result.returncode, outcomes(result)) == (0, {SCHEMA: "passed", "s/c.json": "skipped"})
    result = ask("register s/c.json --subject c")
    assert (result.returncode, "treaty contract publish" in result.stderr) == (2, True)
    assert registry.get("/subjects") == ["orders-value"]
