"""What must type-check and run on the generated Python client: `promised.py SERVER`."""

import sys
import time
from typing import Any

import attrs
import httpx
from spades_api_client import AuthenticatedClient, Client, models
from spades_api_client.api.games import create_game, get_game
from spades_api_client.api.moves import leave_game, look_at_cards, make_bid, play_card
from spades_api_client.api.players import create_guest
from spades_api_client.api.streams import stream_game

SERVER = sys.argv[1]
SHAPES = httpx.get(f"{SERVER}/api/schema", timeout=60).json()["components"]["schemas"]
EVENTS = SHAPES["Event"]["discriminator"]["mapping"].keys()
WORDS = {word for shape in SHAPES.values() for word in shape.get("enum", ())} - set(EVENTS)


def the_readmes_requests() -> None:
    guest = create_guest.sync(client=Client(SERVER), body=models.NewGuest(display_name="Ada"))
    assert isinstance(guest, models.SignIn)
    api = AuthenticatedClient(SERVER, token=guest.token)
    body = models.NewGame(pace=models.Pace.INSTANT, bot_level=models.BotLevel.CASUAL)
    game = create_game.sync(client=api, body=body)
    assert isinstance(game, models.GameView)

    def my_turn() -> models.You:
        while True:
            view = get_game.sync(game.id, client=api)
            assert isinstance(view, models.GameView)
            if view.you and view.turn and view.turn.seat is models.Seat.SOUTH:
                return view.you
            time.sleep(0.05)

    look_at_cards.sync(game.id, client=api)
    my_turn()
    make_bid.sync(game.id, client=api, body=models.NewBid(tricks=3))
    card = my_turn().legal_cards[0]
    assert isinstance(card, models.Card)
    played = play_card.sync(game.id, client=api, body=models.NewPlay(card=card))
    assert isinstance(played, models.GameView)

    refused = make_bid.sync(game.id, client=api, body=models.NewBid(tricks=14))
    assert isinstance(refused, models.Problem)
    assert refused.code is models.ErrorCode.INVALID
    leave_game.sync(game.id, client=api)
    assert "event: end" in str(stream_game.sync(game.id, client=api))


def with_new(words: Any, value: Any) -> Any:
    """As a later server might send it, with another word in the place of each of these."""
    if isinstance(value, dict):
        return {name: with_new(words, inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [with_new(words, inner) for inner in value]
    return "new" if value in words else value


def classes_in(value: Any) -> Any:
    """A union that fails to parse may hand over the raw object, which this would show."""
    if attrs.has(type(value)):
        return type(value), [classes_in(each) for each in attrs.astuple(value, recurse=False)]
    if isinstance(value, list):
        return [classes_in(each) for each in value]
    return isinstance(value, dict)


def unknown_words_raise_nothing() -> None:
    error = {"field": "a", "code": "b", "detail": "c", "reason_code": "null", "reason_params": {}}
    problem = {"status": 400, "title": "", "detail": "", "code": "invalid", "errors": [error]}
    problem |= {"reason_code": "null", "reason_params": {}}
    examples = {name: each["examples"][0] for name, each in SHAPES.items() if "examples" in each}
    for name, example in (examples | {"Problem": problem}).items():
        model = getattr(models, name)
        later = model.from_dict(with_new(WORDS, example))
        assert classes_in(later) == classes_in(model.from_dict(example)), name

    page = examples["EventPage"]
    assert isinstance(models.EventPage.from_dict(page).results[0], models.GameCreatedEvent)
    events = models.EventPage.from_dict(with_new(EVENTS, page)).results
    assert {(type(each), each.type_) for each in events} == {(models.UnknownEvent, "new")}
    stored = models.GameRecord.from_dict(with_new(EVENTS, examples["GameRecord"])).events
    assert {type(each) for each in stored} == {models.UnknownStoredEvent}


the_readmes_requests()
unknown_words_raise_nothing()
assert [models.Card(card).name for card in ("TH", "2S", "LJ")] == [
    "TEN_OF_HEARTS",
    "TWO_OF_SPADES",
    "LITTLE_JOKER",
]
