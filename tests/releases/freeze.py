"""Freeze this version as a release, for test_promises.py. Run it once, when releasing.

It writes a folder named for the version: a dump of a store that has been used, the files that were
loaded, the public names, and the answers that the store gave. A later version never edits that
folder.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from importlib import metadata
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from dwlineage.store import server
from dwlineage.store.programs import find_program
from product import ROOT, Product
from public import FROZEN_FOLDER, answers, public_names
from used_store import check_nothing_is_left_empty, use


def version():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if (installed := metadata.version("dwlineage")) != declared:
        sys.exit(f"version {installed} is installed, not {declared}; run `make docs` first")
    return declared


def as_json(value):
    return json.dumps(value, indent=0, sort_keys=True) + "\n"


def frozen(product):
    command = [find_program("pg_dump"), "--no-owner", "--inserts", product.dsn]
    dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    files = {
        path.relative_to(product.folder).as_posix(): path.read_bytes().decode("latin-1")
        for path in product.folder.rglob("*")
        if path.is_file()
    }
    # A driver cannot run psql's own commands, and PostgreSQL 15 lacks that setting.
    unwanted = r"(?m)^(?:\\(?:un)?restrict |-- Dumped |SET transaction_timeout ).*\n"
    return {
        "store.sql": re.sub(unwanted, "", dump),
        "files.json": as_json(files),  # Each character stands for a byte.
        "names.txt": "\n".join(sorted(public_names(product))) + "\n",
        "answers.json": as_json(answers(product)),
    }


def main():
    release = Path(__file__).with_name(version())
    if release.exists():
        sys.exit(f"{release.name} is frozen already; raise the version in pyproject.toml")
    with tempfile.TemporaryDirectory() as home:
        os.environ["DWLINEAGE_HOME"] = home
        try:
            product = Product(server.start(), Path(home) / "warehouse")
            use(product)
            check_nothing_is_left_empty(product)
            written = frozen(product)
        finally:
            server.stop()
    release.mkdir()
    for name, text in written.items():
        text = text.replace(str(product.folder), FROZEN_FOLDER).replace(home, "/srv")
        (release / name).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
