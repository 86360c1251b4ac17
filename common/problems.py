"""Every way in which the API says no: a stable code, its HTTP status and its title."""

from typing import Any

from rest_framework.exceptions import APIException, ValidationError

from common.reasons import because

#: A feature adds its own.
CODES: dict[str, tuple[int, str]] = {
    "malformed": (400, "The request cannot be read"),
    "invalid": (400, "A field is not valid"),
    "not_authenticated": (401, "Not signed in"),
    "invalid_credentials": (401, "Wrong credentials"),
    "forbidden": (403, "Not allowed"),
    "registration_required": (403, "Only for registered players"),
    "not_found": (404, "Not found"),
    "method_not_allowed": (405, "Method not allowed"),
    "game_over": (409, "The game is over"),
    "stale_turn": (409, "The game has moved on"),
    "wrong_phase": (409, "Not at this point of the game"),
    "not_your_turn": (409, "Not your turn"),
    "cards_face_down": (409, "Your cards are face down"),
    "already_cut": (409, "Already cut"),
    "username_taken": (409, "The username is taken"),
    "already_registered": (409, "Already registered"),
    "identity_taken": (409, "The identity belongs to another account"),
    "last_way_in": (409, "The account needs a way in"),
    "seat_held": (409, "The seat is held"),
    "seat_taken": (409, "The seat is taken"),
    "table_full": (409, "The table is full"),
    "invite_expired": (409, "The invite has expired"),
    "invite_closed": (409, "The invite is closed"),
    "game_not_over": (409, "The game is not over"),
    "last_owner": (409, "The club needs an owner"),
    "limit_reached": (409, "A limit is reached"),
    "too_large": (413, "The request is too large"),
    "card_not_held": (422, "Card not held"),
    "must_follow_suit": (422, "You must follow suit"),
    "spades_not_broken": (422, "Spades are not broken"),
    "card_not_allowed": (422, "The rules do not allow that card"),
    "blind_nil_unavailable": (422, "Blind Nil is not available"),
    "bid_not_allowed": (422, "The rules do not allow that bid"),
    "claim_not_certain": (422, "The claim is not certain"),
    "wrong_pass_count": (422, "The wrong number of cards to pass"),
    "not_a_member": (422, "Not a member of the club"),
    "idempotency_key_reused": (422, "The idempotency key was used for another request"),
    "rate_limited": (429, "Too many requests"),
    "headers_too_large": (431, "The request's headers are too large"),
    "server_error": (500, "Server error"),
    "unavailable": (503, "The service is unavailable"),
}


class Problem(APIException):
    """A refusal with one of CODES, and a sentence that names the cause.

    `reason` and `params` say the same for a program, as `common.refusals` lists them. A code that
    says it all is its own reason.
    """

    def __init__(
        self,
        code: str,
        detail: str,
        reason: str = "",
        /,
        *,
        retry_after: int | None = None,
        **params: Any,
    ) -> None:
        super().__init__(detail, code)
        self.code, self.reason, self.params = code, reason or code, params
        self.status_code = CODES[code][0]
        self.retry_after = retry_after


def invalid(field: str, detail: str, reason_code: str, **params: Any) -> ValidationError:
    """`reason_code` and `params` say the same as `detail`, as `common.reasons` lists them."""
    return ValidationError({field: [detail]}, because(reason_code, **params))


def not_found(what: str) -> Problem:
    """The one answer for what does not exist and for what the caller may not see."""
    detail = f"There is no such {what}, or it is not yours to see."
    return Problem("not_found", detail, "no_such", what=what)
