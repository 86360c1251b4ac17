"""Records as downloads: one game's as JSON, and several as a zip of those."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from common.problems import Problem
from games.models import Game
from games.play.access import require_unsealed
from games.play.history import record_of
from games.store.loading import game_rows

_LEFT_OUT = "left-out.txt"


def download(request: HttpRequest, games: list[Game]) -> HttpResponse:
    """A game that has no record to give is left out and named, and the rest are sent."""
    if len(games) == 1:
        return _attachment(_file_name(games[0]), "application/json", _record(games[0]))
    packed, left_out = BytesIO(), []
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for game in games:
            try:
                archive.writestr(_file_name(game), _record(game))
            except Problem as refusal:
                left_out.append(str(refusal.detail))
        if len(left_out) == len(games):
            raise Problem("invalid", f"None of these games has a record to give. {left_out[0]}")
        if left_out:
            archive.writestr(_LEFT_OUT, "\n".join(left_out) + "\n")
            count = f"{len(left_out)} of {len(games)} games"
            messages.warning(request, f"The download left out {count}. Its {_LEFT_OUT} says why.")
    return _attachment("spades-records.zip", "application/zip", packed.getvalue())


def _record(game: Game) -> bytes:
    try:
        require_unsealed(game)
        [row] = game_rows([game.pk])
        return orjson.dumps(record_of(row.table()))
    except Problem as refusal:
        raise Problem(refusal.code, f"{game}: {refusal.detail}") from None


def _file_name(game: Game) -> str:
    return f"spades-{game.pk}.json"


def _attachment(name: str, kind: str, content: bytes) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=kind, headers=headers)
