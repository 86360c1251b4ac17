"""How matches are decided, and how a league goes on from there."""

from datetime import datetime, timedelta
from random import Random
from uuid import UUID

import pytest

from clubs.membership.clubs import archive_club, reopen_club
from clubs.models import Player
from clubs.moderation import sanctions
from common.models import Outage
from games.features.leagues import rounds
from games.play.tables import end_game
from games.play.voiding import void_game
from games.repair.audit import audit_game
from tests.features.leagues.night import game_of, play_out
from tests.support.play import work


def test_a_match_is_an_arranged_game_that_members_watch(night, bo, heard):
    cup = night(3, turn_seconds=45)
    one, other = (cup.players[pair] for pair in cup.pairs[1:])
    one[0].put(f"/me/blocks/{other[0].id}")

    bye, match = cup.open(1)

    assert (bye["pairs"], bye["game"], cup.result(bye)) == (
        [cup.pairs[0]],
        None,
        ("bye", cup.pairs[0]),
    )
    view = bo.get(game_of(match))
    seated = [view["seats"][seat]["player"]["id"] for seat in ("south", "north", "west", "east")]
    assert seated == [each.id for each in (*one, *other)]
    assert view["league"] == {"id": cup.id, "round": 1, "match": match["id"]}
    terms = {"arranged": True, "rated": False, "hints": False, "turn_seconds": 45, "you": None}
    assert terms.items() <= view.items()
    assert "event: table" in one[0].send("GET", "/me/stream").text
    cup.ready(match, 0)
    table = cup.now(match)["table"]
    assert [each["id"] for each in table["not_ready"]] == [each.id for each in other]
    assert table["ready_by"] == view["ready_by"]
    assert cup.open(1) == cup.matches
    opened = {"league": cup.id, "club": cup.club["id"], "round": 1, "games": [match["game"]]}
    assert heard == [("league.round_opened", opened)]


def test_the_last_game_finishes_the_league(night, heard):
    cup = night(2, "round_robin")
    [match] = cup.open(1)

    state = play_out(match)

    side = ["north_south", "east_west"].index(state.winner)
    winner, margin = (
        match["pairs"][side],
        abs(state.scores["north_south"] - state.scores["east_west"]),
    )
    assert (cup.league["status"], cup.result(match)) == ("finished", ("play", winner))
    assert cup.now(match)["table"]["scores"] == [*state.scores.values()]
    figures = cup.standings("rank", "wins", "losses", "point_difference")
    assert [row[1:] for row in figures] == [(1, 1, 0, margin), (2, 0, 1, -margin)]
    players = [each.id for each in cup.players[winner]]
    assert heard[-1][1]["winners"] == [{"pair": winner, "players": players}]
    assert cup.organiser.refusal("DELETE", cup.path) == (409, "league_over")
    again = cup.players[winner][0].post(f"{game_of(match)}/rematch")
    assert (again["league"], audit_game(again["id"]).fault) == (None, "")


@pytest.mark.parametrize(
    ("format", "ready", "result"),
    [
        ("knockout", [1], ("no_show", 1)),
        ("knockout", [], (None, None)),
        ("swiss", [0], ("no_show", 0)),
        ("swiss", [], ("no_show", None)),
    ],
)
def test_a_pair_that_is_not_ready_in_time_loses(night, clock, format, ready, result):
    cup = night(2, format)
    [match] = cup.open(1)
    for pair in cup.pairs:
        cup.players[pair][0].post(f"{game_of(match)}/ready")
    for side in ready:
        cup.ready(match, side)

    clock.advance(seconds=301)
    work(game_of(match))

    decided_by, side = result
    assert cup.result(match) == (decided_by, None if side is None else match["pairs"][side])
    assert cup.league["status"] == ("finished" if decided_by else "playing")


@pytest.mark.parametrize(("ready_seconds", "afresh"), [(300, 300), (86_400, 3600)])
def test_an_outage_starts_the_time_to_get_ready_afresh(night, clock, ready_seconds, afresh):
    cup = night(2, "swiss", ready_seconds=ready_seconds)
    [match] = cup.open(1)
    clock.advance(seconds=ready_seconds - 5)
    Outage.objects.create(began_at=clock.moment - timedelta(seconds=3), ended_at=clock.moment)

    clock.advance(seconds=afresh - 1)
    assert not work(game_of(match))
    ends = datetime.fromisoformat(cup.now(match)["table"]["ready_by"])
    assert ends == clock.moment + timedelta(seconds=1)
    clock.advance(seconds=1)
    assert work(game_of(match))


