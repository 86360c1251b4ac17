"""Records as downloads: one game's as JSON, and several as a zip of those."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from common.problems import Problem
from games.models import Game
from games.services.history import record_of
from games.store.loading import game_rows


def download(games: list[Game]) -> HttpResponse:
    if len(games) == 1:
        return _attachment(_file_name(games[0]), "application/json", _record(games[0]))
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for game in games:
            archive.writestr(_file_name(game), _record(game))
    return _attachment("spades-records.zip", "application/zip", packed.getvalue())


def _record(game: Game) -> bytes:
    try:
        [row] = game_rows([game.pk])
        return orjson.dumps(record_of(row.table()))
    except Problem as refusal:
        raise Problem(refusal.code, f"{game}: {refusal.detail}") from None


def _file_name(game: Game) -> str:
    return f"spades-{game.pk}.json"


def _attachment(name: str, kind: str, content: bytes) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=kind, headers=headers)
