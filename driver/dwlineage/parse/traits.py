"""What the clauses of a SELECT do to its rows."""

from sqlglot import exp

from dwlineage.model import Trait

_MIXING = ("limit", "offset", "connect", "qualify", "sample")


def _is_shown(key: exp.Expr, select: exp.Select) -> bool:
    if key.is_int or select.is_star:
        return True
    if isinstance(key, exp.Column):
        names = (name for it in select.expressions for name in (it.alias, _bare(it.unalias())))
        return key.name.lower() in map(str.lower, names)
    return any(key == item.unalias() for item in select.expressions)


def _bare(node: exp.Expr) -> str:
    return node.name if isinstance(node, exp.Column) else ""


def clause_traits(select: exp.Select) -> int:
    clauses = select.args
    traits = Trait.MIXES if any(map(clauses.get, _MIXING)) else 0
    distinct, group = clauses.get("distinct"), clauses.get("group")
    keys = distinct.args.get("on") if isinstance(distinct, exp.Distinct) else None
    if keys := keys or group:
        traits |= Trait.GROUPS
        if keys.find(exp.Rollup, exp.Cube, exp.GroupingSets):
            traits |= Trait.MULTIPLIES | Trait.DROPS_KEYS  # A row is in several groups.
        elif not all(_is_shown(key, select) for key in keys.expressions):
            traits |= Trait.DROPS_KEYS
    return traits | (Trait.DEDUPLICATES if distinct else 0)