def test_one_who_leaves_before_the_deal_costs_only_their_own_pair(night):
    cup = night(2)
    [match] = cup.open(1)
    cup.ready(match, 0)

    cup.players[cup.pairs[0]][0].post(f"{game_of(match)}/leave")

    assert cup.result(match) == ("no_show", cup.pairs[1])


def test_a_bot_plays_for_one_leaver_and_a_pair_loses_once_both_have_gone(night):
    cup = night(2)
    [match] = cup.open(1)
    cup.ready(match)
    (south, north), (west, _) = cup.players.values()

    south.post(f"{game_of(match)}/leave")
    west.post(f"{game_of(match)}/leave")
    assert cup.result(match) == (None, None)
    north.delete("/me")

    assert cup.result(match) == ("play", cup.pairs[1])
    assert (west.get(game_of(match))["end_reason"], audit_game(match["game"]).fault) == (
        "forfeit",
        "",
    )
    assert cup.league["pairs"][0]["players"][1]["display_name"] is None


def test_a_ruling_ends_a_game_or_overrules_it_until_the_next_draw(night, ada, bo, heard):
    cup = night(4)
    played, in_play = cup.open(1)
    side = ["east_west", "north_south"].index(play_out(played).winner)
    cup.ready(in_play)

    cup.rule(in_play, 1, "They were <b>signalling</b>")
    cup.rule(played, side)

    assert bo.get(game_of(in_play))["end_reason"] == "ended_by_admin"
    assert bo.get(cup.path)["schedule"][0]["matches"][1]["reason"] == "They were <b>signalling</b>"
    assert {row[1] for row in cup.standings("point_difference")} == {0}
    [final] = cup.open(2)
    assert final["pairs"] == [played["pairs"][side], in_play["pairs"][1]]
    late = {"winner": in_play["pairs"][0], "reason": "On appeal"}
    assert ada.refusal("POST", cup.ruling(in_play), late) == (409, "result_stands")
    assert ada.refusal("POST", cup.ruling(final), late) == (400, "invalid")
    for side in (0, 0, 1):
        assert cup.rule(final, side)["status"] == "finished"
    told = [data["winners"][0]["pair"] for kind, data in heard if kind == "league.finished"]
    assert told == final["pairs"]
    assert len(ada.get("/me/export")["league_rulings"]) == 4


def test_a_game_that_staff_end_or_void_waits_for_a_ruling_until_the_next_draw(night):
    cup = night(4, "swiss")
    stands, ended = cup.open(1)
    play_out(stands)
    end_game(game_id=UUID(ended["game"]))
    assert cup.result(ended) == (None, None)
    cup.rule(ended)
    last, other = cup.open(2)
    cup.rule(other)
    play_out(last)
    assert cup.league["status"] == "finished"

    for match in (stands, last):
        void_game(game_id=UUID(match["game"]), reason="Collusion")

    assert (cup.result(stands)[0], cup.result(last)[0]) == ("play", None)
    assert cup.league["status"] == "playing"
    assert cup.rule(last)["status"] == "finished"


def test_a_substitute_plays_from_the_next_game_on(night, ada, bo):
    cup = night(4)
    first, second = cup.open(1)
    (stays, goes), path = cup.players[cup.pairs[0]], f"{cup.path}/pairs/{cup.pairs[0]}"
    rival = cup.players[cup.pairs[1]][0]
    assert ada.refusal("PATCH", path, {"players": [stays.id, rival.id]})[1] == "already_in_a_pair"

    ada.patch(path, players=[stays.id, bo.id])

    assert goes.get(game_of(first))["you"]
    cup.rule(first)
    cup.rule(second)
    assert bo.get(game_of(cup.open(2)[0]))["you"]["seat"] == "north"
    export = goes.get("/me/export")
    assert ([each["id"] for each in export["league_matches"]], export["league_pairs"]) == (
        [first["id"]],
        [],
    )


