"""Taking a place, against the ban, block or crossed invite that should keep one from it."""

import pytest

from games.models import Game, Sitter
from tests.promises.racing import Person
from tests.support.play import game_id

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


@pytest.mark.parametrize(("rival", "refusal"), [("ban", "not_a_member"), ("block", "forbidden")])
def test_dropping_in_against_a_ban_or_a_block_never_leaves_a_place(nobody, race, rival, refusal):
    def prepare():
        host, guest = Person(nobody), Person(nobody)
        club = host.caller.found_club(guest.caller)
        game, code = host.caller.table(club=club["id"])
        host.caller.post(f"{game}/start")
        ways = {
            "ban": host.will("DELETE", f"/clubs/{club['id']}/members/{guest.id}?ban=true"),
            "block": host.will("PUT", f"/me/blocks/{guest.id}"),
        }
        places = Sitter.objects.filter(player=guest.player)
        return guest.will("POST", f"/tables/{code}/join"), ways[rival], places.count

    assert race(prepare) == {(200, 204, 0), (refusal, 204, 0)}


def test_crossed_invites_accepted_at_once_give_one_game(nobody, race):
    def prepare():
        two = Person(nobody), Person(nobody)
        club = two[0].caller.found_club(two[1].caller)
        games, accepts = [each.caller.duo(club) for each in two], []
        for host, guest, game in zip(two, two[::-1], games, strict=True):
            invite = host.caller.post(f"{game}/invites", player=guest.id)
            accepts.append(guest.will("POST", f"/invites/{invite['id']}/accept"))
        return *accepts, Game.objects.filter(pk__in=map(game_id, games), status="active").count

    assert race(prepare, alike=True) == {(200, "invite_closed", 1), ("invite_closed", 200, 1)}
