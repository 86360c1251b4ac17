"""`spades-api pack`: a packed game gives the same answers, and is as safe as it was."""

import lzma
from io import StringIO
from pathlib import Path
from uuid import UUID

import pytest
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction

from games.admin.findings import explain
from games.live.game_feed import GameFeed, fill_game_feeds
from games.models import Event, Game, Pack, Result
from games.repair import packing
from games.repair.audit import audit_game
from games.repair.damage import set_aside
from games.store import log, packs
from games.store.loading import load
from tests.admin.conftest import root
from tests.api.world import everything_stored
from tests.compat.release import read_json
from tests.live.listening import reader_of
from tests.support.logs import moves_of, row_of, stored, triggers_lifted
from tests.support.operator import follow, with_key
from tests.support.play import game_id
from tests.support.quick import play_on, to_play

__all__ = ["root"]
TESTS = Path(__file__).parents[1]


def run(*arguments):
    printed = StringIO()
    call_command(*arguments, stdout=printed)
    return printed.getvalue()


def pack(*flags):
    return run("pack", "--older-than", "0", *flags)


def ended(player):
    game = player.solo()
    play_on(game, to_play("south"))
    player.post(f"{game}/leave")
    return game


def streamed(player, game, **held):
    feed = GameFeed.opened(reader_of(player), load(game_id(game)), order="suit", **held)
    while not feed.closed:
        fill_game_feeds([feed])
    return feed.take()


@pytest.mark.twice
def test_every_answer_is_the_same_afterwards(nobody, ada, root, clock, monkeypatch):
    monkeypatch.setattr(packs, "HASH_EVERY", 20)
    monkeypatch.setattr(log, "_PAGE", 30)
    monkeypatch.setattr("games.live.game_feed.EVENTS_IN_A_BATCH", 25)
    operator, game = with_key(nobody), ada.solo(rules={"max_hands": 1})
    version = play_on(game).version
    last, early = moves_of(game, by="player")[-1], stored(game).get(seq=9).hash
    routes = ["", "/record", "/replay?version=41", "/events", f"/events?after={version}"]
    routes += [f"/events?after={after}&limit=21" for after in (0, 19, 20, 21, version - 1)]
    pages = [f"/admin/games/game/{game_id(game)}/{page}/" for page in ("change", "replay")]
    clock.advance(days=1)

    def answers():
        retry = {"card": last["card"], "turn": last["turn"]}
        return [
            *(ada.send("GET", game + route).raise_for_status().content for route in routes),
            ada.send("POST", f"{game}/plays", retry).raise_for_status().content,
            ada.get("/me/export")["games"],
            streamed(ada, game, after=0),
            streamed(ada, game, after=9, log_hash=early),
            streamed(ada, game, after=9, log_hash="0" * 64),
            follow(operator, events=True)[0],
            *(root.get(page).content.count(b"<") for page in pages),
            run("audit", game_id(game)),
        ]

    before = answers()
    assert "Packed 1 game" in pack()

    assert not stored(game).exists()
    assert answers() == before
    assert "0 changed" in run("rebuild")
    Result.objects.all().delete()
    row_of(game).update(snapshot="", scoresheet="", north_south_score=999)
    assert "1 changed" in run("rebuild")
    assert answers() == before


def test_only_games_that_ended_long_enough_ago_are_packed(ada, clock):
    old, live = ended(ada), ada.solo()
    clock.advance(days=1)
    recent = ended(ada)
    clock.advance(days=6, minutes=1)
    before = everything_stored()

    assert run("pack", "--dry-run").startswith("Would pack 1 game into")
    assert everything_stored() == before
    assert run("pack").startswith("Packed 1 game into")
    assert run("pack").startswith("Packed 0 games")
    assert [stored(game).exists() for game in (old, live, recent)] == [False, True, True]


@pytest.mark.parametrize("typed", ["-1", "nan", "inf", "a week", "", "1e9"])
def test_a_bad_age_is_refused(typed):
    with pytest.raises(CommandError, match="must be a number of days"):
        call_command("pack", f"--older-than={typed}")


