"""Rows that `collect` and its like take into Python, and the values in them."""

from msgspec.structs import replace

from dwlineage.scanners.scripts.python.libraries.dataframes.columns import quote
from dwlineage.scanners.scripts.python.libraries.dataframes.frames import Frame
from dwlineage.scanners.scripts.python.libraries.dataframes.storage import Storage
from dwlineage.scanners.scripts.python.library import Library
from dwlineage.scanners.scripts.python.values import Call, Unknown, as_string

_TAKE_ROWS = ("collect", "take", "first", "head", "tail", "toLocalIterator")
# Of pandas, whose steps up to these are not followed by column.
_TAKE_VALUES = ("tolist", "to_list", "to_dict", "item", "unique", "iterrows", "itertuples")
_WHOLE = "which of its columns the program takes from these rows is not known"


class _Rows(Unknown, frozen=True, kw_only=True):
    frame: Frame
    is_one: bool = False


class Fetches(Library):
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._numbers: dict[Frame, int] = {}
        self._frames: dict[int, Frame] = {}

    def subquery(self, number: int, line: int) -> str | None:
        frame = self._frames.get(number)
        return f"(SELECT * FROM {self._storage.as_view(frame, line)})" if frame else None

    def value(self, name: str, frame: Frame) -> Unknown:
        number = self._numbers.setdefault(frame, len(self._numbers) + 1)
        self._frames[number] = frame
        return Unknown(name, fetches=(number,))

    def method(self, receiver: object, call: Call) -> object:
        match receiver, call.name:
            case (Frame() as frame, name) if name in _TAKE_ROWS and not frame.pandas:
                whole = self.value(name, frame.doubting(_WHOLE))
                is_one = name in ("first", "head") and not call.args
                return _Rows(name, "", whole.fetches, frame=frame, is_one=is_one)
            case (Frame(pandas=True) as frame, name) if name in _TAKE_VALUES:
                return self.value(name, frame.doubting(_WHOLE))
            case (_Rows(is_one=False) as rows, "__getitem__"):
                return replace(rows, is_one=not isinstance(call.argument(0), slice))
            case (_Rows(is_one=True) as row, "__getitem__" | "get"):
                return self._field(row, call.argument(0))
            case (_Rows(is_one=True) as row, "asDict"):
                return row
        return None

    def attribute(self, owner: object, name: str, line: int) -> object:
        return self._field(owner, name) if isinstance(owner, _Rows) and owner.is_one else None

    def item(self, collection: object) -> object:
        if isinstance(collection, _Rows) and not collection.is_one:
            return replace(collection, is_one=True)
        return None

    def _field(self, row: _Rows, key: object) -> Unknown:
        frame = row.frame
        if isinstance(key, int) and 0 <= key < 1_000:
            names = ", ".join(f"column_{place}" for place in range(key + 1))
            query = f"SELECT column_{key} FROM ({frame.query()}) AS fetched ({names})"
            return self.value(row.name, frame.then(query))
        name = key if isinstance(key, str) else as_string(key)
        if isinstance(key, int) or "(" in name or "${" in name:  # `max(day)` is named by Spark.
            return Unknown(row.name, fetches=row.fetches)
        return self.value(name, frame.select(quote(name)))
