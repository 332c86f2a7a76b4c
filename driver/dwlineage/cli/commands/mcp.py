"""The command that answers an assistant's questions."""

from dwlineage.cli.extras import require
from dwlineage.cli.options import Dsn, store


def mcp(dsn: Dsn = None) -> None:
    """Answer an AI assistant's questions, through the Model Context Protocol.

    The assistant starts this command, and talks to it on standard input and output.

    Example: dwlineage mcp
    """
    require("mcp", "serving an assistant")
    from dwlineage.assistants import server

    server(lambda: store(dsn)).run()
