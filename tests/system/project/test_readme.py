"""The README's and the tutorials' commands print what is shown, and every link leads somewhere."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from cli_files import run_script
from harness import ROOT, run
from postgres import free_port

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
TUTORIALS = sorted(ROOT.glob("docs/tutorials/*.md"))
FAILURE = re.compile(r"refused|^failed|: violated$|^Traceback", re.M)

# In place of a tutorial's `pip install`: the tests' own Python, with the package from the tree.
PYTHON = {
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    "PYTHONPATH": str(ROOT / "python"),
    "TREATY_LIBRARY": str(ROOT / "build/libtreaty.so"),
}


def follow(page, cwd, env):
    """Run each command of the page's sessions, and compare what a terminal would show."""
    sessions = "".join(re.findall(r"^```console\n(.*?)^```", page, re.M | re.S))
    steps = re.findall(r"^\$ (.*?[^\\])\n(.*?)(?=^\$ |\Z)", sessions, re.M | re.S)
    assert steps
    for command, shown in steps:
        result = run_script(f"exec 2>&1\n{command}", cwd=cwd, env=env)
        pattern = ".*".join(map(re.escape, shown.strip().split("…")))
        assert re.fullmatch(pattern, result.stdout.strip(), re.S), f"$ {command}\n{result.stdout}"
        assert (result.returncode != 0) == bool(FAILURE.search(shown)), command


def test_each_command_of_the_readme_prints_what_is_shown(registry):
    follow((ROOT / "README.md").read_text(), ROOT, {"TREATY_URL": registry.url})


@pytest.mark.parametrize("tutorial", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorial_can_be_followed(tutorial, registry, tmp_path):
    page = tutorial.read_text()
    (folder,) = re.findall(r"cp -r (\S+)", page)
    work = shutil.copytree(ROOT / folder, tmp_path / "work")
    for name, excerpt in re.findall(r"^```\w+ (\S+)\n(.*?)^```", page, re.M | re.S):
        assert excerpt in (work / name).read_text(), name
    follow(page, work, {**PYTHON, "TREATY_URL": registry.url})


@pytest.mark.parametrize("tutorial", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorial_starts_its_server_and_ends_in_the_clone(tutorial, tmp_path):
    """Less the lines that build and install, and on a port that is free."""
    start, end = re.findall(r"^```sh\n(.*?)^```", tutorial.read_text(), re.M | re.S)
    prelude = "unset -f treaty; set -e; trap 'jobs -p | xargs -r kill' EXIT"
    script = f"{prelude}\n{start}treaty list\n{end}wait\n"
    script = re.sub(r"^.*(scripts/build|venv|pip install|deactivate).*\n", "", script, flags=re.M)
    script = re.sub(r"(?<=127.0.0.1:)\d+", str(free_port()), script)
    result = run_script(script, cwd=ROOT, env={"TMPDIR": str(tmp_path)})
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, str(ROOT)), result.stderr
    assert len(list(tmp_path.glob("*/treaty.db"))) == 1


def test_the_index_lists_every_page():
    index = (ROOT / "docs/README.md").read_text()
    pages = [page.relative_to(ROOT / "docs") for page in ROOT.glob("docs/*/*.md")]
    assert [page for page in pages if f"({page})" not in index] == []


@pytest.mark.parametrize(
    ("old", "new", "status", "rule"),
    [
        ("order-v1.avsc", "order-v2.avsc", 0, None),
        ("order-v1.avsc", "order-v2-breaking.avsc", 1, "READER_FIELD_MISSING_DEFAULT_VALUE"),
        ("order-v1.avsc", "order-v2-misread.avsc", 0, "DECIMAL_SCALE_CHANGED"),
        ("payment-v1.proto", "payment-v2-misread.proto", 0, "ENUM_VALUE_RENUMBERED"),
        ("customer-v1.json", "customer-v2-breaking.json", 1, "PATTERN_NARROWED"),
    ],
)
def test_each_example_is_what_its_name_says(old, new, status, rule):
    result = run("check", new, "--against", old, cwd=ROOT / "examples")
    rules = re.findall(r"^\w+\[(\w+)\]", result.stdout, re.M)
    assert (result.returncode, rules) == (status, [rule] if rule else [])


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
