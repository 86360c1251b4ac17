"""Change all that a seat may not know, and nothing that it can read or provoke may change."""

from itertools import pairwise
from random import Random

import pytest

from games.engine import commands, decide, events, moves, view
from games.engine.cards import ALL_CARDS
from games.engine.deal import RandomChance
from games.engine.evolve import replay
from games.engine.facts import CardsPassed
from games.engine.rules import Bid
from games.engine.seats import SEATS, TEAMS, team_of
from games.engine.tricks import sure_tricks
from tests.engine.strategies import seeded_rules
from tests.engine.table import BLIND_NIL, PLAYER_IDS, PLAYERS, VARIANTS, Table


def other_world(log, seat, rng):
    """`log` with other seeds and salts, and the cards that `seat` has not seen dealt afresh."""
    hand, chance = replay(log).hand, RandomChance(rng)
    hidden = [each for each in SEATS if each != seat or seat not in hand.seen]
    known = {c for each in hand.passes if seat in TEAMS[team_of(each.seat)] for c in each.cards}
    cards = [card for each in hidden for card in hand.cards[each] if card not in known]
    swap = dict(zip(cards, rng.sample(cards, len(cards)), strict=True))

    def swapped(cards):
        return [swap.get(card, card) for card in cards]

    def changed(event):
        data = events.plain(event.data)
        for secret in data.keys() & {"salt", "seed", "next_seed"}:
            if event.type != "hand_scored":
                data[secret] = chance.salt() if secret == "salt" else chance.seed()
        if event.seq == hand.dealt_seq:
            data["hands"] = {each: swapped(cards) for each, cards in data["hands"].items()}
        if event.seq > hand.dealt_seq and event.type in ("hand_seen", "cards_passed"):
            data["cards"] = swapped(data["cards"])
        return events.Event.from_json(event.as_json() | {"data": data})

    return [changed(event) for event in log]


def answer(state, command):
    try:
        decide.decide(state, command, at=0, chance=RandomChance(Random(0)))
    except commands.Refusal as refusal:
        return refusal.code, refusal.detail
    return "accepted"


def observed(log, seat):
    state = replay(log)
    seen = {
        "views": [view.table_view(state, seat, PLAYERS, order) for order in ("suit", "rank")],
        "events": [events.redact(event, seat) for event in log],
    }
    if seat:
        by = "player" if seat in state.present else "bot"
        tries = [commands.PlayCard(seat, card, by=by) for card in ALL_CARDS]
        tries += [commands.MakeBid(seat, bid, by=by) for bid in (BLIND_NIL, Bid(0), Bid(13))]
        tries += [commands.PassCards(seat, pair, by=by) for pair in pairwise(ALL_CARDS)]
        tries += [commands.Look(seat), commands.Cut(seat, "a"), commands.Resume(seat)]
        seen["refusals"] = [answer(state, command) for command in tries]
        seen["bot's view"] = view.seat_view(state, seat)
    return seen


def leaks(table, seats=("south", "west", None)):
    """What gave something away to a person, a bot or a spectator, up to the second hand's play."""
    found, rng = set(), Random(0)
    while table.state.turn_number < 64 and not table.state.over:
        if table.state.hand.phase != "playing" or table.state.turn_number % 5 == 0:
            for seat in seats:
                real = observed(table.events, seat)
                other = observed(other_world(table.events, seat, rng), seat)
                found |= {part for part in real if real[part] != other[part]}
        table.meddle()
    return found


@pytest.mark.parametrize("blind_nil", [True, False])
@pytest.mark.parametrize("variant", VARIANTS)
def test_nothing_leaks(variant, blind_nil):
    assert leaks(Table(variant, mode="duo", blind_nil=blind_nil, **VARIANTS[variant])) == set()


@pytest.mark.parametrize("seed", range(8))
def test_nothing_leaks_under_house_rules(seed):
    assert leaks(Table(seed, mode="duo", **vars(seeded_rules(Random(seed))))) == set()


def test_nothing_leaks_to_any_of_four_people():
    assert leaks(Table(mode="table", nil_pass=2), (*SEATS, None)) == set()


def seen_by(log, player):
    """What one person reads of a log: each event as the seat that they held at the time."""
    state = replay(log)
    shown = [events.redact(event, state.seat_of(player, event.seq)) for event in log]
    return shown, view.table_view(state, state.seat_of(player), PLAYERS)


@pytest.mark.parametrize("seed", range(3))
def test_as_people_come_and_go_each_knows_only_the_hands_dealt_to_them(seed):
    table = Table(seed, mode="table", seated=["south", "west"], target_score=10_000)
    table.do(commands.Start())
    rng, own_seats, changes = Random(seed), {"west": "west", "north": "west", "east": "east"}, set()
    while table.state.hand_number < 4:
        who = rng.choice(list(own_seats))
        state, player, seat = table.state, PLAYER_IDS[who], own_seats[who]
        if rng.random() > 0.12:
            changes |= {event.type for event in table.move()}
            continue
        if state.seat_of(player):
            command = commands.Leave(seat)
        elif seat not in state.holders:
            command = commands.ReserveSeat(seat, player)
        else:
            continue
        changes.add(table.do(command)[0].type)
        for player in PLAYER_IDS.values():
            dealt = table.state.seat_of(player, table.state.hand.dealt_seq)
            other = other_world(table.events, dealt, rng)
            assert seen_by(table.events, player) == seen_by(other, player)

    assert changes >= {"seat_left", "seat_reserved", "seat_taken"}


def passing():
    return Table(mode="duo", bidding="suicide", blind_nil=False, nil_pass=2)


def test_passed_cards_do_not_leak():
    assert leaks(passing()) == set()


def test_a_leak_of_passed_cards_is_caught(monkeypatch):
    monkeypatch.setattr(CardsPassed, "insiders", SEATS)
    assert leaks(passing()) == {"events"}


@pytest.mark.parametrize("field", ["hands", "next_seed", "salt"])
def test_a_leak_planted_in_an_event_is_caught(monkeypatch, field):
    monkeypatch.setitem(events.PUBLIC_FIELDS, "hand_dealt", ("hand_number", field))
    assert leaks(Table()) == {"events"}


def test_a_leak_planted_in_the_view_is_caught(monkeypatch):
    honest = view.show_you

    def counts_face_down_cards(state, seat, order):
        if seat is None:
            return None
        tricks = sure_tricks(state.rules.deck, state.hand.cards[seat])
        return honest(state, seat, order) | {"sure_tricks": tricks}

    monkeypatch.setattr(view, "show_you", counts_face_down_cards)
    assert leaks(Table()) == {"views"}


def test_a_leak_planted_in_a_refusal_is_caught(monkeypatch):
    def checks_the_card_first(draft, command):
        moves._check_card(draft, command.seat, command.card)
        moves.play_card(draft, command)

    monkeypatch.setitem(decide._DECIDERS, commands.PlayCard, checks_the_card_first)
    assert leaks(Table()) == {"refusals"}
