"""Choosing a table's rules: the options as a request gives them, and the presets."""

from typing import Any

from msgspec import inspect
from rest_framework.exceptions import ValidationError
from rest_framework.serializers import CharField, DictField, IntegerField, JSONField, ListField

from common.api.fields import Body, Boolean, Choice, Integer, Shape
from common.reasons import because
from games.api import shapes
from games.engine.presets import PRESETS, choose_rules
from games.engine.rules import OPTIONS, Rules


def strict_field(form: inspect.Type, **options: Any) -> Any:
    """An input that takes exactly what one of the engine's types allows."""
    match form:
        case inspect.Metadata():
            described = (form.extra_json_schema or {}).get("description", "")
            options["help_text"] = f"{described} {options.get('help_text', '')}".strip()
            return strict_field(form.type, **options)
        case inspect.UnionType():
            return strict_field(form.types[0], allow_null=True, **options)
        case inspect.LiteralType():
            return Choice(form.values, **options)
        case inspect.IntType():
            return Integer(min_value=form.ge, max_value=form.le, **options)
    return Boolean(**options)


class RuleOptions(Body):
    """What is left out comes from the preset."""

    def get_fields(self) -> dict[str, Any]:
        rules: Any = inspect.type_info(Rules)
        return {option.name: strict_field(option.type, required=False) for option in rules.fields}


def chosen_rules(options: dict[str, Any], preset: str) -> Rules:
    rules = choose_rules(options, preset)
    if found := rules.contradiction:
        reason = because("rules_conflict", options=found.options)
        raise ValidationError({"rules": {name: [found.detail] for name in found.options}}, reason)
    return rules


class Preset(Shape):
    id = CharField(help_text="Send it as `preset`.")
    name = CharField()
    description = CharField()
    rules = shapes.Rules()


def show_preset(key: str) -> dict[str, Any]:
    name, description, _ = preset = PRESETS[key]
    return {"id": key, "name": name, "description": description, "rules": vars(preset.rules)}


class RuleOption(Shape):
    """All that a form needs to offer one option, and a page to put it in words."""

    name = CharField(help_text="Its key in `rules`.")
    label = CharField()  # type: ignore[assignment]
    description = CharField()
    subject = CharField(help_text="`deck`, `bidding`, `play`, `scoring` or `ending`.")
    default = JSONField(help_text="A switch's is true or false, and null stands for none.")
    min = IntegerField(allow_null=True, help_text="Of a number.")
    max = IntegerField(allow_null=True)
    choices = ListField(child=CharField(), allow_null=True, help_text="Of a word.")
    needs = DictField(help_text="What other options must be while this is off its default.")
    says = DictField(
        child=CharField(),
        help_text="Its clause in a sentence, by value or else `*`. `{name}` stands for a value.",
    )


def show_options() -> list[dict[str, Any]]:
    inputs = RuleOptions().fields
    return [
        {
            "name": name,
            **{key: value for key, value in option._asdict().items() if key != "since"},
            "min": getattr(inputs[name], "min_value", None),
            "max": getattr(inputs[name], "max_value", None),
            "choices": list(getattr(inputs[name], "choices", ())) or None,
        }
        for name, option in OPTIONS.items()
    ]
