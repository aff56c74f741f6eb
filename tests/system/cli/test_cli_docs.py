"""The recipes and the sample report in the documentation do what it says."""

import re

import pytest
import yaml
from cli_files import ORDER_BROKEN, ORDER_V1, ORDER_V2, commit, run_script, write
from contract_support import FIELDS, contract, schema, without
from harness import ROOT, run

CI = (ROOT / "docs/tasks/ci.md").read_text()
BRANCH_RECIPE, CURL_RECIPE = re.findall(r"^```sh\n(.*?)^```", CI, re.M | re.S)
WORKFLOW, PIPELINE = map(yaml.safe_load, re.findall(r"^```yaml\n(.*?)^```", CI, re.M | re.S))
GITHUB = {
    name: "\n".join(["set -e", *(step["run"] for step in job["steps"] if "run" in step)])
    for name, job in WORKFLOW["jobs"].items()
}
GITLAB = "\n".join(["set -e", *(line for job in PIPELINE.values() for line in job["script"])])
RULE = "breaking[READER_FIELD_MISSING_DEFAULT_VALUE]"


def test_the_sample_report_is_what_the_command_prints():
    page = (ROOT / "docs/reference/cli.md").read_text()
    words, report = re.search(r"^\$ treaty (check .*?)\n(.*?)^```", page, re.M | re.S).groups()
    advice = re.compile(r"(?<=\]: ).*|(?<=fix: ).*")  # which may be reworded
    assert advice.sub("", run(*words.split(), cwd=ROOT).stdout) == advice.sub("", report)


def files_of(version, fields, **members):
    document = yaml.safe_dump(contract(version, fields, **members))
    return {"schemas/orders.avsc": schema(fields), "schemas/orders.odcs.yaml": document}


@pytest.mark.parametrize("recipe", [BRANCH_RECIPE, GITHUB["check"]], ids=["shell", "github"])
@pytest.mark.parametrize(
    ("change", "status", "shown"),
    [
        ({}, 0, "3 files: 3 passed"),
        ({"schemas/order.avsc": ORDER_BROKEN}, 1, "READER_FIELD_MISSING_DEFAULT_VALUE"),
        (files_of("1.0.1", without("email")), 1, "VERSION_TOO_LOW"),
        ({"schemas/orders.avsc": schema(without("email"))}, 1, "CONTRACT_FIELD_MISSING"),
    ],
    ids=range(4),
)
def test_a_change_is_checked_against_its_branch(tmp_path, recipe, change, status, shown):
    commit(tmp_path / "origin", {"schemas/order.avsc": ORDER_V1, **files_of("1.0.0", FIELDS)})
    assert run_script("git clone -q origin work", tmp_path).returncode == 0
    write(tmp_path / "work", change)
    result = run_script(recipe, tmp_path / "work", {"GITHUB_BASE_REF": "main"})
    assert (result.returncode, shown in result.stdout) == (status, True), result.stderr


@pytest.mark.parametrize(
    ("schema", "status", "shown"),
    [(ORDER_V2, 0, "compatible"), (ORDER_BROKEN, 22, RULE), ("{]", 22, "line 1, column 2")],
    ids=range(3),
)
def test_curl_alone_prints_the_report_and_fails_the_job(
    module_registry, tmp_path, schema, status, shown
):
    module_registry.register("orders-value", ORDER_V1)
    write(tmp_path, {"schemas/orders.avsc": schema})
    result = run_script(CURL_RECIPE, cwd=tmp_path, env={"TREATY_URL": module_registry.url})
    assert (result.returncode, shown in result.stdout) == (status, True), result.stdout


@pytest.mark.parametrize("recipe", [GITHUB["register"], GITLAB], ids=["github", "gitlab"])
def test_a_merge_reaches_the_server_whichever_has_to_come_first(registry, tmp_path, recipe):
    def merge(*words, **members):
        write(tmp_path, files_of(*words, **members))
        settings = {"TREATY_URL": registry.url, "GITHUB_SHA": "abc", "CI_COMMIT_SHA": "abc"}
        return run_script(recipe, cwd=tmp_path, env=settings).returncode

    registry.register("orders-value", schema(without("total")))
    assert merge("1.0.0", FIELDS, required=["total"]) == 0
    assert merge("1.1.0", without("email"), required=["total"]) == 1
    assert merge("2.0.0", without("email"), required=["total"]) == 0
    assert registry.get("/subjects/orders-value/versions") == [1, 2, 3]
    assert registry.get("/api/v1/contracts/orders")["version"] == "2.0.0"
    assert [event["data"].get("commit") for event in registry.events()[1:]] == ["abc"] * 4
