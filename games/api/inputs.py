"""What a request about games may hold."""

from typing import Any, get_args

from django.core.validators import RegexValidator
from msgspec.inspect import type_info
from rest_framework import serializers
from rest_framework.fields import empty

from common.api.base import PageQuery
from common.api.fields import Body, Boolean, Choice, Id, Integer, Shape, Text, TimeOrDay
from common.problems import invalid
from common.reasons import because
from games.api.rules import RuleOptions, chosen_rules, strict_field
from games.bots.levels import LEVELS
from games.engine import state
from games.engine.cards import Order, parse_card
from games.engine.facts import Phrase
from games.engine.forms import CUT_TEXT
from games.engine.presets import PRESETS
from games.engine.rules import TRICKS_PER_HAND
from games.engine.settings import MODES, InviteSeconds, Mode, OpenMode, Pace, Settings, TurnSeconds
from games.hooks import Opener

SHARED_TURN_SECONDS = 30
MAX_EVENTS = 1000
MAX_DAYS = 36_500


def _seen_number(what: str) -> Integer:
    return Integer(
        required=False,
        allow_null=True,
        help_text=f"The view's {what}. Any other is refused as `stale_turn`.",
    )


class WordList(serializers.ListField):
    """Words in a query string, as `?status=a,b` or `?status=a&status=b`."""

    def __init__(self, words: Any, **options: Any) -> None:
        super().__init__(child=Choice(words), help_text="Any of these. `a,b` works too.", **options)

    def get_value(self, dictionary: Any) -> Any:
        return dictionary.getlist(self.field_name)  # and not DRF's `status[0]name=` as well

    def to_internal_value(self, data: Any) -> list[str]:
        words = [word.strip() for text in data for word in text.split(",")]
        return [self.child.run_validation(word) for word in dict.fromkeys(words) if word]


