"""dbt in both directions, with the real dbt and its adapter for DuckDB."""

import json
import os
import subprocess
from pathlib import Path

import duckdb
import pytest
import yaml
from contract_support import Contracts
from every_constraint import AWKWARD, BROKEN, BROKEN_BATCHES, CONTRACT, GOOD, WARNED, column, export
from harness import ROOT, run
from health_support import Watched

pytestmark = pytest.mark.full

PLAIN = {
    "models/customers.sql": "select 7::bigint as id",
    "models/undocumented.sql": "select 1 as id",
    "models/loose.sql": "select 'no longer a number' as id",
    "models/people_v1.sql": "select 1 as id, 'a' as name",
    "models/people_v2.sql": "select 1 as id",
    "models/dim_visits.sql": "select 7::bigint as id, null::text as page, now()::timestamp as seen",
    "models/others.yml": """
models:
  - name: loose
    columns: [{name: id, data_type: bigint}]
  - name: people
    config: {contract: {enforced: true}, materialized: table}
    columns:
      - {name: id, data_type: text, description: outdated, data_tests: [unique]}
      - name: name
        data_type: string
        config: {tags: [pii]}
        data_tests:
          - accepted_values: {arguments: {values: [a, b]}}
          - not_null: {config: {where: id > 1}}
      - {name: id, data_type: int, data_tests: [not_null]}
    versions: [{v: 1}, {v: 2, columns: [{include: all, exclude: [name]}]}]
""",
}


def contract_of(name, *properties, status="active"):
    schema = [{"name": name, "properties": list(properties)}]
    return {**CONTRACT, "id": name, "status": status, "schema": schema, "slaProperties": []}


ODD = contract_of(
    "odd",
    column("order", "integer", None, {"minimum": 1}, primaryKey=True),
    column("Unit {{ price }}", "string", None, {"pattern": r"^\{\{"}, primaryKey=True),
    column('a"b', "string", enum=[{"value": "{{ 1 }}"}, {"value": "ref('x')"}], unique=True),
)
ODD_SQL = """{% raw %}
select 1::bigint as "order", '{{' as "Unit {{ price }}", '{{ 1 }}' as "a""b"
{% endraw %}"""

VISITS = contract_of(
    "visits",
    column("id", "integer", required=True),
    column("page", "string"),
    column("seen", "timestamp", "timestamp", {"minimum": "2020-01-01T00:00:00"}),
)
VISITS["schema"][0] |= {
    "customProperties": [{"property": "dbtModel", "value": "dim_visits"}],
    "quality": [
        {"metric": "duplicateValues", "mustBe": 0, "arguments": {"properties": ["page", "seen"]}}
    ],
}


def select_from(rows, types):
    """SQL that gives the rows, in columns of those types."""
    text = json.dumps(rows).replace("'", "''")
    shape = json.dumps([types]).replace("'", "''")
    return f"select row.* from (select unnest(json_transform_strict('{text}', '{shape}')) as row)"


def fits(row, types):
    try:
        duckdb.sql(select_from([row], types)).create("fitted")
    except duckdb.Error:
        return False
    duckdb.sql("drop table fitted")
    return True