def test_a_pair_that_withdraws_loses_its_open_match_and_those_to_come(night):
    cup = night(4, "round_robin")
    first, second = cup.open(1)
    cup.rule(first)
    cup.rule(second)
    theirs, other = cup.open(2)
    cup.ready(theirs)

    for _ in range(2):
        cup.players[cup.pairs[0]][1].delete(f"{cup.path}/pairs/{cup.pairs[0]}")

    assert cup.now(theirs)["table"]["status"] == "abandoned"
    cup.rule(other)
    walkover, _ = cup.open(3)
    assert (walkover["game"], walkover["decided_by"]) == (None, "no_show")
    assert (0, 1, 2) in cup.standings("wins", "losses")


@pytest.mark.parametrize("how", ["banned", "suspended", "deleted"])
def test_a_pair_with_a_player_who_cannot_sit_loses_without_a_game(night, ada, club, how):
    cup = night(3)
    ada.patch(f"{cup.path}/pairs/{cup.pairs[0]}", name="Di and Ed")
    _, match = cup.open(1)
    cup.rule(match)
    player = cup.players[cup.pairs[0]][0]
    if how == "banned":
        ada.delete(f"/clubs/{club['id']}/members/{player.id}?ban=true")
    elif how == "suspended":
        sanctions.suspend(Player.objects.get(pk=player.id), reason="Abuse", until=None)
    else:
        player.delete("/me")

    [final] = cup.open(2)

    assert (final["game"], cup.result(final)) == (None, ("no_show", cup.pairs[1]))
    assert cup.league["status"] == "finished"
    assert cup.league["pairs"][0]["name"] == (None if how == "deleted" else "Di and Ed")


def test_swiss_finishes_when_withdrawals_leave_no_draw(night):
    cup = night(4, "swiss")
    first, second = cup.open(1)
    cup.rule(first)
    cup.rule(second)

    cup.withdraw(second["pairs"][0])
    assert cup.league["status"] == "playing"
    cup.withdraw(second["pairs"][1])

    assert cup.league["status"] == "finished"


def test_with_auto_each_round_opens_as_the_last_is_decided(night, club):
    cup = night(3, "round_robin", advance="auto")
    rounds.tend()
    assert cup.league["schedule"] == []
    play_out(cup.open(1)[0])

    archive_club(club_id=club["id"])
    rounds.tend()
    reopen_club(club_id=club["id"], owner=None)
    assert len(cup.league["schedule"]) == 1
    for _ in range(2):
        rounds.tend()

    assert len(cup.league["schedule"]) == 2
    assert len(cup.rule(cup.matches[0])["schedule"]) == 3


def test_cancelling_ends_its_games(night, ada, heard):
    cup = night(4, advance="auto")
    waiting, in_play = cup.open(1)
    cup.ready(in_play)

    for _ in range(2):
        ada.delete(cup.path)
    rounds.tend()

    assert [each["table"]["status"] for each in cup.matches] == ["abandoned"] * 2
    assert (cup.league["status"], len(heard)) == ("cancelled", 1)
    ruling = {"winner": waiting["pairs"][0], "reason": "Late"}
    assert ada.refusal("POST", cup.ruling(waiting), ruling) == (409, "league_over")


@pytest.mark.parametrize(("format", "size"), [("knockout", 6), ("round_robin", 4), ("swiss", 5)])
def test_a_night_of_mishaps_still_finishes(night, clock, format, size):
    cup, rng = night(size, format, advance="auto"), Random(format)

    def no_show(match):
        cup.ready(match, rng.randrange(2))
        clock.advance(seconds=301)
        work(game_of(match))

    mishaps = [play_out, no_show, cup.rule, lambda match: cup.withdraw(rng.choice(match["pairs"]))]
    cup.open(1)
    for turn in range(40):
        rounds.tend()
        if undecided := [each for each in cup.matches if not each["decided_by"]]:
            match = rng.choice(undecided)
            (mishaps[turn % 4] if match["game"] else cup.rule)(match)
        elif cup.league["status"] == "finished":
            return
    raise AssertionError("It never finished.")
