"""treaty export, import FILE and backup."""

import contextlib
import gzip
import json
import sqlite3
import stat
import threading

import pytest
from guarded import Admin, Holder, bearer
from harness import ROOT, eventually, record, run, succeed
from receiver import state_once, subscribe

pytestmark = pytest.mark.sqlite

MIGRATIONS = sorted((ROOT / "migrations").glob("*.sql"))


def refusal(*words, **options):
    result = run(*words, **options)
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    return result.stderr


def tables_of(connection):
    """Without the search index, which is built from the others, the copy's state, and usage."""
    sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    sql += " AND name NOT IN ('local_state', 'client_usage', 'search_documents',"
    sql += " 'search_progress', 'search_stems', 'search_terms')"
    return [name for (name,) in connection.execute(sql)]


def contents(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.text_factory = bytes
        names = [name.decode() for name in tables_of(connection)]
        return {
            name: sorted(connection.execute(f'SELECT * FROM "{name}"'), key=repr) for name in names
        }


@contextlib.contextmanager
def migrated(path, count):
    """A database as the first `count` migrations make it, without Treaty's help."""
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        for migration in MIGRATIONS[:count]:
            connection.executescript(migration.read_text())
        connection.executescript(
            f"PRAGMA application_id = {0x54525459}; PRAGMA user_version = {count}"
        )
        yield connection


def fill(connection, table, count):
    """Gives every column values of its own: extremes, NULLs, odd text, and bytes that are none."""
    columns = list(connection.execute(f'PRAGMA table_info("{table}")'))
    tails = [b"", b"\"'\\\n\0", "\u2028é😀".encode(), b"\xff\xfe"]

    def value(number, position, name, kind, required, _default, key):
        if not required and not key and number % 5 == 0:
            return None
        if "INT" in kind:
            return (-1) ** number * (2**63 - 1 - number * 100 - position)
        return f"{name} {number}".encode() + tails[number % 4]

    marks = ", ".join("?" if "INT" in column[2] else "CAST(? AS TEXT)" for column in columns)
    rows = [[value(number, *column) for column in columns] for number in range(count)]
    connection.executemany(f'INSERT INTO "{table}" VALUES ({marks})', rows)


@pytest.fixture
def original(tmp_path):
    """A database with something in every column of every table."""
    with migrated(tmp_path / "original.db", len(MIGRATIONS)) as connection:
        for table in set(tables_of(connection)) - {"registry"}:
            fill(connection, table, 256)
    return tmp_path / "original.db"


def test_every_table_and_column_of_the_migrations_survives(tmp_path, original):
    export = tmp_path / "export.ndjson"
    expected = contents(original)
    assert all(expected.values())

    succeed("export", export, "--db", original)
    succeed("import", export, "--db", tmp_path / "restored.db")
    succeed("backup", tmp_path / "backup.db", "--db", original)
    assert contents(tmp_path / "restored.db") == expected
    assert contents(tmp_path / "backup.db") == expected
    assert succeed("export", "--db", tmp_path / "restored.db") == export.read_text()


@pytest.mark.full
def test_every_table_and_column_goes_to_postgresql_and_back(tmp_path, original, postgres):
    url = postgres.new_database()
    export = succeed("export", "--db", original)
    succeed("import", "-", "--db", url, stdin=export)
    # A key that is not UTF-8, which only this test has, sorts otherwise there.
    assert sorted(succeed("export", "--db", url).split("\n")) == sorted(export.split("\n"))
    succeed("backup", tmp_path / "backup.db", "--db", url)
    assert contents(tmp_path / "backup.db") == contents(original)


@pytest.fixture(scope="module")
def exported(module_registry):
    module_registry.register("orders", record(("id", "long")))
    module_registry.register("orders", record(("id", "long"), ("note", "string", "")))
    module_registry.register("gone", record(name="Gone"))
    module_registry.ok("DELETE", "/subjects/gone")
    module_registry.ok("DELETE", "/subjects/gone?permanent=true")
    module_registry.configure("orders", compatibility="FULL")
    return succeed("export", "--url", module_registry.url)


def test_a_running_server_becomes_the_exported_registry(registry, module_registry, exported):
    assert registry.get("/config") == {"compatibilityLevel": "BACKWARD"}
    trial = succeed("import", "-", "--url", registry.url, "--dry-run", stdin=exported)
    assert "Would restore" in trial and "2 are versions" in trial
    assert registry.get("/subjects") == []

    succeed("import", "-", "--url", registry.url, stdin=exported)
    assert succeed("export", "--url", registry.url) == exported
    for path in "/subjects/orders/versions/2", "/config/orders", "/v1/metadata/id":
        assert registry.get(path) == module_registry.get(path)
    assert registry.events() == module_registry.events()
    assert registry.register("new", record(name="New"))["id"] > 100_000_000
    events = registry.events()
    assert len({event["source"] for event in events}) == 1


def test_a_server_that_was_set_up_follows_a_restore_beside_it(registry, exported):
    for number in range(6):
        registry.configure("orders", compatibilityGroup=str(number))
    succeed("import", "-", "--db", registry.db, stdin=exported)
    assert registry.get("/config/orders") == {"compatibilityLevel": "FULL"}
    (event,) = eventually(lambda: registry.get("/api/v1/events?after=6")["events"])
    assert event["data"]["action"] == "imported"


def test_the_exports_keys_replace_the_servers_unless_it_has_none(serve, exported):
    old, new = Admin(serve("--auth", "keys")), Admin(serve("--auth", "keys"))
    assert "401" in refusal("export", "--url", old.url)
    succeed("import", "-", "--url", old.url, "--key", old.secret, stdin=exported)
    assert old.get("/subjects") == ["orders"]

    with_keys = succeed("export", "--url", old.url, "--key", old.secret)
    assert old.secret not in with_keys
    succeed("import", "-", "--url", new.url, "--key", new.secret, stdin=with_keys)
    assert new.call("GET", "/subjects").status == 401
    assert Holder(new.port, bearer(old.secret)).get("/subjects") == ["orders"]


def test_a_restored_subscription_goes_on_from_where_it_was_once_it_is_replayed(
    serve, registry, receive
):
    old, receiver = serve(), receive()
    subscription = subscribe(old, receiver)
    old.register("before", '"int"')
    eventually(lambda: state_once(old, subscription)["deliveries"])
    succeed("import", "-", "--url", registry.url, stdin=succeed("export", "--url", old.url))
    registry.register("after", '"int"')
    state_once(registry, subscription, status="disabled", lagEvents=1)
    registry.ok("POST", f"{subscription['path']}/replay")
    assert receiver.subjects(2) == ["before", "after"]


def test_a_registry_that_holds_something_is_not_replaced(registry, exported):
    registry.register("mine", record())
    before = succeed("export", "--url", registry.url)
    for flags in [], ["--dry-run"]:
        message = refusal("import", "-", "--url", registry.url, *flags, stdin=exported)
        assert "only into an empty registry" in message
    assert succeed("export", "--url", registry.url) == before


def test_an_export_of_the_first_format_is_migrated(serve, tmp_path):
    with migrated(tmp_path / "old.db", 1) as connection:
        first_tables = tables_of(connection)
    old = serve()
    old.register("orders", record())
    lines = [json.loads(line) for line in succeed("export", "--url", old.url).splitlines()]
    rows = [line for line in lines if line.get("table") in first_tables]
    older = [{"treatyExport": 1, "format": 1}, *rows, {"end": True, "rows": len(rows)}]
    succeed("import", "-", "--db", tmp_path / "new.db", stdin="\n".join(map(json.dumps, older)))
    assert serve(db=tmp_path / "new.db").get("/schemas/ids/1") == old.get("/schemas/ids/1")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: [], "it is empty"),
        (lambda lines: lines[1:], "line 1: this is not an export"),
        (lambda lines: lines[:-1], "cut short: it lacks its last line"),
        (lambda lines: [*lines[:3], lines[3][:20]], "line 4: the export is damaged or cut short"),
        (lambda lines: lines[:3] + lines[4:], "the export was written with"),
        (lambda lines: lines + lines, "more after the export's last line"),
        (lambda lines: lines[:2] + lines[1:], "line 3: UNIQUE constraint failed"),
        (lambda lines: ['{"treatyExport":1,"format":9999}'], "upgrade Treaty"),
        (lambda lines: [lines[0], '{"table":"x\\"; --","row":{}}'], "line 2: there is no table"),
        (
            lambda lines: [lines[0], '{"table":"contexts","row":{"name":".","last_id":"1"}}'],
            'line 2: a row of "contexts" needs "last_id", as a whole number',
        ),
    ],
)
def test_a_damaged_export_is_refused_and_nothing_is_written(tmp_path, exported, damage, message):
    db = tmp_path / "new.db"
    text = "\n".join(damage(exported.splitlines()))
    assert message in refusal("import", "-", "--db", db, stdin=text)
    assert contents(db)["events"] == contents(db)["versions"] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_windows_saved_is_read(tmp_path, exported, encoding):
    (tmp_path / "saved").write_text(exported, encoding=encoding, newline="\r\n")
    succeed("import", tmp_path / "saved", "--db", tmp_path / "new.db")
    assert succeed("export", "--db", tmp_path / "new.db") == exported


