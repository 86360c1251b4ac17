"""Hypothesis strategies made from the engine's own definitions, so a new option is covered."""

from hypothesis import strategies as st
from msgspec import inspect

from games.engine.rules import Rules


def values_of(form):
    match form:
        case inspect.Metadata():
            return values_of(form.type)
        case inspect.UnionType():
            return st.one_of(*map(values_of, form.types))
        case inspect.LiteralType():
            return st.sampled_from(form.values)
        case inspect.IntType():
            return st.integers(form.ge, form.le)
    return {inspect.BoolType: st.booleans(), inspect.NoneType: st.none()}[type(form)]


def any_rules():
    options = {field.name: values_of(field.type) for field in inspect.type_info(Rules).fields}
    return st.fixed_dictionaries({}, optional=options).map(lambda chosen: Rules(**chosen))
