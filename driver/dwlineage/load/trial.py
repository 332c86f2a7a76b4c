"""Try changed code against the stored graph, and publish nothing."""

from dataclasses import dataclass
from typing import NamedTuple

from dwlineage.load.loader import Loader, writer_transaction
from dwlineage.load.project_file import as_checked_out, chosen
from dwlineage.load.request import PROJECT_FILE, Request, project_folder
from dwlineage.store.queries import named_query

_EDGE_CHANGES = """
    SELECT change, source, target FROM lineage.edge_changes WHERE load_id = %s
    ORDER BY change, target, source
"""


class EdgeChange(NamedTuple):
    change: str  # added, removed or reweighted
    source: str
    target: str


class Finding(NamedTuple):
    change: str  # a policy, or `dropped`
    name: str
    kind: str
    before: str | None
    after: str | None  # for what breaks or is not understood, the reason
    file: str | None
    line: int | None
    downstream: list[str]

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Trial:
    edges: list[EdgeChange]
    findings: list[Finding]

    def of(self, change: str) -> list[Finding]:
        return [each for each in self.findings if each.change == change]


def _changed_request(stored: dict[str, Request], source: str, paths: tuple[str, ...]) -> Request:
    """How a stored source is read at these paths, which may be in another checkout."""
    if folder := project_folder(paths):
        return chosen(as_checked_out(folder, stored), source)[source]
    request = stored[source]._replace(project=None, paths=paths)
    if (project := stored[source].project) is None:
        return request
    root = request.root()
    top = next((it for it in (root, *root.parents) if (it / PROJECT_FILE).is_file()), root)
    return request._replace(project=project._replace(folder=str(top)))


def try_load(loader: Loader, paths: tuple[str, ...], source: str, gives_way: bool) -> Trial:
    """If it `gives_way`, another writer may end its connection at any moment."""
    loader.check_names([source])
    connection, request = loader.connection, _changed_request(loader.requests(), source, paths)
    with writer_transaction(connection, roll_back=True, gives_way=gives_way):
        connection.execute("CALL lineage_store.begin_trial()")
        load_id = loader.load(request, source).load_id
        connection.execute("SET LOCAL jit = off")
        edges = connection.execute(_EDGE_CHANGES, [load_id])
        findings = connection.execute(named_query("trial_findings"), [load_id])
        return Trial([EdgeChange(*row) for row in edges], [Finding(*row) for row in findings])
