"""Race two requests on two real database connections, at every point where they can meet.

Starting two threads together nearly always gives the same schedule. Here one is held after its
first SQL statement while the other runs, then after its second, and so on, and then they swap.
"""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import count

import httpx
from django.db import connection

from clubs.accounts import accounts
from games.engine.settings import Settings
from games.play import tables

HANG_SECONDS = 30


class Person:
    """A new player, who is set up through the services and races through the API."""

    def __init__(self, nobody):
        self.player, token = accounts.create_guest()
        self.id = str(self.player.pk)
        self.caller = nobody.signed_in({"token": token, "player": {"id": self.id}})

    def will(self, method, path, body=None, **options):
        return partial(self.caller.send, method, path, body, **options)

    def open_table(self, club_id=None, **options):
        chosen = Settings(bot_level="casual", pace="instant", turn_seconds=30, **options)
        table = tables.create_game(host=self.player, settings=chosen, club_id=club_id)
        return f"/games/{table.game.pk}"


class Lane:
    """A thread with a database connection of its own."""

    def __init__(self):
        self._thread = ThreadPoolExecutor(1)

    def start(self, action, *arguments):
        return self._thread.submit(action, *arguments)

    def close(self):
        self.start(lambda: connection.close()).result(HANG_SECONDS)
        self._thread.shutdown()


class Hold:
    """Holds whoever runs through it after their `number`th statement."""

    def __init__(self, number):
        self.left = number
        self.reached, self.released = threading.Event(), threading.Event()
        self._held_in_transaction = False

    def run(self, action):
        try:
            with connection.execute_wrapper(self._execute):
                return action()
        finally:
            self.reached.set()

    def _execute(self, execute, sql, *more):
        result = execute(sql, *more)
        if self._is_a_new_point(sql):
            self.left -= 1
            if self.left == 0:
                self.reached.set()
                assert self.released.wait(HANG_SECONDS)
        return result

    def _is_a_new_point(self, sql):
        if connection.vendor == "sqlite":
            return not connection.in_atomic_block  # from BEGIN on, it is the only writer
        return "SAVEPOINT" not in sql


def outcomes(lanes, prepare, *, alike=False):
    """Every (one's answer, the other's answer, aftermath) that came about.

    `prepare` sets the scene afresh, and gives the two actions and a function to read the aftermath.
    If the two actions are `alike` they need not swap.
    """
    found = set()
    for held in (0,) if alike else (0, 1):
        for number in count(1):
            *actions, aftermath = prepare()
            hold, running = Hold(number), {}
            try:
                running[held] = lanes[0].start(hold.run, actions[held])
                assert hold.reached.wait(HANG_SECONDS)
                running[1 - held] = lanes[1].start(actions[1 - held])
                _until_done_or_blocked(running[1 - held], first_is_done=hold.left > 0)
            finally:
                hold.released.set()
            answers = [_in_short(running[side].result(HANG_SECONDS)) for side in (0, 1)]
            found.add((*answers, aftermath()))
            if hold.left > 0:
                break
    return found


def _until_done_or_blocked(running, first_is_done):
    if first_is_done:
        return
    if connection.vendor == "sqlite":
        wait([running], 0.03)  # its writers queue where they cannot be seen; any order is fair
        return
    while not wait([running], 0.002).done:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity "
                "WHERE datname = current_database() AND wait_event_type = 'Lock'"
            )
            if cursor.fetchone():
                return


def _in_short(answer):
    """A success as its status, and a refusal as its code."""
    if not isinstance(answer, httpx.Response):
        return answer
    return answer.status_code if answer.is_success else answer.json()["code"]
