"""Run the examples of a page of the manual, as its reader would type them."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from typing import NamedTuple

from dwlineage.load.loader import Loader
from dwlineage.load.request import Request
from product import ROOT

_CONSOLE = re.compile(r"(?s)```console\n(.*?)```")
_COMMAND = re.compile(r"(?ms)^\$ (.*?)(?<!\\)\n(.*?)(?=^\$ |\Z)")
_SECONDS = re.compile(r"\bin \d+\.\d s\b")


class Example(NamedTuple):
    command: str
    output: str


def examples_in(text):
    """The commands of the blocks that run dwlineage, each with what the page shows below it."""
    blocks = [block for block in _CONSOLE.findall(text) if re.search(r"(?m)^\$ dwlineage ", block)]
    return [Example(*found) for block in blocks for found in _COMMAND.findall(block)]


def untimed_lines(output):
    return _SECONDS.sub("in a while", output).splitlines()


def load_shop(product):
    Loader(product.connection).load(Request((str(ROOT / "examples" / "shop"),)), "main")


class Terminal:
    """A shell in a folder that has a copy of `examples`, and the product's store."""

    def __init__(self, product):
        self._folder = product.folder
        self._environment = {**os.environ, "DWLINEAGE_DSN": product.dsn, "PGTZ": "UTC"}
        self.status = 0
        shutil.copytree(ROOT / "examples", self._folder / "examples")

    def run(self, command):
        script = f"""
            dwlineage() {{ {shlex.quote(sys.executable)} -m dwlineage "$@"; }}
            (exit {self.status}); {command}
        """
        done = subprocess.run(
            ["bash", "-c", script],
            capture_output=True,
            text=True,
            cwd=self._folder,
            env=self._environment,
            check=False,
        )
        self.status = done.returncode
        return done
