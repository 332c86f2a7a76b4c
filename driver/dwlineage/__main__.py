"""`python -m dwlineage`"""

from dwlineage.cli.main import run

run()
