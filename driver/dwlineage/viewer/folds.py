"""A fold stands for cards or rows that are not drawn. The page knows one by its name's prefix."""

_PREFIX = "more:"


def fold_of_cards(side: str, near_card: str) -> str:
    return f"{_PREFIX}{side}:{near_card}"


def fold_of_rows(card: str) -> str:
    return f"{_PREFIX}rows:{card}"


def is_fold(name: str) -> bool:
    return name.startswith(_PREFIX)


def fold_node(name: str, held: int) -> dict[str, str]:
    return {"name": name, "kind": "more", "label": f"and {held:,} more"}
