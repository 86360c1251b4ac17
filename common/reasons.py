"""Why a field was refused, as a code with parameters, for a client to put in its own words."""

from typing import Any

#: Each `reason_code`: what it means, then the names of its `reason_params`.
REASONS: dict[str, tuple[str, ...]] = {
    "required": ("The field is missing.",),
    "unknown_field": ("There is no such field.", "fields"),
    "null": ("It cannot be null.",),
    "blank": ("It cannot be empty.",),
    "not_an_object": ("It must be a JSON object.",),
    "not_a_list": ("It must be a list.",),
    "not_a_string": ("It must be a string.",),
    "not_an_integer": ("It must be a whole number.",),
    "not_a_boolean": ("It must be true or false.",),
    "not_an_id": ("It must be a UUID.",),
    "not_a_time": ("It must be a time in ISO 8601.",),
    "not_a_card": ("It cannot be read as a card.",),
    "not_a_hash": ("It must be 64 lower-case hex digits.",),
    "not_an_email": ("It must be an email address.",),
    "not_a_choice": ("It is none of the values allowed.", "choices"),
    "too_low": ("The number is below the least allowed.", "min"),
    "too_high": ("The number is above the most allowed.", "max"),
    "too_long": ("It has too many characters.", "max"),
    "too_many": ("The list has too many items.", "max"),
    "bad_character": ("It holds a character that is not allowed there.",),
    "invisible_name": ("The name has no visible character.",),
    "name_not_allowed": ("The name passes for staff or a bot, or has a link or a barred word.",),
    "too_many_bytes": ("As compact JSON in UTF-8, it has too many bytes.", "max"),
    "bad_value": ("It holds a number or a character that JSON cannot carry everywhere.",),
    "bad_username": ("A username holds only A to Z, digits and `_ . @ + -`.",),
    "password_too_short": ("The password has too few characters.", "min"),
    "password_too_common": ("The password is a well-known one.",),
    "password_entirely_numeric": ("The password is all digits.",),
    "bad_cursor": ("This list's `next` did not give that cursor.",),
    "bad_cut": ("A cut is 1 to 64 lower-case hex digits.",),
    "no_such_version": ("The game has no such version.", "min", "max"),
    "rules_conflict": ("The two options cannot have these values together.", "options"),
    "not_in_this_mode": ("The option does not go with that `mode`.",),
    "duo_needs_club": ("A Duo table needs a club.",),
    "duo_needs_clock": ("A Duo table needs a turn clock.",),
    "duo_partner_sits_north": ("In Duo the partner's seat is North.",),
    "only_nil_is_blind": ("Only 0 tricks can be bid blind.",),
    "preset_not_rated": ("A rated game cannot have that preset.", "choices"),
    "time_passed": ("The time must be in the future.",),
    "ends_before_start": ("`to` must be later than `from`.",),
    "yourself": ("You named yourself, where it must be another player.",),
    "player_not_in_game": ("The player has had no seat in that game.",),
    "invalid": ("No other reason fits.",),
}


class Reason(str):
    """An error's `code`, with its reason attached: the code is all that DRF passes along."""

    reason_code: str
    params: dict[str, Any]


def because(reason_code: str, *, code: str = "invalid", **params: Any) -> Reason:
    """The `code` argument of a ValidationError."""
    reason = Reason(code)
    reason.reason_code, reason.params = reason_code, params
    return reason
