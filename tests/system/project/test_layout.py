"""A folder includes only from the folders above it."""

import re
from collections import Counter

from harness import ROOT

LAYERS = [
    "base",
    "model",
    "compat",
    "contracts",
    "dialects",
    "records",
    "validation",
    "health",
    "report",
    "lib",
    "storage",
    "registry",
    "events",
    "api",
    "server",
    "cli",
]


def test_no_folder_includes_from_one_below_it():
    upward = [
        f"{file.relative_to(ROOT)} includes {included}/"
        for rank, layer in enumerate(LAYERS)
        for file in (ROOT / layer).rglob("*.[ch]")
        for included in re.findall(r'#include "(\w+)/', file.read_text())
        if included in LAYERS[rank + 1 :]
    ]
    assert upward == []


def test_only_the_server_knows_the_http_library_and_only_the_driver_sqlite():
    def users(header):
        files = [file for layer in LAYERS for file in (ROOT / layer).rglob("*.[ch]")]
        return {str(file.relative_to(ROOT)) for file in files if header in file.read_text()}

    assert {file.split("/")[0] for file in users("<microhttpd.h>")} == {"server"}
    assert users("<sqlite3.h>") == {"storage/sqlite/driver.c"}


def test_no_folder_has_over_thirty_source_files():
    files = [
        file
        for top in (*LAYERS, "bench", "python", "tests", "web")
        for file in (ROOT / top).rglob("*")
        if file.suffix in (".c", ".js", ".py") and "node_modules" not in file.parts
    ]
    folders = Counter(file.parent for file in files)
    assert [folder for folder, count in folders.items() if count > 30] == []
