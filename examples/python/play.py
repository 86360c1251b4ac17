"""Sign in, find a game in the queue, and play it from the stream: `python play.py SERVER`."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar
from uuid import UUID

import httpx
from httpx_sse import connect_sse
from spades_api_client import AuthenticatedClient, Client
from spades_api_client.api.moves import look_at_cards, make_bid, pass_cards, play_card
from spades_api_client.api.players import create_guest
from spades_api_client.api.queue import join_queue
from spades_api_client.models import (
    CardPlayedEvent,
    EventMessage,
    GameReset,
    GameView,
    NewBid,
    NewGuest,
    NewLook,
    NewPass,
    NewPlay,
    NewQueueTicket,
    Phase,
    PresetId,
    Problem,
    Turn,
    You,
)
from spades_api_client.types import Response

Answer = TypeVar("Answer")

#: The server sends a heartbeat every 15 seconds, so a longer silence is a dead connection.
TIMEOUT = httpx.Timeout(30)
PAUSE_SECONDS = 0.2


class Refused(Exception):
    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"{status} {body.decode()}")
        self.status = status


@dataclass
class Held:
    """What this client has of a game. With it, the server can tell if a restore has lost any."""

    after: int = 0
    log_hash: str | None = None
    revision: int = 0


def wait_or_raise(status: int, retry_after: str | None, body: bytes) -> None:
    if status != 429 and status < 500:
        raise Refused(status, body)
    time.sleep(int(retry_after or 1))


def call(send: Callable[[], Response[Answer | Problem]]) -> Answer:
    """Send a request until it is answered. It must be one that is safe to repeat."""
    while True:
        try:
            answer = send()
        except httpx.TransportError:
            time.sleep(PAUSE_SECONDS)
            continue
        if answer.parsed is not None and not isinstance(answer.parsed, Problem):
            return answer.parsed
        wait_or_raise(answer.status_code, answer.headers.get("Retry-After"), answer.content)


def sign_in(server: str) -> AuthenticatedClient:
    nobody = Client(server, timeout=TIMEOUT)
    guest = call(lambda: create_guest.sync_detailed(client=nobody, body=NewGuest("Ada")))
    return AuthenticatedClient(server, token=guest.token, timeout=TIMEOUT)


def find_game(client: AuthenticatedClient) -> UUID:
    """Asking again keeps the place in the queue, and gives the game once there is one."""
    wanted = NewQueueTicket(preset=PresetId.QUICK)
    while not (game := call(lambda: join_queue.sync_detailed(client=client, body=wanted)).game):
        time.sleep(1)
    return game


def with_changes(old: Any, changes: Any) -> Any:
    """An object holds only its changed fields. Anything else replaces what was there."""
    if not (isinstance(old, dict) and isinstance(changes, dict)):
        return changes
    return old | {name: with_changes(old.get(name), new) for name, new in changes.items()}


def follow(
    client: AuthenticatedClient, game: UUID, held: Held
) -> Iterator[EventMessage | GameView | GameReset]:
    """The game's events and views until its end, with no gap however often the line drops."""
    path = f"/api/v1/games/{game}/stream"
    while True:
        query = {name: value for name, value in vars(held).items() if value is not None}
        query["views"], whole = "changes", None
        try:
            with connect_sse(client.get_httpx_client(), "GET", path, params=query) as source:
                if (answer := source.response).is_error:
                    wait_or_raise(
                        answer.status_code, answer.headers.get("Retry-After"), answer.read()
                    )
                    continue
                for sent in source.iter_sse():
                    if sent.event == "message":
                        held.after = int(sent.id)
                        fields = {"event": sent.event, "id": sent.id, "data": sent.json()}
                        yield EventMessage.from_dict(fields)
                    elif sent.event in ("view", "changes"):
                        whole = with_changes(
                            whole if sent.event == "changes" else None, sent.json()
                        )
                        view = GameView.from_dict(whole)
                        if view.revision >= held.revision:  # else an answer was newer
                            held.log_hash, held.revision = view.log_hash, view.revision
                            yield view
                    elif sent.event == "reset":
                        held.after, held.log_hash, held.revision = 0, None, 0
                        yield GameReset.from_dict(sent.json())
                    elif sent.event == "heartbeat":
                        if 0 < (sent.json()["revision"] or 0) < held.revision:
                            break  # an answer showed more than the stream, and may be lost
                    elif sent.event == "end":
                        return
        except httpx.TransportError:
            pass
        print("Reconnecting after event", held.after)
        time.sleep(PAUSE_SECONDS)


def move(client: AuthenticatedClient, view: GameView, you: You, turn: Turn) -> GameView:
    """The numbers of the turn and of the hand are what make each request safe to repeat."""
    if view.phase == Phase.PLAYING:
        card = NewPlay(card=you.legal_cards[0], turn=turn.number)
        return call(partial(play_card.sync_detailed, view.id, client=client, body=card))
    if view.phase == Phase.PASSING:
        cards = NewPass(cards=[*(you.cards or [])[: you.pass_count]], turn=turn.number)
        return call(partial(pass_cards.sync_detailed, view.id, client=client, body=cards))
    look = NewLook(hand_number=view.hand_number)
    you = call(partial(look_at_cards.sync_detailed, view.id, client=client, body=look)).you or you
    wanted = max(you.sure_tricks or 0, 1)
    bid = NewBid(tricks=min(you.legal_bids, key=lambda bid: abs(bid - wanted)), turn=turn.number)
    return call(partial(make_bid.sync_detailed, view.id, client=client, body=bid))


def play(client: AuthenticatedClient, game: UUID) -> None:
    held = Held()
    for news in follow(client, game, held):
        if isinstance(news, EventMessage):
            event = news.data
            card = [event.data.seat, event.data.card] if isinstance(event, CardPlayedEvent) else []
            print(event.seq, event.type_, *card)
        elif isinstance(news, GameReset):
            print("The game went back, so its events come again")
        elif news.ended_at:
            print("Game", news.id, news.status, "- winner:", news.winner)
        elif news.you and news.turn and news.turn.seat == news.you.seat:
            try:
                held.revision = move(client, news, news.you, news.turn).revision
            except Refused as refusal:
                if refusal.status not in (409, 422):  # the table changed, and its view is coming
                    raise


if __name__ == "__main__":
    with sign_in(sys.argv[1]) as player:
        play(player, find_game(player))