class Project:
    """Runs every step in one start of dbt. `project / step` is the folder of a step's artifacts."""

    def __init__(self, folder):
        self.folder = folder
        self.exported = export("dbt", "--sql", "duckdb", name=None)
        orders = yaml.safe_load(self.exported.text)["models"][0]
        self.types = {item["name"].strip('"'): item["data_type"] for item in orders["columns"]}
        # A column has one type, so a value of another cannot come in a row of its own.
        self.broken = {
            check: row
            for check, row in BROKEN.items()
            if not check.endswith(":type") and fits(row, self.types)
        }
        good = [*GOOD, *WARNED.values()]
        first = PLAIN | {
            "models/shop.yml": self.exported.text,
            "models/odd.yml": export("dbt", "--sql", "duckdb", contract=ODD, name=None).text,
            "models/visits.yml": export("dbt", "--sql", "duckdb", contract=VISITS, name=None).text,
            "models/odd.sql": "{{ config(materialized='table') }}" + ODD_SQL,
        }
        changed = self.exported.text.replace("DECIMAL(10,2)", "VARCHAR")
        only = ["--select", "orders"]
        steps = [
            ("parsed", ["parse"], first | self.model(good)),
            ("good", ["build"], {}),
            ("selected", ["test", "--select", "not_null_orders_id"], {}),
            ("compiled", ["compile", *only], {}),
            ("broken", ["build", *only], self.model([*self.broken.values()], "view")),
            ("retyped", ["build", *only], self.model(good, quantity="VARCHAR")),
            ("mended", ["run", *only], self.model(good)),
            ("changed", ["parse"], {"models/shop.yml": changed}),
        ]
        (folder / "models").mkdir()
        (folder / "dbt_project.yml").write_text(
            "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}\n"
            "models:\n  shop: {+materialized: table}\n"
        )
        (folder / "profiles.yml").write_text(
            "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}\n"
        )
        listed = [dict(zip(("name", "words", "files"), step, strict=True)) for step in steps]
        (folder / "steps.json").write_text(json.dumps(listed))
        driver = Path(__file__).parent / "readers/run_dbt.py"
        result = subprocess.run(
            [ROOT / "build/tools/dbt/bin/python", driver, folder / "steps.json"],
            cwd=folder,
            env=os.environ | {"DO_NOT_TRACK": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == 0, result.stdout[-3000:] + result.stderr
        assert "Deprecat" not in result.stdout

    def model(self, rows, materialized="table", **types):
        config = f"{{{{ config(materialized='{materialized}') }}}}"
        sql = select_from(rows, self.types | types)
        return {"models/orders.sql": f"{config}{{% raw %}}{sql}{{% endraw %}}"}

    def __truediv__(self, step):
        return self.folder / step

    def read(self, step, name):
        return json.loads((self / step / f"{name}.json").read_text())

    def with_status(self, step, *statuses):
        results = self.read(step, "run_results")["results"]
        return {item["unique_id"].split(".")[2] for item in results if item["status"] in statuses}

    def failing_tests(self, rows):
        """Runs the SQL that dbt compiled for each blocking test of `orders`, as dbt wraps it."""
        database = duckdb.connect()
        database.sql(
            "attach ':memory:' as shop; create table shop.main.customers as select 7 as id"
        )
        database.sql(f"create table shop.main.orders as {select_from(rows, self.types)}")
        verdicts = [
            f"select '{node['name']}' from ({node['compiled_code']})"
            f" having {node['config']['fail_calc']} {node['config']['error_if']}"
            for node in self.read("good", "manifest")["nodes"].values()
            if node.get("attached_node") == "model.shop.orders"
            and node["config"]["severity"] == "ERROR"
        ]
        return {name for (name,) in database.sql(" union all ".join(verdicts)).fetchall()}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("dbt"))


def save(folder, contract):
    folder.mkdir(exist_ok=True)
    (folder / f"{contract['id']}.odcs.yaml").write_text(json.dumps(contract))
    return folder / f"{contract['id']}.odcs.yaml"


def draft(*words):
    result = run("contract", "init", *words, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_good_rows_build_and_pass_and_a_rule_that_warns_only_warns(project):
    assert project.with_status("good", "fail", "error", "skipped") == set()
    assert project.with_status("good", "warn") == {"orders_hint_invalidValues"}
    assert {"orders", "odd", "odd_order_minimum"} <= project.with_status("good", "pass", "success")
    assert project.read("good", "manifest")["nodes"]["model.shop.orders"]["description"] == AWKWARD


def test_each_broken_row_gets_treatys_verdict_unless_its_check_was_named_as_lost(project):
    cases = {check: [row] for check, row in project.broken.items()} | BROKEN_BATCHES
    failing = {check: project.failing_tests(rows) for check, rows in cases.items()}
    assert {check for check in cases if not failing[check]} == project.exported.lost & set(cases)
    of_rows = set().union(*(failing[check] for check in project.broken))
    assert project.with_status("broken", "fail", "error") == of_rows
    assert project.exported.lost & set(cases) == {
        "orders.email:format",
        "orders.address_v4:format",
        "orders.placed_at:timezone",
        "orders.packed_at:timezone",
        "orders.embedding:normalized",
    }


def test_postgresql_gives_the_same_verdicts(project, postgres):
    exported = export("dbt", "--sql", "postgres")
    (model,) = yaml.safe_load(exported.text)["models"]
    columns = ", ".join(f"{item['name']} {item['data_type']}" for item in model["columns"])
    rows = {"good": GOOD[0], "sparse": GOOD[1], **project.broken}
    del rows["orders.country:physicalType"]  # its column refuses it
    expressions = {
        test["not_null"]["name"]: test["not_null"]["arguments"]["column_name"]
        for test in model["data_tests"]
        if "not_null" in test and "config" not in test["not_null"]
    }
    listed = json.dumps([row | {"label": label} for label, row in rows.items()])
    query = " union ".join(f"select label from t where {it} is null" for it in expressions.values())
    table = f"select * from json_to_recordset($j${listed}$j$) as r(label text, {columns})"
    found = postgres.sql(postgres.new_database(), f"with t as ({table}) {query}").splitlines()
    of_columns = ("required", "enum", "nullValues")
    expected = {check for check in rows if ":" in check and not check.endswith(of_columns)}
    assert set(found) == (expected | {"orders.tags[]:required"}) - exported.lost


def test_another_warehouse_keeps_its_own_types_and_nested_names(tmp_path):
    file = tmp_path / "schema.yml"
    file.write_text("""
models:
  - name: orders
    description: '{{ doc("orders") }}'
    columns:
      - {name: ID, data_type: "NUMBER(38,0)", tests: [not_null, {unique: {severity: warn}}]}
      - {name: lines, data_type: array}
      - {name: lines.price, data_type: float64}
      - {name: address, data_type: "struct<city string>"}
      - {name: address.city, description: A town.}
""")
    contract = draft(file)
    key, lines, address = contract["schema"][0]["properties"]
    assert key["required"] and "unique" not in key and "description" not in contract["schema"][0]
    assert lines["items"]["properties"][0]["name"] == "price"
    (city,) = address["properties"]
    assert (city["logicalType"], city["description"]) == ("string", "A town.")
    server = {"server": "live", "type": "snowflake", "account": "a", "database": "d", "schema": "s"}
    contract = contract_of("orders", key) | {"servers": [server]}
    (written,) = yaml.safe_load(export("dbt", contract=contract).text)["models"][0]["columns"]
    assert (written["name"], written["data_type"]) == ("ID", "NUMBER(38,0)")


def test_a_model_with_an_alias_keeps_its_name_and_its_tests(project):
    passed = project.with_status("good", "pass", "success")
    assert {"dim_visits", "not_null_dim_visits_id", "visits_seen_minimum"} <= passed
    drafted = draft(project / "parsed/manifest.json", "--table", "visits")
    (model,) = yaml.safe_load(export("dbt", contract=drafted, name=None).text)["models"]
    assert (model["name"], model["config"]["alias"]) == ("dim_visits", "visits")


@pytest.mark.parametrize(("seen", "repeats"), [("2021-01-01T00:00:00", True), (None, False)])
def test_a_key_repeats_unless_all_of_it_is_null(project, postgres, tmp_path, seen, repeats):
    rows = [{"id": number, "page": None, "seen": seen} for number in (1, 2)]
    text = "".join(json.dumps(row) + "\n" for row in rows)
    verdict = run("validate", "--contract", save(tmp_path, VISITS), "-", stdin=text)
    assert verdict.returncode == int(repeats), verdict.stdout + verdict.stderr
    nodes = project.read("good", "manifest")["nodes"].values()
    (test,) = [node for node in nodes if node["name"] == "visits_duplicateValues"]
    query = test["compiled_code"].replace('"shop"."main".', "")
    table = "create table visits (page text, seen timestamp);"
    table += f"insert into visits values (null, {repr(seen) if seen else 'null'});" * 2
    assert bool(duckdb.connect().execute(table + query).fetchall()) == repeats
    assert ("|2" in postgres.sql(postgres.new_database(), table + query)) == repeats


def test_a_column_keeps_a_type_that_only_the_warehouse_knows_and_one_without_is_a_loss():
    contract = contract_of(
        "hosts", {"name": "address", "physicalType": "geometry"}, {"name": "rest"}
    )
    text, lost = export("dbt", contract=contract, name=None)
    columns = yaml.safe_load(text)["models"][0]["columns"]
    assert [item["data_type"] for item in columns] == ["geometry", "JSONB"]
    assert "hosts.rest:type" in lost


@pytest.mark.parametrize(
    ("server", "key", "has_length"),
    [("bigquery", "`order`", True), ("mysql", "`order`", False), ("sqlserver", '"order"', False)],
)
def test_no_warehouse_gets_sql_that_means_something_else_there(server, key, has_length):
    contract = contract_of(
        "orders",
        column("order", "integer", "bigint", primaryKey=True),
        column("city", "string", "nvarchar(40)", {"maxLength": 4}),
    )
    place = {"host": "h", "port": 1, "database": "d", "schema": "s"}
    place = {"project": "p", "dataset": "d"} if server == "bigquery" else place
    if server == "mysql":
        del place["schema"]
    contract["servers"] = [{"server": "live", "type": server, **place}]
    text, lost = export("dbt", contract=contract)
    (model,) = yaml.safe_load(text)["models"]
    assert model["constraints"][0]["columns"] == [key]
    assert model["columns"][1]["data_type"] == "nvarchar(40)"
    assert ("length(" in text) == ("orders.city:maxLength" not in lost) == has_length


def test_drafts_of_one_manifest_do_not_hide_each_other(project, tmp_path):
    manifest = project / "parsed/manifest.json"
    drafts = [draft(manifest, "--table", name) | {"status": "active"} for name in ("odd", "people")]
    assert [item["id"] for item in drafts] == ["odd", "people"]
    drafts[0]["schema"][0]["properties"].append(column("gone", "string", required=True))
    broken, _ = [save(tmp_path, item) for item in drafts]
    assert run("check", manifest, "--contract", tmp_path).returncode == 1
    broken.write_text(json.dumps(drafts[0] | {"id": "people"}))
    result = run("check", manifest, "--contract", tmp_path)
    assert result.returncode == 2 and "both are version 1.0.0" in result.stderr


@pytest.mark.parametrize(
    ("options", "result"), [(None, "passed"), ({"minimum": 1}, "partial")], ids=["types", "rule"]
)
def test_a_model_without_tests_passes_only_a_contract_of_types(project, registry, options, result):
    contract = Watched(registry, contract_of("customers", column("id", "integer", None, options)))
    manifest = project.read("good", "manifest")
    manifest["nodes"] = {"model.shop.customers": manifest["nodes"]["model.shop.customers"]}
    body = project.read("good", "run_results") | {"manifest": manifest}
    body["results"] = [item for item in body["results"] if item["unique_id"] in manifest["nodes"]]
    assert contract.ok("POST", "/runs", body)["result"] == result


def test_a_column_of_another_type_fails_the_build(project):
    assert project.with_status("retyped", "error") == {"orders"}


@pytest.mark.parametrize("source", ["parsed/manifest.json", "written.yml"])
def test_what_was_written_reads_back_as_the_same_fields(project, source):
    (project / "written.yml").write_text(project.exported.text)
    drafted = draft(project / source, "--table", "orders", "--sql", "duckdb")
    again = yaml.safe_load(export("dbt", "--sql", "duckdb", contract=drafted).text)["models"][0]
    first = yaml.safe_load(project.exported.text)["models"][0]
    for key in ("name", "data_type", "description", "constraints"):
        assert [it.get(key) for it in again["columns"]] == [it.get(key) for it in first["columns"]]
    assert (again["description"], again["constraints"]) == (
        first["description"],
        first["constraints"],
    )
    properties = {item["name"]: item for item in drafted["schema"][0]["properties"]}
    assert properties["reference"]["unique"] and properties["id"]["description"] == AWKWARD
    assert properties["priority"]["quality"][0]["arguments"]["validValues"] == [1, 2]


def test_a_manifest_and_a_properties_file_draft_versions_alike(project):
    def people(source):
        objects = draft(project / source, "--sql", "duckdb")["schema"]
        return {item["name"]: item for item in objects if item["name"].startswith("people")}

    drafted = people("parsed/manifest.json")
    assert drafted == people("models/others.yml")
    assert drafted["people"]["physicalName"] == "people_v2"
    (key,), (_, name) = drafted["people"]["properties"], drafted["people_v1"]["properties"]
    assert key["required"] and key["unique"]
    assert key["logicalType"] == "integer" and "description" not in key
    assert name["tags"] == ["pii"] and "required" not in name
    assert name["quality"][0]["arguments"]["validValues"] == ["a", "b"]
    said = run("contract", "init", project / "parsed/manifest.json").stderr
    assert 'passed over "undocumented"' in said


@pytest.mark.parametrize(
    ("columns", "status", "said"),
    [
        ([("a", "int"), ("a", "text")], 0, ""),
        ([("a", "struct<x int, x string>")], 0, ""),
        ([("a", "int or text"), ("a.b", "int")], 0, ""),
        ([("a", "int"), ('"a"', "text")], 2, 'two columns are named "a"'),
    ],
)
def test_a_name_used_twice_does_not_make_a_model_differ_from_itself(
    tmp_path, columns, status, said
):
    listed = [{"name": name, "data_type": kind} for name, kind in columns]
    model = {"name": "visits", "config": {"contract": {"enforced": True}}, "columns": listed}
    file = tmp_path / "visits.yml"
    file.write_text(yaml.safe_dump({"models": [model]}))
    result = run("check", file, "--against", file, "--level", "FULL", "--fail-on-warning")
    assert result.returncode == status, result.stdout + result.stderr
    assert said in result.stdout + result.stderr


def test_a_change_to_a_model_fails_before_it_is_built(project, tmp_path):
    shop, odd = save(tmp_path / "contracts", CONTRACT), save(tmp_path / "contracts", ODD)
    save(tmp_path / "contracts", contract_of("idea", column("id", "string"), status="draft"))
    for contracts in ([shop], [odd, shop], [tmp_path / "contracts"]):
        flags = [word for contract in contracts for word in ("--contract", contract)]
        before = run("check", project / "parsed/manifest.json", *flags)
        after = run("check", project / "changed/manifest.json", *flags)
        assert (before.returncode, after.returncode) == (0, 1), before.stdout + before.stderr
        assert "orders.amount" in after.stdout
    assert "it is a draft" in before.stdout + before.stderr


@pytest.mark.parametrize(
    ("model", "status", "said"),
    [
        ("loose", 2, "enforced: true"),
        ("undocumented", 2, "lists no columns"),
        ("removed", 1, "there is no table"),
        ("people_v2", 0, ""),
    ],
)
def test_a_model_passes_only_if_its_columns_are_seen(project, tmp_path, model, status, said):
    file = save(tmp_path, contract_of(model, column("id", "integer")))
    save(tmp_path, CONTRACT)
    for contract in (file, tmp_path):
        result = run("check", project / "parsed/manifest.json", "--contract", contract)
        assert result.returncode == status, result.stdout + result.stderr
        assert said in result.stdout + result.stderr


def test_two_manifests_are_compared_only_in_what_dbt_enforces(project):
    words = (
        "check",
        project / "changed/manifest.json",
        "--against",
        project / "parsed/manifest.json",
    )
    assert run(*words).returncode == 2
    assert run(*words, "--table", "orders").returncode == 1
    assert run(*words, "--table", "customers").returncode == 0


def test_models_of_one_name_in_two_packages_are_each_compared_with_their_own(project, tmp_path):
    manifest = project.read("parsed", "manifest")
    nodes = {"model.shop.orders": manifest["nodes"]["model.shop.orders"]}
    other = {"model.crm.orders": manifest["nodes"]["model.shop.dim_visits"] | {"name": "orders"}}

    def compared(newer):
        old, new = tmp_path / "old.json", tmp_path / "new.json"
        old.write_text(json.dumps(manifest | {"nodes": nodes | other}))
        new.write_text(json.dumps(manifest | {"nodes": newer}))
        return run("check", new, "--against", old, "--level", "FULL", "--fail-on-warning")

    reordered, without = compared(other | nodes), compared(nodes)
    assert reordered.returncode == 0, reordered.stdout + reordered.stderr
    assert without.returncode == 1 and '"orders" is gone' in without.stdout


def test_a_large_manifest_and_a_broken_contract_in_the_folder(project, tmp_path):
    manifest = tmp_path / "manifest.json"
    manifest.write_text(json.dumps(project.read("parsed", "manifest") | {"docs": "x" * (9 << 20)}))
    assert draft(manifest, "--table", "orders")["schema"][0]["name"] == "orders"
    folder = save(tmp_path / "contracts", CONTRACT).parent
    assert run("check", manifest, "--contract", folder).returncode == 0
    save(folder, {**ODD, "schema": 1})
    assert run("check", manifest, "--contract", folder).returncode != 0


@pytest.mark.parametrize("by", ["command", "route"])
def test_results_are_runs(project, registry, by):
    contract = Watched(registry, CONTRACT)

    def report(step):
        if by == "route":
            body = project.read(step, "run_results") | {"producer": "dbt"}
            return contract.ok("POST", "/runs", body)
        words = ("report", "shop", project / step, "--producer", "dbt", "--format", "json")
        result = run("contract", *words, "--url", registry.url)
        assert result.stdout, result.stderr
        reply = json.loads(result.stdout)
        assert result.returncode == {"warning": 0, "failed": 1, "partial": 2}[reply["result"]]
        return reply

    def failures():
        return {item["check"].removeprefix("orders:") for item in contract.health()["failures"]}

    assert report("selected")["result"] == "partial"
    good = report("good")
    assert (good["result"], good["source"], good["producer"]) == ("warning", "dbt", "dbt")
    health = contract.health()
    assert health["status"] == "unknown"
    assert [each["check"] for each in health["unmeasured"]] == ["orders:freshness:unmeasured"]
    contract.waive(checks=["orders:freshness:unmeasured"])
    assert contract.health()["status"] == "healthy"
    assert report("broken")["result"] == "failed"
    broken = project.with_status("broken", "fail")
    assert failures() == broken
    assert report("retyped")["result"] == "failed"
    assert failures() == broken | {"build"}
    assert report("mended")["result"] == "partial"
    assert failures() == broken
    assert "select" not in json.dumps(contract.runs("full=true"))


def test_results_that_checked_nothing_of_the_contract_are_refused(project, registry):
    Watched(registry, CONTRACT)
    Watched(registry, contract_of("elsewhere", column("id", "integer")))
    for name, step, said in [
        ("shop", "compiled", "checks no data"),
        ("elsewhere", "good", "no model"),
    ]:
        reply = Contracts(registry, name).call("POST", "/runs", project.read(step, "run_results"))
        assert reply.status == 422 and said in reply.text
        result = run("contract", "report", name, project / step, "--url", registry.url)
        assert result.returncode == 2 and said in result.stderr
    stale = project.read("good", "run_results") | {"manifest": {"nodes": {}}}
    assert "not that of this run" in Contracts(registry, "shop").call("POST", "/runs", stale).text
