"""Rules that no table can choose."""

from copy import copy


def scored_with(rules, **values):
    """`rules` with other values for nils and bags."""
    changed = copy(rules)
    vars(changed).update(values)
    return changed