@pytest.mark.django_db(transaction=True)
def test_a_damaged_game_is_named_and_left(ada, clock):
    damaged, aside, sound = ended(ada), ended(ada), ended(ada)
    with triggers_lifted():
        for game in (damaged, aside):
            stored(game).filter(seq=3).update(hash="0" * 64)
    set_aside(game_id=game_id(aside))
    clock.advance(days=8)
    printed = StringIO()

    with pytest.raises(CommandError, match=r"Packed 1 game .* Left 1 damaged"):
        call_command("pack", stdout=printed)

    assert f"Game {game_id(damaged)}: left as it is. seq 3" in printed.getvalue()
    assert f"Game {game_id(aside)}: set aside" in printed.getvalue()
    assert [each.game_id for each in Pack.objects.all()] == [game_id(sound)]


@pytest.mark.parametrize("spoil", [lambda events: events[:-1], lambda events: events[1:]])
def test_a_pack_that_does_not_give_the_log_back_is_not_kept(ada, spoil):
    game = game_id(ended(ada))
    made, before = packing.make_pack(game), everything_stored()
    made.data = packs.compress(spoil(log.stored_events(game)))

    with pytest.raises(packing.NotPacked):
        packing.store(made)

    assert everything_stored() == before


def test_of_two_that_pack_a_game_one_does(ada):
    game = game_id(ended(ada))
    made = [packing.make_pack(game), packing.make_pack(game)]

    assert [packing.store(each) for each in made] == [True, False]


@pytest.mark.django_db(transaction=True)
def test_a_pack_is_append_only_and_frees_only_its_own_games_rows(ada):
    packed, other = ended(ada), ended(ada)
    packing.store(packing.make_pack(game_id(packed)))
    before, copy = everything_stored(), "INTO games_pack SELECT * FROM games_pack"
    statements = [
        *("UPDATE games_pack SET format = 2", "DELETE FROM games_pack", "DELETE FROM games_event"),
        f"INSERT {copy} WHERE true ON CONFLICT (game_id) DO UPDATE SET format = 2",
        f"REPLACE {copy}" if connection.vendor == "sqlite" else "TRUNCATE games_pack",
        "INSERT INTO games_event (game_id, seq, type, at, data, hash) SELECT games_pack.game_id, "
        "seq, type, at, games_event.data, hash FROM games_pack, games_event",
    ]

    for statement in statements:
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            connection.cursor().execute(statement)

    assert everything_stored() == before
    assert stored(other).exists()


@pytest.mark.django_db(transaction=True)
def test_a_damaged_pack_stops_only_its_own_game(nobody, ada, root):
    game, other, operator = ended(ada), ended(ada), with_key(nobody)
    for each in (game, other):
        packing.store(packing.make_pack(game_id(each)))
    row = Pack.objects.filter(game=game_id(game))
    data = bytes(row.get().data)
    forged = lzma.compress(lzma.decompress(data).replace(b'"tricks":3', b'"tricks":4'))

    for damage in ({"data": data[:-9]}, {"data": forged}, {"data": data, "format": 2}):
        with triggers_lifted():
            row.update(**damage)
        fault = audit_game(game_id(game)).fault
        assert "pack" in explain(Game.objects.get(pk=game_id(game)), fault).what
        for route in ("events", "record", "replay", "stream?after=0"):
            assert ada.reason("GET", f"{game}/{route}") == (503, "damaged")
        for page in ("change", "replay"):
            assert root.get(f"/admin/games/game/{game_id(game)}/{page}/").status_code == 200
        whole = ada.get(f"{other}/record")["events"]
        assert [each["events"] for each in follow(operator, events=True)[0]] == [[], whole]
        assert ada.get("/me/export")["games"]


@pytest.mark.once
def test_a_pack_in_the_first_format_gives_its_record():
    record = read_json(TESTS / "compat/releases/f38f838/sqlite/records/solo_finished.json.gz")
    data = (TESTS / "golden/solo_finished.pack1.xz").read_bytes()

    events = list(packs.unpack(Pack(game_id=UUID(record["game"]), format=1, data=data)))

    assert events == record["events"]
    assert len(events) > packs.HASH_EVERY


def test_prune_keeps_a_guest_whom_only_a_pack_names(nobody, ada, clock):
    got_up, idle = nobody.guest(), nobody.guest()
    table, code = ada.table()
    got_up.post(f"/tables/{code}/join")
    for player in (got_up, ada):
        player.post(f"{table}/leave")
    clock.advance(days=61)
    run("pack")

    run("prune")

    assert not Event.objects.exists()
    assert [each.send("GET", "/me").status_code for each in (got_up, idle)] == [200, 401]
