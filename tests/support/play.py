"""Playing games in tests. `game` is a path, as `Caller.solo` and `Caller.duo` give it."""

import time
from datetime import timedelta
from uuid import UUID


def game_id(game):
    return UUID(game.rsplit("/", 1)[1])


def service_was_up():
    """As if a web process had been reporting for years, up to now."""
    # Imported here, so that the rest of this file serves before Django is set up.
    from django.utils import timezone

    from games.models import LastReport, Uptime

    now = timezone.now()
    spell = {"since": now - timedelta(days=999), "seen_at": now}
    LastReport.objects.update(seen_at=now)
    if not Uptime.objects.update(**spell):
        Uptime.objects.get_or_create(pk=1, defaults=spell)


def work(game):
    """Do in this process the next thing that is due, as the workers would. Whether anything was."""
    from django.utils import timezone

    from games.engine.events import to_millis
    from games.models import Game
    from games.scheduling import schedule

    row = Game.objects.filter(pk=game_id(game)).values_list("version", "plan", "due_at", "sweep_at")
    before = row.get()[0]
    service_was_up()
    schedule.play_due([game_id(game)])
    version, plan, due_at, sweep_at = row.get()
    if plan and due_at <= timezone.now() + timedelta(milliseconds=100):
        schedule.play_due([game_id(game)], to_millis(sweep_at))
        version = row.get()[0]
    return version != before


def run_bots(game):
    while work(game):
        pass


def my_turn(view):
    return bool(view["turn"] and view["you"]) and view["turn"]["seat"] == view["you"]["seat"]


def plain_move(view):
    """A legal move for the view's seat, as a route and a body."""
    turn = view["turn"]["number"]
    if view["phase"] == "bidding":
        legal = view["you"].get("legal_bids") or [3]  # the first release has no such field
        return "bids", {"tricks": min(legal, key=lambda tricks: abs(tricks - 3)), "turn": turn}
    if view["phase"] == "passing":
        return "passes", {"cards": view["you"]["cards"][: view["you"]["pass_count"]], "turn": turn}
    return "plays", {"card": view["you"]["legal_cards"][0], "turn": turn}


def is_over(view):
    return view["status"] in ("finished", "abandoned")


def play_until(game, players, done=is_over, *, bots=run_bots):
    """Make plain moves for `players` until a view is `done`, and give that view.

    Pass `bots=wait_for_bots` when a real worker moves them.
    """
    version, give_up = None, 0
    while True:
        bots(game)
        for player in players:
            view = player.get(game)
            if done(view):
                return view
            if my_turn(view):
                route, body = plain_move(view)
                player.post(f"{game}/{route}", **body)
                break
        if view["version"] != version:
            version, give_up = view["version"], time.monotonic() + 30
        assert not is_over(view), "The game ended first."
        assert time.monotonic() < give_up, f"The table stood still at {view['turn']}."


def wait_for_bots(game):
    time.sleep(0.015)


def eventually(check, seconds=30):
    """Poll until `check` gives something true, and give that. The limit is for hangs, not speed."""
    started = time.monotonic()
    while not (found := check()):
        waited = time.monotonic() - started
        assert waited < seconds, f"Still not so after {seconds} seconds."
        time.sleep(min(0.02 + waited / 20, 0.2))  # a long wait leaves the CPU to other tests
    return found
