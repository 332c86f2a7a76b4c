"""Scan the files of a source that may have changed, into units."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from dwlineage.load.caps import Lost
from dwlineage.load.discover import Listing
from dwlineage.load.fates import Fate, fates_of
from dwlineage.load.file_context import clues_in, with_defaults, with_defaults_applied
from dwlineage.load.request import printable
from dwlineage.load.scanned import Scanned, StoredParts
from dwlineage.load.workers import Workers
from dwlineage.records import RUN_IN, Code, FileFacts, Piece
from dwlineage.scan.decode import guessed_encoding, read_head
from dwlineage.scan.detect import guess_dialect, likeliest
from dwlineage.scan.secrets import without_secrets
from dwlineage.scanners.registry import kind_of

if TYPE_CHECKING:  # An idle refresh is spared the scanners.
    from dwlineage.scanners.shared.package import Surroundings

LARGE_FILE = 1 << 19  # bytes, from which on a SQL file is cut into parts
MAX_RUNS = 500  # of one script, with different values
MAX_ROUNDS = 12  # of notebooks that hand values on to further ones
_TAKE_VALUES = ("sql", "notebook")
_SETS_CONTEXT = re.compile(r"(?im)^[^\S\n]*(?:set\s|use\s|create\s+(?:\w+\s+){0,3}temp)")


@dataclass
class Scan:
    files: dict[str, FileFacts]
    units: dict[str, Scanned]  # by printable path
    kept: set[str]  # units whose files have not changed
    fates: dict[str, Fate]  # of all files, by printable path


def _inspected(listing: Listing, file: str) -> FileFacts:
    options = listing.options_of(file)
    head = read_head(listing.root / file, options.encoding)
    kind = kind_of(file, head) or ("sql" if file in listing.named else None)
    guess = (
        guess_dialect(file, head[:20_000])
        if kind == "sql" and head and not options.dialect
        else (None, False)
    )
    if kind == "notebook":  # Its SQL is a hint for the scripts beside it, if they give none.
        by_header = guess_dialect("", (head or "").partition("\n")[0])
        guess = by_header[0], False
    guessed = guessed_encoding(listing.root / file) if kind and not options.encoding else None
    clues = clues_in(listing, file, kind, head or "")
    return FileFacts(listing.digests[file], kind, *guess, encoding=guessed, clues=clues)


def _with_dialects(files: dict[str, FileFacts], listing: Listing) -> dict[str, FileFacts]:
    """A file that does not show its dialect has that of most of the others."""
    votes = Counter(each.guess for each in files.values() if each.guess and each.is_sure)
    votes = votes or Counter(each.guess for each in files.values() if each.guess)
    usual = listing.options.dialect or likeliest(votes)

    def dialect_of(file: str, facts: FileFacts) -> str:
        return listing.options_of(file).dialect or (facts.is_sure and facts.guess) or usual

    return {file: each._replace(dialect=dialect_of(file, each)) for file, each in files.items()}


def _surroundings(listing: Listing, file: str, facts: FileFacts) -> "Surroundings":
    from dwlineage.scanners.shared.package import Surroundings

    options = listing.options_of(file)
    return Surroundings(
        listing.root,
        listing.folders,
        listing.neighbours,
        facts.dialect,
        bool(options.dialect),
        options.storable().variables,
        options.connections,
        options.encoding,
        listing.exclusions.matching,
        facts.runs,
        facts.used,
        options.database,
        options.schema,
    )


def _scanned(listing: Listing, files: dict[str, FileFacts], file: str) -> Scanned:
    from dwlineage.scanners.files import scan_file

    facts, options = files[file], listing.options_of(file)
    found = scan_file(file, facts.format or "sql", _surroundings(listing, file, facts))
    pieces = [piece._replace(file=printable(piece.file)) for piece in found.pieces]
    return Scanned(
        *Code(pieces, options.database, options.schema).packed(),
        found.has_includes,
        found.included,
        consulted=found.consulted,
        given=found.given,
        used=found.used,
    )


def _is_large(listing: Listing, facts: FileFacts, file: str) -> bool:
    is_packed = file.endswith((".gz", ".dump", "toc.dat"))
    size = listing.size_of(file) * (8 if is_packed else 1)
    is_read_once = len(facts.runs) <= 1 and all(run.keys() <= {RUN_IN} for run in facts.runs)
    return facts.format == "sql" and size >= LARGE_FILE and is_read_once


def _in_parts(
    source: str,
    listing: Listing,
    files: dict[str, FileFacts],
    stored_parts: Callable[[str], StoredParts],
    workers: Workers,
) -> dict[str, Scanned]:
    if not files:
        return {}
    from dwlineage.load.parts import cut_into_parts
    from dwlineage.load.stretches import Reader

    readers = []
    for file, facts in files.items():
        options, surroundings = listing.options_of(file), _surroundings(listing, file, facts)
        readers.append(Reader(source, file, surroundings, options, options.schema))
    cut = cut_into_parts({each: stored_parts(printable(each.file)) for each in readers}, workers)
    return {file: Scanned(b"", "", False, [], parts) for file, parts in cut.items()}


def failed_code(file: str, doing: str, lost: Lost) -> Code:
    reason = f"{doing} this file was given up: {without_secrets(lost.cause)}"
    return Code([Piece("", 1, "postgres", file, error=reason)], None, None)


def _roots(units: dict[str, Scanned], files: dict[str, FileFacts]) -> dict[str, Scanned]:
    """An included file is read where it is included, and once however many scripts include it.

    A notebook knows that it is included, and leaves out by itself what is read elsewhere.
    """
    included = {file for unit in units.values() for file in unit.included}
    order = sorted(
        units,
        key=lambda file: (
            file in included,
            -len(set(units[file].included)) if file in included else 0,
            file,
        ),
    )
    roots: dict[str, Scanned] = {}
    taken: set[str] = set()
    pieces_taken: set[Piece] = set()
    for file in order:
        unit = units[file]
        if file in taken and not files[file].used:
            continue
        if unit.included:
            code = Code.unpacked(unit.code)
            pieces = [
                each
                for each in code.pieces
                if each not in pieces_taken
                or each.stages
                or each.session
                or _SETS_CONTEXT.search(each.text)
            ]
            pieces_taken.update(pieces)
            packed = Code(pieces, code.database, code.schema).packed()
            unit = Scanned(*packed, True, unit.included, consulted=unit.consulted)
        taken.update(unit.included)
        roots[printable(file)] = unit
    return roots


def _readers(units: dict[str, Scanned]) -> dict[str, str]:
    """For each file that was read on behalf of others, the first of those."""
    return {
        other: file
        for file in sorted(units, reverse=True)
        for other in (*units[file].included, *units[file].consulted)
        if other != file
    }


def _units(
    source: str,
    listing: Listing,
    files: dict[str, FileFacts],
    stored_parts: Callable[[str], StoredParts],
    workers: Workers,
) -> dict[str, Scanned]:
    if not files:
        return {}
    import_module("dwlineage.scanners.files")  # once, rather than in each worker
    large = {file: facts for file, facts in files.items() if _is_large(listing, facts, file)}
    units = _in_parts(source, listing, large, stored_parts, workers)
    tasks = [file for file in files if file not in units]
    scan = partial(_scanned, listing, files)
    for file, unit in workers.map("Scanning", scan, tasks, listing.size_of):
        if isinstance(unit, Lost):  # It counts as having includes, so is scanned again next time.
            unit = Scanned(*failed_code(printable(file), "scanning", unit).packed(), True, [])
        units[file] = unit
    return units


def _with_callers(files: dict[str, FileFacts], callers: Iterable[Scanned]) -> dict[str, FileFacts]:
    """Past the limit a script is read with no values, and so says that they are missing."""
    runs, used = defaultdict(set), defaultdict(set)
    for caller in callers:
        for script, variables in caller.given:
            runs[script].add(tuple(sorted(variables.items())))
        for module, function in caller.used:
            used[module].add(function)
    for file, facts in files.items():
        # A run of a notebook whose name is not known is given as the folder of the caller.
        if facts.format == "notebook" and file not in runs and file not in used:
            above = (
                f"{folder}/" if folder.name else "/" for folder in PurePosixPath(file).parents[1:]
            )
            runs[file] = next((runs[folder] for folder in above if folder in runs), set())
    found = {it: sorted(each) for it, each in runs.items() if len(each) <= MAX_RUNS}
    return {
        file: facts._replace(
            runs=tuple(map(dict, found.get(file, ()))) if facts.format in _TAKE_VALUES else (),
            used=tuple(sorted(used.get(file, ()))),
        )
        for file, facts in files.items()
    }


def scan_source(
    source: str,
    listing: Listing,
    known: dict[str, FileFacts],
    whole_units: Collection[str],
    stored_parts: Callable[[str], StoredParts],
    workers: Workers,
) -> Scan:
    """`whole_units` are the stored files that include no others."""
    files = {
        file: known[file]
        for file, digest in listing.digests.items()
        if file in known and known[file].digest == digest
    }
    changed = [file for file in listing.digests if file not in files]
    inspect = partial(_inspected, listing)
    for file, facts in workers.map("Looking at files", inspect, changed):
        files[file] = facts or FileFacts(listing.digests[file], "sql", None, False)
    files = with_defaults(listing, _with_dialects(dict(sorted(files.items())), listing))
    listing = with_defaults_applied(listing, files)
    units: dict[str, Scanned] = {}

    def scan(code: Iterable[str]) -> None:
        tasks = {it: files[it] for it in code if it in units or not is_kept(it)}
        units.update(_units(source, listing, tasks, stored_parts, workers))

    def is_kept(file: str) -> bool:
        return files[file] == known.get(file) and printable(file) in whole_units

    # Programs and packages come first, since they give values to the scripts that they run. Those
    # that get values themselves are scanned again, and wait if they may prove to be unchanged.
    programs = [file for file, facts in files.items() if facts.format not in (None, "sql")]
    waiting = {file for file in programs if is_kept(file)}
    files = _with_callers(files, [])
    tasks = [it for it in programs if it not in waiting and files[it].format not in _TAKE_VALUES]
    for _ in range(MAX_ROUNDS):
        scan(tasks)
        before, files = files, _with_callers(files, units.values())
        due = (it for it in programs if it not in units or files[it] != before[it])
        tasks = [file for file in due if file not in waiting]
        if not tasks:
            tasks = [file for file in programs if file in waiting and not is_kept(file)]
            waiting.difference_update(tasks)
        if not tasks:
            break
    scan([*tasks, *waiting, *(file for file, facts in files.items() if facts.format == "sql")])
    kept = {file for file, facts in files.items() if facts.format and file not in units}
    kept -= {file for unit in units.values() for file in unit.included}
    fates = fates_of(listing, files, _readers(units))
    return Scan(files, _roots(units, files), set(map(printable, kept)), fates)
