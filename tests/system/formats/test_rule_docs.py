"""Every rule is documented, and every example in the documentation shows its rule."""

import contextlib
import json
import re
import sqlite3
from dataclasses import dataclass

import pytest
from cli_files import rules_of, run_script, write
from contract_support import Contracts, contract
from harness import ROOT, run

INDEX = ROOT / "docs/reference/rules.md"
PAGES = [INDEX, *sorted(ROOT.glob("docs/reference/rules/*.md"))]
FOLDERS = ("compat", "dialects", "registry", "cli/schemas")


@dataclass
class Section:
    page: str
    rule: str
    text: str

    @property
    def severity(self):
        return re.match(r"\s*\*\*(\w+)\*\*", self.text)[1]

    @property
    def blocks(self):
        """Its code, by what follows the fence: "json old", "sh"."""
        return dict(re.findall(r"^```(.+?)\n(.*?)^```", self.text, re.M | re.S))


SECTIONS = [
    Section(page.stem, rule, text)
    for page in PAGES
    for rule, text in re.findall(
        r"^### ([A-Z0-9_]+)\n(.*?)(?=^##|\Z)", page.read_text(), re.M | re.S
    )
]
SCRIPTS = [section for section in SECTIONS if "sh" in section.blocks]
PAIRS = [section for section in SECTIONS if len(section.blocks) == 2]


def name_of(section):
    return f"{section.page}-{section.rule}"


def matches_in(folder, pattern):
    texts = [file.read_text() for file in (ROOT / folder).rglob("*.c")]
    return {found for text in texts for found in re.findall(pattern, text)}


def documented_on(page):
    return {section.rule for section in SECTIONS if section.page == page}


@pytest.mark.parametrize("page", ["avro", "protobuf", "jsonschema"])
def test_a_format_has_just_the_rules_that_its_page_documents(page):
    rules = matches_in(f"compat/{page}", r"\bFINDING_(\w+)")
    assert rules - documented_on("rules") == documented_on(page)


def test_every_other_rule_is_documented():
    rules = set().union(*(matches_in(f, r"\.rule = FINDING_(\w+)") for f in FOLDERS))
    assert "SCHEMA_TYPE_CHANGED" in rules
    assert rules - {section.rule for section in SECTIONS} == set()


def test_each_rule_has_an_example_and_a_fix_and_each_page_is_in_the_index():
    assert [s.rule for s in SECTIONS if s not in PAIRS + SCRIPTS] == [
        "VERSION_UNREADABLE",
        "CONTRACT_MAJOR_ENDED",
    ]
    assert [name_of(section) for section in SECTIONS if "**Fix:** " not in section.text] == []
    assert [page for page in PAGES[1:] if f"(rules/{page.name})" not in INDEX.read_text()] == []


@pytest.mark.parametrize("section", PAIRS, ids=name_of)
def test_a_pair_of_schemas_shows_its_rule(section, tmp_path):
    files = {}
    for label, text in section.blocks.items():
        language, side = label.split()
        files[f"{side}.{'avsc' if section.page == 'avro' else language}"] = text
    write(tmp_path, files)
    old, new = files
    result = run("check", new, "--against", old, "--format", "json", cwd=tmp_path)
    assert result.returncode == (0 if section.severity == "warning" else 1), result.stderr
    report = json.loads(result.stdout)
    assert section.rule in rules_of(report)
    assert report["findings"][rules_of(report).index(section.rule)]["severity"] == section.severity


@pytest.mark.parametrize("section", SCRIPTS, ids=name_of)
def test_a_script_shows_its_rule(section, registry, tmp_path):
    page = next(page for page in PAGES if page.stem == section.page).read_text()
    functions = "".join(re.findall(r"^```bash\n(.*?)^```", page, re.M | re.S))
    result = run_script(functions + section.blocks["sh"], tmp_path, {"TREATY_URL": registry.url})
    shown = (f"{section.severity}[{section.rule}]", f"errorType:'{section.rule}'")
    assert any(form in result.stdout for form in shown), result.stdout + result.stderr


@pytest.mark.sqlite
def test_an_unreadable_version_is_reported_as_documented(serve):
    (section,) = (section for section in SECTIONS if section.rule == "VERSION_UNREADABLE")
    registry = serve()
    registry.register("orders", '"int"')
    registry.stop()
    with contextlib.closing(sqlite3.connect(registry.db)) as database, database:
        database.execute("UPDATE schemas SET text = '{'")
    registry = serve(db=registry.db)
    url = registry.url
    result = run("check", "-", "--subject", "orders", "--url", url, stdin='"string"')
    assert result.returncode == 1 and result.stdout.startswith(section.blocks["text"].strip())

    binding = Contracts(registry).try_publish(contract("1.0.0", subject="orders"))
    assert (binding.status, rules_of(binding.json)) == (409, [section.rule])

    words = ("register", "-", "--subject", "orders", "--url", url)
    assert run(*words, stdin='"string"').returncode == 1
    assert run(*words, "--override", "compared by hand", stdin='"string"').returncode == 0
    assert run(*words, stdin='"bytes"').returncode == 0
    assert registry.call("POST", "/api/v1/subjects/orders/rollback?to=1").status == 422
