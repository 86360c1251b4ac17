"""Every route of the service: its scope, and a good request to it."""

from typing import NamedTuple

from tests.api.routes import route_key


class Row(NamedTuple):
    method: str
    path: str  # with the names of a scene's parts in braces
    scope: str
    status: int = 200
    body: dict | None = None

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def key(self):
        return route_key(self.method, self.path)

    def request(self, scene):
        body = {"seats": {"south": scene["player"]}} if self.body == SEATED else self.body
        return self.method, self.path.format_map(scene), body


SEATED, WHY = {"seats": ...}, {"reason": "By request"}

SERVICE_ROUTES = [
    Row("GET", "/service/players", "read"),
    Row("POST", "/service/players", "players", 201, {"external_id": "new"}),
    Row("GET", "/service/players/{player}", "read"),
    Row("PATCH", "/service/players/{player}", "players", 200, {"display_name": "Annie"}),
    Row("DELETE", "/service/players/{player}", "players", 204),
    Row("POST", "/service/players/{player}/tokens", "tokens", 201),
    Row("PUT", "/service/players/{player}/suspension", "moderate", 200, WHY),
    Row("DELETE", "/service/players/{suspended}/suspension", "moderate"),
    Row("GET", "/service/games", "read"),
    Row("POST", "/service/games", "games", 201, SEATED),
    Row("GET", "/service/games/{playing}", "read"),
    Row("GET", "/service/games/{playing}/events", "read"),
    Row("GET", "/service/games/{playing}/stream", "read"),
    Row("GET", "/service/games/{over}/record", "read"),
    Row("POST", "/service/games/{playing}/end", "moderate", 200, WHY),
    Row("POST", "/service/games/{over}/void", "moderate", 200, WHY),
    Row("GET", "/service/results", "read"),
    Row("GET", "/service/reports", "moderate"),
    Row("POST", "/service/reports/{report}/close", "moderate", 200, {"note": "Seen"}),
]
WRITES = [row for row in SERVICE_ROUTES if row.method != "GET"]
