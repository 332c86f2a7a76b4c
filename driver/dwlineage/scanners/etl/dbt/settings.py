"""What the YAML files of a project say: its folders, its target, and the settings of its nodes."""

import posixpath
import re
from collections.abc import Callable, Iterable

import yaml

from dwlineage.dialects import words
from dwlineage.errors import UnreadableError
from dwlineage.scanners.shared.connections import dialect_of
from dwlineage.scanners.shared.documents import Json, member, string
from dwlineage.scanners.shared.package import Package

PROJECT_FILE = "dbt_project.yml"
INSTALLED = ("dbt_packages", "dbt_modules")
PRODUCTION = re.compile(r"(?i)prod|production|prd|live")
HOOKS = ("pre-hook", "post-hook")
# For each kind, the keys that list its folders, and the folders that it has without them.
_FOLDERS = {
    "model": (("model-paths", "source-paths"), ["models"]),
    "seed": (("seed-paths", "data-paths"), ["seeds", "data"]),
    "snapshot": (("snapshot-paths",), ["snapshots"]),
    "macro": (("macro-paths",), ["macros"]),
    "test": (("test-paths",), ["tests"]),
    "analysis": (("analysis-paths",), ["analyses", "analysis"]),
    "output": (("target-path",), ["target"]),
    "installed": (("packages-install-path", "modules-path"), list(INSTALLED)),
}
_TOO_DEEP = re.compile(r"(?:[\[{][^\[\]{}]*+){1000}|(?:- ++){1000}")
_SETTINGS_WITH_PARTS = words("pre-hook post-hook pre_hook post_hook meta partition_by")


def read_yaml(package: Package, file: str) -> Json:
    """The error never quotes the file, which may hold passwords."""
    try:
        text = package.text(file)
        if _TOO_DEEP.search(text):  # It would overflow the stack of the loader, which is in C.
            raise UnreadableError("the YAML is nested too deeply")
        return member(yaml.load(text, yaml.CSafeLoader))
    except (yaml.YAMLError, ValueError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        reason = f"the YAML is broken: {problem or 'it has a character or date that is not valid'}"
        raise UnreadableError(reason, mark and mark.line + 1) from None


def yaml_or_nothing(package: Package, file: str) -> Json:
    with package.costing(file):
        return read_yaml(package, file)
    return {}


def listed(value: object) -> list[object]:
    return [*value] if isinstance(value, (list, tuple)) else [] if value is None else [value]


def folders(settings: Json, root: str, kind: str) -> tuple[str, ...]:
    """Each ends in a slash, unless it is the source's own root."""
    keys, usual = _FOLDERS[kind]
    written = next((listed(settings[key]) for key in keys if key in settings), usual)
    paths = (posixpath.join(root, str(each).replace("\\", "/")) for each in written)
    return tuple(f"{posixpath.normpath(path)}/".removeprefix("./") for path in paths)


def merged(layers: Iterable[Json]) -> Json:
    """Later settings override earlier ones, but hooks add up."""
    config: Json = {}
    for layer in layers:
        for written, value in layer.items():
            key = str(written).lstrip("+ ").replace("_hook", "-hook")
            if key in HOOKS:
                hooks = (it if isinstance(it, dict) else {"sql": str(it)} for it in listed(value))
                value = [*config.get(key, ()), *hooks]
            config[key] = value
    return config


def folder_settings(section: Json, path: list[str]) -> Json:
    """What a section such as `models` says of a node. Its path starts with its package's name."""
    levels = [member(section, *path[:depth]) for depth in range(len(path) + 1)]
    return merged(
        {
            key: value
            for key, value in level.items()
            if str(key)[:1] == "+"
            or key in _SETTINGS_WITH_PARTS
            or not (value is None or isinstance(value, dict))
        }
        for level in levels
    )


def _installed_adapter(package: Package) -> str:
    """A project seldom keeps its profile in git, but it may list what it needs installed."""
    patterns = ("requirements*.txt", "pyproject.toml", "Pipfile", "Dockerfile")
    files = [file for pattern in patterns for file in package.neighbours(pattern)[:3]]
    names = {it for file in files for it in re.findall(r"dbt[-_]([a-z]+)", package.glance(file))}
    adapters = [name for name in sorted(names) if dialect_of(name)]
    return adapters[0] if len(adapters) == 1 else ""


def target_of(
    package: Package, settings: Json, value_of: Callable[[object], str]
) -> dict[str, str]:
    """The name, type, database and schema of the target, and nothing else of its profile.

    It is the one that the user names, else that for production, else the profile's own choice.
    """
    profiles = (yaml_or_nothing(package, file) for file in package.neighbours("profiles.yml"))
    wanted = value_of(settings.get("profile"))
    profile = next(filter(None, (member(each, wanted) for each in profiles)), {})
    outputs = {str(name): member(each) for name, each in member(profile, "outputs").items()}
    name = (
        package.variables.get("target.name")
        or next(filter(PRODUCTION.fullmatch, outputs), None)
        or next(filter(outputs.__contains__, [value_of(profile.get("target")), *outputs]), "prod")
    )
    output = outputs.get(name, {})
    database = value_of(string(output, "database", "dbname", "project", "catalog"))
    database = package.variables.get("target.database", database)
    return {
        "name": name,
        "type": value_of(output.get("type")) or _installed_adapter(package),
        "database": "" if "${" in database else database,
        "schema": value_of(string(output, "schema", "dataset")),
    }
