"""Run the command in a process of its own, without paying for Python's start each time.

Importing the libraries takes longer than most commands do. So one Python imports them, and forks a
child for each command. The child has its own arguments, environment, output and exit code.
"""

import atexit
import gc
import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path

from dwlineage.load.parser_version import parser_version
from dwlineage.store.upgrade import own_stamp

IMPORTED = (
    "dwlineage.cli.main",
    "dwlineage.govern.usage.loading",
    "dwlineage.load.loader",
    "dwlineage.load.logged_queries",
    "dwlineage.load.update",
    "dwlineage.scanners.reports.powerbi",
    "rich.console",
    "rich.table",
    "sqlglot.dialects.postgres",
)


@cache
def _parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen([sys.executable, __file__], **pipes)
    atexit.register(process.communicate)
    return process


def run_command(arguments, cwd, env):
    """As `subprocess.run` gives it, with the output as text. One at a time."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [f"{folder}/stdout", f"{folder}/stderr"]
        order = {"arguments": arguments, "cwd": str(cwd), "env": env, "outputs": outputs}
        print(json.dumps(order), file=_parent().stdin, flush=True)
        code = int(_parent().stdout.readline())
        texts = [Path(each).read_text(encoding="utf-8") for each in outputs]
    return subprocess.CompletedProcess(arguments, code, *texts)


def _become(arguments, cwd, env, outputs):
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    import_module("dwlineage.__main__").main()


def main():
    for module in IMPORTED:
        import_module(module)
    own_stamp()  # Both read many files, once.
    parser_version()
    gc.freeze()  # Else each child would copy all memory by collecting it.
    for line in sys.stdin:
        child = os.fork()
        if not child:
            return _become(**json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    main()
