"""Who sits where."""

from typing import Literal

Seat = Literal["south", "west", "north", "east"]
Team = Literal["north_south", "east_west"]

SEATS: tuple[Seat, ...] = ("south", "west", "north", "east")
TEAMS: dict[Team, tuple[Seat, Seat]] = {
    "north_south": ("south", "north"),
    "east_west": ("west", "east"),
}

_LEFT = dict(zip(SEATS, SEATS[1:] + SEATS[:1], strict=True))


def left_of(seat: Seat) -> Seat:
    return _LEFT[seat]


def partner_of(seat: Seat) -> Seat:
    return _LEFT[_LEFT[seat]]


def team_of(seat: Seat) -> Team:
    return "north_south" if seat in TEAMS["north_south"] else "east_west"


def clockwise_from(seat: Seat) -> tuple[Seat, ...]:
    start = SEATS.index(seat)
    return SEATS[start:] + SEATS[:start]


def opponents_of(seat: Seat) -> tuple[Seat, Seat]:
    return left_of(seat), partner_of(left_of(seat))
