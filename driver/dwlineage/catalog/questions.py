"""Remember what a file asked the catalog. If the answers still hold, so does its resolution."""

import json
from collections.abc import Callable
from typing import Any, cast

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.facts import as_json, tupled
from dwlineage.catalog.names import fingerprint

_ABOUT_EVIDENCE = ("seen", "written_elsewhere")


class Questions:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._answers: dict[tuple[Any, ...], object] = {}

    def __getattr__(self, method: str) -> Callable[..., object]:
        answer, answers = getattr(self._catalog, method), self._answers

        def ask(*arguments: object) -> object:
            question = (method, *arguments)
            if question not in answers:
                answers[question] = answer(*arguments)
            return answers[question]

        setattr(self, method, ask)
        return ask

    def as_catalog(self) -> Catalog:
        return cast(Catalog, self)

    def to_json(self) -> str:
        return as_json(list(self._answers))

    def digest(self) -> str:
        return fingerprint(self._answers.values())


def rests_on_evidence(questions: str) -> bool:
    return any(f'["{method}",[' in questions for method in _ABOUT_EVIDENCE)


def digest_of_answers(catalog: Catalog, questions: str) -> str:
    return fingerprint(
        getattr(catalog, method)(*arguments) for method, *arguments in tupled(json.loads(questions))
    )