class GameOptions(Body):
    """What every way of opening a game takes. A subclass adds `mode`."""

    club = Id(default=None, allow_null=True, help_text="Duo needs one. Its members may watch.")
    bot_level = Choice(list(LEVELS), default=Settings.bot_level)
    partner_level = Choice(
        list(LEVELS),
        required=False,
        allow_null=True,
        help_text="For a bot whose partner is a person. If left out, `bot_level`.",
    )
    pace = Choice(get_args(Pace), default=Settings.pace)
    turn_seconds = strict_field(
        type_info(TurnSeconds),
        required=False,
        allow_null=True,
        help_text=f"Null is no clock, which Duo refuses. If left out, solo has none, and the "
        f"others {SHARED_TURN_SECONDS} seconds.",
    )
    invite_seconds = strict_field(
        type_info(InviteSeconds),
        required=False,
        allow_null=True,
        help_text="How long its invites last. If left out, the server's default.",
    )
    hints = Boolean(required=False, help_text="If left out, true in solo and Duo alone.")
    preset = Choice(list(PRESETS), required=False, help_text="`standard`, if left out.")
    rules = RuleOptions(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        club_id = attrs.pop("club")
        rules = chosen_rules(attrs.pop("rules", {}), attrs.pop("preset", "standard"))
        if attrs["mode"] == "duo" and club_id is None:
            raise invalid("club", "A Duo table needs a club.", "duo_needs_club")
        alone = len(MODES[attrs["mode"]].seats) == 1
        attrs.setdefault("turn_seconds", None if alone else SHARED_TURN_SECONDS)
        if MODES[attrs["mode"]].needs_clock and attrs["turn_seconds"] is None:
            detail = f"Duo needs a clock. Leave this out for {SHARED_TURN_SECONDS} seconds."
            raise invalid("turn_seconds", detail, "duo_needs_clock")
        attrs.setdefault("hints", attrs["mode"] != "table")
        if attrs.get("partner_level") == attrs["bot_level"]:
            del attrs["partner_level"]
        return {"club_id": club_id, "settings": Settings(**attrs, rules=rules)}


def modes_to_open() -> list[str]:
    return [*get_args(OpenMode), *(opener.mode for opener in Opener.all())]


class NewGame(GameOptions):
    def get_fields(self) -> dict[str, Any]:
        fields = {"mode": Choice(modes_to_open(), default=Settings.mode), **super().get_fields()}
        for opener in Opener.all():
            fields |= opener.option_schema()
        return fields

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        more = {name: attrs.pop(name) for name in [*attrs] if name not in _OF_ANY_GAME}
        asked = super().validate(attrs)
        for opener in Opener.all():
            own = {name: more[name] for name in opener.option_schema() if name in more}
            if opener.mode == attrs["mode"]:
                asked["settings"] = opener.settings_for(**asked, options=own)
            elif own:
                detail = f"That is only for the mode {opener.mode}."
                raise invalid(next(iter(own)), detail, "not_in_this_mode")
        return asked


_OF_ANY_GAME = {"mode", *GameOptions().fields}


class PaceChange(Body):
    pace = Choice(get_args(Pace), required=False)
    locked = Boolean(required=False, help_text="Keep newcomers out. For a `table`'s host.")


class NewLook(Body):
    hand_number = _seen_number("`hand_number`")


class NewConcession(NewLook):
    pass


class NewClaim(Body):
    turn = _seen_number("`turn.number`")


class NewBid(Body):
    tricks = Integer(min_value=0, max_value=TRICKS_PER_HAND, help_text="0 is Nil.")
    blind = Boolean(default=False, help_text="Only with 0 tricks, and before looking.")
    turn = _seen_number("`turn.number`")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["blind"] and attrs["tricks"]:
            raise invalid("blind", "Only Nil, 0 tricks, can be bid blind.", "only_nil_is_blind")
        return attrs


class TypedCard(Text):
    def __init__(self) -> None:
        super().__init__(max_length=32, help_text="As people type it: `AS`, `10h`, `A♠`, `bj`.")

    def run_validation(self, data: Any = empty) -> str:
        text = super().run_validation(data)
        try:
            return parse_card(text)
        except ValueError as error:
            detail = f"{text!r} is not a card. {error}"
            raise serializers.ValidationError(detail, because("not_a_card")) from None


class NewPlay(Body):
    card = TypedCard()
    turn = _seen_number("`turn.number`")


class NewPass(Body):
    cards = serializers.ListField(
        child=TypedCard(), max_length=52, help_text="As many as `you.pass_count`, in any order."
    )
    turn = _seen_number("`turn.number`")


class NewPhrase(Body):
    phrase = Choice(get_args(Phrase))


class NewCut(NewLook):
    text = Text(
        trim_whitespace=False,
        validators=[
            RegexValidator(
                rf"\A{CUT_TEXT}\Z", "A cut is 1 to 64 lower-case hex digits.", because("bad_cut")
            )
        ],
    )


class ViewQuery(Shape):
    sort = Choice(get_args(Order), default="suit", help_text="The order of your cards.")


class GamesQuery(PageQuery):
    status = WordList(get_args(state.Status), required=False)
    mode = Choice(get_args(Mode), required=False)
    club = Id(required=False, help_text="All of this club's games, instead of your own.")


class FiguresQuery(Shape):
    mode = Choice(get_args(Mode), required=False)
    bot_level = Choice(list(LEVELS), required=False)
    days = serializers.IntegerField(
        min_value=1,
        max_value=MAX_DAYS,
        required=False,
        help_text="Only games that were finished or left in this many days up to now.",
    )
    people_only = serializers.BooleanField(
        default=False, help_text="Only games that had four people throughout."
    )

    def get_fields(self) -> dict[str, Any]:  # `from` is a word of Python's
        since = TimeOrDay(required=False, help_text="Only from this time or day on.")
        until = TimeOrDay(
            day_ends=True,
            required=False,
            help_text="Only before this time, or up to this day's end.",
        )
        return super().get_fields() | {"from": since, "to": until}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        since, until = attrs.pop("from", None), attrs.pop("to", None)
        if since and until and until <= since:
            raise invalid("to", "Must be later than `from`.", "ends_before_start")
        return attrs | {"since": since, "until": until}


class EventsQuery(Shape):
    after = serializers.IntegerField(min_value=0, default=0, help_text="The last `seq` you have.")
    limit = serializers.IntegerField(
        min_value=1, default=200, help_text=f"Events in a page; over {MAX_EVENTS} gives that many."
    )
