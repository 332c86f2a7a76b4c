"""Find what a name means among the defined objects of one kind."""

from collections import defaultdict
from collections.abc import Iterable

from dwlineage.catalog.names import candidates, plain, shown, without_placeholders
from dwlineage.records import Key, Mention


class Directory:
    def __init__(self, keys: Iterable[Key]) -> None:
        self._keys = set(keys)
        self._by_name: defaultdict[str, list[Key]] = defaultdict(list)
        for key in sorted(self._keys):
            self._by_name[plain(key.name)].append(key)
        self._schemas = {key.schema for key in self._keys}

    def namesakes(self, name: str) -> list[Key]:
        return self._by_name.get(plain(name).lower(), [])

    def exactly(self, key: Key) -> Key | None:
        """The key, or else the only one that differs from it in case alone."""
        if key in self._keys:
            return key
        place = (plain(key.database), plain(key.schema))
        alike = [
            each
            for each in self._by_name.get(plain(key.name), ())
            if (plain(each.database), plain(each.schema)) == place
        ]
        return alike[0] if len(alike) == 1 else None

    def find(self, mention: Mention) -> Key | None:
        """By the search path; else the only object that fits the parts that are given."""
        name = mention.name
        namesakes = self._by_name.get(plain(name[-1]))
        if not namesakes:
            return None
        for key in candidates(mention):
            if found := self.exactly(key):
                return found
        if len(name) > 2:
            return None
        schema = plain(without_placeholders(name[0])) if len(name) == 2 else None
        fitting = [key for key in namesakes if schema in (None, plain(key.schema))]
        if mention.database:  # Code that runs in one database does not mean a table in another.
            fitting = [key for key in fitting if key.database in ("", mention.database)]
        if len(fitting) > 1:
            fitting = [key for key in fitting if key.database == mention.database]
        return fitting[0] if len(fitting) == 1 else None

    def label(self, key: Key) -> tuple[str, ...]:
        """The parts of the name that users see."""
        database, schema, name = key
        if '"' not in schema + name:
            return tuple(filter(None, (plain(database), schema, name)))
        namesakes = self._by_name.get(plain(name), ())
        twins = {each.name for each in namesakes if each == (database, schema, each.name)}
        parts = (
            plain(database),
            shown(schema, self._schemas | {schema}),
            shown(name, twins | {name}),
        )
        return tuple(filter(None, parts))
