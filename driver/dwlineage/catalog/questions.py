"""Remember what a unit asked the catalog. If the answers still hold, so does its resolution."""

import inspect
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, cast

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.names import fingerprint
from dwlineage.records import Asked, Question, UnitName, decode, encode, moved_place

_ABOUT_EVIDENCE = (
    *("seen", "written_elsewhere", "undeclared", "landings", "shards", "arguments"),
    "kept_count",  # Rows of data, too, are learnt between rounds.
)


@cache
def _parameters(method: str) -> list[str]:
    return list(inspect.signature(getattr(Catalog({}), method)).parameters)


def _digest(answers: Iterable[object]) -> str:
    return fingerprint([encode(list(answers))])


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

    def asked(self) -> Asked:
        questions = []
        for method, *arguments in self._answers:
            named = dict(zip(_parameters(method), arguments, strict=True))
            named.pop("asker", None)
            questions.append(Question(method, **named))
        return Asked(questions)

    def digest(self) -> str:
        return _digest(self._answers.values())


def rests_on_evidence(questions: str) -> bool:
    """Told from the text, since it is asked of every unit in every round."""
    return any(f'"ask":"{method}"' in questions for method in _ABOUT_EVIDENCE)


def digest_of_answers(catalog: Catalog, questions: str, asker: UnitName, shift: int = 0) -> str:
    """`shift` is the number of lines by which the asker has moved since it asked."""

    def answer(question: Question) -> object:
        if shift and question.place:
            question = question._replace(place=moved_place(question.place, shift))
        names = _parameters(question.ask)
        arguments = [asker if name == "asker" else getattr(question, name) for name in names]
        return getattr(catalog, question.ask)(*arguments)

    return _digest(map(answer, decode(questions, Asked).questions))
