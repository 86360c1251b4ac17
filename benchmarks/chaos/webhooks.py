"""A webhook whose receiver fails and hangs at times, and must still hear of every ending."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from benchmarks.chaos.promises import Outage, Stored
from tests.support.cluster import manage
from tests.support.receiver import HANG, HANG_UP, TRICKLE, Delivery, Receiver

#: What a message's first attempt meets. Later ones succeed, as a third would be a minute away.
FIRST_ANSWERS = (*[204] * 15, 500, 302, HANG, TRICKLE, HANG_UP)
#: Far more than the claim of a sweeper that was killed, and one retry.
WAIT_SECONDS = 90

Logs = Mapping[str, Sequence[Stored]]


class Backend(Receiver):
    def __init__(self) -> None:
        super().__init__(self._answer)
        self._tried: set[str] = set()

    def subscribe(self, env: dict[str, str]) -> None:
        added = manage("webhook", "add", self.url, env=env)
        assert added.returncode == 0, added.stderr
        self.secret = added.stdout.strip()

    def recover(self, logs: Logs) -> None:
        """Stop misbehaving, and wait to hear of these endings."""
        self.answer = 204
        self.released.set()
        give_up = time.time() + WAIT_SECONDS
        while time.time() < give_up:
            if endings_of(logs).keys() <= {each["game"] for each in self.accepted("game.ended")}:
                return
            time.sleep(0.1)

    def summary(self) -> str:
        answers = Counter(each.answer for each in self.deliveries).most_common()
        met = ", ".join(f"{count} {answer}" for answer, count in answers)
        return f"The webhook got {len({each.id for each in self.deliveries})} messages: {met}."

    def _answer(self, message_id: str) -> int | str:
        if message_id in self._tried:
            return 204
        self._tried.add(message_id)
        return random.choice(FIRST_ANSWERS)


def endings_were_told(
    logs: Logs, deliveries: Sequence[Delivery], outages: Sequence[Outage] = ()
) -> Iterator[str]:
    endings, ids, accepted = endings_of(logs), defaultdict(set), set()
    for delivery in deliveries:
        if delivery.message is None:
            yield f"message {delivery.id} had a wrong signature"
        elif delivery.message["type"] == "game.ended":
            told = delivery.message["data"]
            if _is_board(logs.get(told["game"])):
                continue
            is_true = endings.get(told["game"]) == told["log_hash"]
            if not is_true and any(each.may_have_lost(_time_of(delivery)) for each in outages):
                continue
            ids[told["game"]].add(delivery.id)
            if not is_true:
                yield f"game {told['game']} did not end as its game.ended said"
            elif delivery.answer == 204:
                accepted.add(told["game"])
    yield from (f"game {game} had no game.ended" for game in endings.keys() - accepted)
    yield from (
        f"game {game} had game.ended under several ids" for game in ids if len(ids[game]) > 1
    )


def _time_of(delivery: Delivery) -> float:
    return datetime.fromisoformat(delivery.message["timestamp"]).timestamp()


def endings_of(logs: Logs) -> dict[str, str]:
    """The last hash of each game that is over."""
    over = ("game_finished", "game_abandoned")
    ended = {game: log for game, log in logs.items() if log and log[-1].type in over}
    return {game: log[-1].hash for game, log in ended.items() if not _is_board(log)}


def _is_board(log: Sequence[Stored] | None) -> bool:
    """A tournament keeps its games' hashes from webhooks, and par's games altogether."""
    return bool(log) and log[0].data.get("mode") == "duplicate"
