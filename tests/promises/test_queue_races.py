"""The queue on real connections: no ticket is in two matches, and none is lost."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from clubs.accounts import accounts
from clubs.models import Block
from games.features.queue import matcher, tickets
from games.features.queue.matcher import run_pass
from games.features.queue.models import Ticket
from games.models import Game, Sitter
from tests.promises.racing import HANG_SECONDS, Lane, Person

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.slow
def test_with_two_schedulers_200_tickets_each_land_in_one_game(clock):
    rng, players = Random(1), [accounts.create_guest()[0] for _ in range(200)]
    partners = dict(zip(players[:20], players[20:40], strict=True))
    partners |= {other: one for one, other in partners.items()}
    rng.shuffle(players)
    # Neighbours in the queue, who would otherwise be the first to meet.
    near = [two for at in range(0, 200, 4) for two in combinations(players[at : at + 4], 2)]
    apart = [(one, other) for one, other in rng.sample(near, 90) if partners.get(one) != other]
    Block.objects.bulk_create(Block(player=one, blocked=other) for one, other in apart)
    for player in players:
        partner = partners.get(player)
        tickets.join(
            token=player.tokens.get(), preset="standard", partner_id=partner and partner.pk
        )
    clock.advance(seconds=15)

    def schedule():
        matches = 0
        while Ticket.objects.waiting().exists():
            matches += run_pass()
        return matches

    lanes = Lane(), Lane()
    made = [each.result(2 * HANG_SECONDS) for each in [lane.start(schedule) for lane in lanes]]
    for lane in lanes:
        lane.close()

    games = dict(Ticket.objects.values_list("player", "game"))
    assert Counter(Sitter.objects.values_list("player", "game")) == Counter(games.items())
    assert len(games) == 200
    assert Game.objects.count() == len(set(games.values())) <= sum(made)
    assert not [two for two in apart if games[two[0].pk] == games[two[1].pk]]
    assert all(games[one.pk] == games[other.pk] for one, other in partners.items())


@pytest.fixture
def pass_against(nobody, race, settings, monkeypatch):
    """Races a pass, which would seat one player with bots, against what that player does."""
    monkeypatch.setattr(matcher, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr("games.features.queue.matches.MOST_GAMES_TRIED", 0)  # each gets a new game

    def against(rival, **options):
        def prepare():
            Ticket.objects.all().delete()
            person = Person(nobody)
            tickets.join(token=person.player.tokens.get(), preset="standard")

            def aftermath():
                statuses = Ticket.objects.order_by("pk").values_list("status", flat=True)
                seats = Sitter.objects.filter(player=person.player, until_seq=None)
                return (*statuses, seats.count())

            return run_pass, rival(person), aftermath

        return {(answer, *after) for _, answer, after in race(prepare, **options)}

    return against


def test_a_pass_against_cancelling(pass_against):
    found = pass_against(lambda person: person.will("DELETE", "/queue"))

    assert found == {(204, "matched", 1), (204, "cancelled", 0)}


def test_a_pass_against_another_request(pass_against):
    found = pass_against(lambda person: person.will("POST", "/queue", {"preset": "whiz"}))

    replaced = {(200, "cancelled", "waiting", 0), (200, "cancelled", "matched", 1)}
    assert found == {(200, "matched", 1), *replaced}


def test_a_pass_against_deleting_the_account(pass_against):
    found = pass_against(lambda person: person.will("DELETE", "/me"))

    assert found == {(204, "matched", 0), (204, "cancelled", 0)}


def test_a_pass_against_a_pass(pass_against):
    found = pass_against(lambda person: run_pass, alike=True)

    assert found == {(0, "matched", 1), (1, "matched", 1)}