def test_mistakes_about_files_are_named(serve, tmp_path, module_registry, exported):
    url = ["--url", module_registry.url]
    packed = tmp_path / "export.gz"
    packed.write_bytes(gzip.compress(exported.encode()))
    assert "gunzip" in refusal("import", packed, *url)
    assert "is a database" in refusal("import", module_registry.db, *url)
    assert "No such file" in refusal("import", tmp_path / "absent", *url)
    assert "is a database" in refusal("export", module_registry.db, *url)
    assert "not a plain file" in refusal("export", tmp_path, *url)
    assert "replaces nothing" in refusal("backup", packed, *url)
    assert "gave no export" in refusal("export", packed, "--url", f"{module_registry.url}/wrong")
    assert gzip.decompress(packed.read_bytes()).decode() == exported
    assert list(tmp_path.iterdir()) == [packed]
    small = serve("--max-request-size", 1000)
    assert "with --db there is no limit" in refusal(
        "import", "-", "--url", small.url, stdin=exported
    )


def test_copies_are_private_and_consistent_while_clients_write(serve, registry, tmp_path):
    stopping = threading.Event()

    def write(client, number=0):
        while not stopping.is_set():
            client.register(f"s{number % 7}-{number}", record(name=f"R{number}"))
            number += 1

    writer = threading.Thread(target=write, args=[registry.client()])
    writer.start()
    folder = tmp_path / "copies"
    folder.mkdir()
    try:
        eventually(lambda: len(registry.get("/subjects")) > 150)
        succeed("backup", folder / "remote.db", "--url", registry.url)
        succeed("backup", folder / "beside.db", "--db", registry.db)
        succeed("export", folder / "export.ndjson", "--url", registry.url)
    finally:
        stopping.set()
        writer.join()

    assert [stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()] == [0o600] * 3
    succeed("import", folder / "export.ndjson", "--db", folder / "restored.db")
    for name in "remote.db", "beside.db", "restored.db":
        copy = serve(db=folder / name)
        count = len(copy.get("/subjects"))
        assert count > 150 and len(copy.events()) == count
        assert copy.get(f"/schemas/ids/{count}") == registry.get(f"/schemas/ids/{count}")
        assert copy.register("next", record())["id"] > 100_000_000
