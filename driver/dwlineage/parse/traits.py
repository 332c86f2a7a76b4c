"""What the clauses of a SELECT do to its rows."""

from sqlglot import exp

from dwlineage.model import Trait

_MIXING = ("limit", "offset", "connect", "qualify", "sample")


def _are_shown(keys: list[exp.Expr], select: exp.Select) -> bool:
    if select.is_star:
        return True
    items = select.expressions
    names = {name.lower() for it in items for name in (it.alias, _bare(it.unalias()))}
    if any(key.name.lower() not in names for key in keys if isinstance(key, exp.Column)):
        return False
    computed = {key for key in keys if not (key.is_int or isinstance(key, exp.Column))}
    return not computed or computed <= {item.unalias() for item in items}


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
        elif not _are_shown(keys.expressions, select):
            traits |= Trait.DROPS_KEYS
    return traits | (Trait.DEDUPLICATES if distinct else 0)
