"""Hypothesis strategies made from the engine's own definitions, so a new option is covered."""

from hypothesis import strategies as st
from msgspec import inspect

from games.engine.presets import choose_rules
from games.engine.rules import OPTIONS, Rules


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


def agreeing(options):
    """Rules from these options, less any that contradict others."""
    while found := choose_rules(options).contradiction:
        dropped = next(name for name in reversed(found.options) if name in options)
        options = {name: value for name, value in options.items() if name != dropped}
    return choose_rules(options)


def seeded_rules(rng, among=OPTIONS):
    """Random rules, with about half of these options changed."""

    def value(form):
        match form:
            case inspect.Metadata():
                return value(form.type)
            case inspect.UnionType():
                return value(form.types[0])
            case inspect.LiteralType():
                return rng.choice(form.values)
            case inspect.IntType():
                return rng.randint(form.ge, form.le)
        return rng.random() < 0.5

    fields = [field for field in inspect.type_info(Rules).fields if field.name in among]
    return agreeing({field.name: value(field.type) for field in fields if rng.random() < 0.5})


def any_rules():
    options = {field.name: values_of(field.type) for field in inspect.type_info(Rules).fields}
    return st.fixed_dictionaries({}, optional=options).map(agreeing)
