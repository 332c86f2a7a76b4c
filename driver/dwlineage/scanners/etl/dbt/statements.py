"""Write each node of a project as the statements that dbt would run for it."""

import csv

from dwlineage.errors import UnreadableError
from dwlineage.scan.decode import LONGEST_READ, script_text
from dwlineage.scan.encoding import checked
from dwlineage.scanners.etl.dbt.compiler import Compiler
from dwlineage.scanners.etl.dbt.models import Models
from dwlineage.scanners.etl.dbt.operations import Operations
from dwlineage.scanners.etl.dbt.project import Spot, compiled, is_ephemeral, template_of
from dwlineage.scanners.shared.declarations import declaration
from dwlineage.scanners.shared.documents import Json, member, members, string
from dwlineage.scanners.shared.values import field, file


class Statements:
    def __init__(self, compiler: Compiler) -> None:
        self.compiler, self.project = compiler, compiler.project
        self.package, self.columns = self.project.package, compiler.references.columns
        self._models, self._operations = Models(compiler, self._declare), Operations(compiler)
        models = (it for it in self.project.nodes.values() if it.get("resource_type") == "model")
        self._is_compiled = all(compiled(each) or not template_of(each) for each in models)

    def write(self) -> None:
        for name in self.project.in_order():
            try:
                self._node(name)
            except Exception as error:  # It costs this node only.
                self._fail(name, self.project.start(name), error)
        if not self._is_compiled:
            self._operations.uncalled_macros()

    def _node(self, name: str) -> None:
        package, node = self.package, self.project.nodes[name]
        match node.get("resource_type"):
            case "source":
                self._declare(name)
                self._describe(name)
            case "seed":
                with package.job(name):
                    self._seed(name)
                    self._describe(name)
            case "model" if is_ephemeral(node):  # Compiled code has it inside each of its readers.
                if not self._is_compiled:
                    with package.job(name):
                        self._models.write(name)
            case "model" | "snapshot" if compiled(node) or template_of(node):
                with package.job(name):  # A model of another project comes with no code.
                    self._operations.hooks(name, "pre-hook")
                    self._models.write(name)
                    self._operations.hooks(name, "post-hook")
                    self._describe(name)
            case "operation" if compiled(node):
                with package.job(name):
                    self.project.script(compiled(node), self.project.spot(name))
            case "operation":
                with package.job(name):
                    self._operations.run(node, template_of(node), self.project.spot(name))
            case "exposure":
                text = f"{string(node, 'type')} {string(node, 'name')}"
                path, line = self.project.spot(name)
                with package.job(name, "query"), package.step(text, line, path) as step:
                    places = enumerate(self.project.read_by(node))
                    step.write(None, inputs={str(number): each for number, each in places})

    def _fail(self, text: str, spot: Spot, error: Exception) -> None:
        line = error.line if isinstance(error, UnreadableError) else None
        self.package.fail(text, line or spot.line, error, spot.file)

    # Tables that have no query

    def _declare(self, name: str, columns: list[Json] | None = None) -> None:
        project = self.project
        if columns := columns or project.catalog.get(name):
            types = {string(each, "name"): string(each, "type") for each in columns}
            sql = declaration(project.relation(project.nodes[name]), types, project.dialect)
            self.project.script(sql, project.spot(name))
            self.columns.note(name, sql)

    def _describe(self, name: str) -> None:
        """What the project's YAML files say of the node and its columns."""
        project, node = self.project, self.project.nodes[name]
        relation = project.relation(node)
        subjects = [(f"TABLE {relation}", node)] + [
            (f"COLUMN {relation}.{project.quoted(string(each, 'name'))}", each)
            for each in members(node, "columns")
        ]
        comments = [
            f"COMMENT ON {subject} IS {project.literal(text)};"
            for subject, entry in subjects
            if (text := " ".join(string(entry, "description").split()))
        ]
        if comments:
            self.project.script("\n".join(comments), project.spot(name))

    def _first_line(self, file: str) -> str:
        given = self.package.surroundings
        with script_text(given.root / file, given.encoding) as lines:
            return checked(lines.readline(LONGEST_READ), 1, lines.encoding).lstrip("\ufeff")

    def _seed(self, name: str) -> None:
        project, node = self.project, self.project.nodes[name]
        start = project.written_at.get(name)
        head = self._first_line(start.file) if start else ""
        delimiter = string(member(node, "config"), "delimiter")[:1] or ","
        header = next(csv.reader([head], delimiter=delimiter), [])
        names = [each.strip() for each in header if each.strip()]
        columns = project.catalog.get(name) or [{"name": each} for each in names]
        self._declare(name, columns)
        source = file(start.file if start else string(node, "original_file_path"))
        path, line = project.spot(name)
        with self.package.step(f"seed {string(node, 'name')}", line, path) as step:
            names = [string(each, "name") for each in columns]
            fields = [(each, field("seed", each)) for each in names or ["*"]]
            rows = source if names else source._replace(kind="whole_file")
            step.write(project.place(node), fields, inputs={"seed": rows})
