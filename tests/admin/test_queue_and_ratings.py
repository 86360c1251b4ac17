"""The lists of tickets and of ratings, which staff read and cannot change."""

from games.features.queue.models import Ticket
from tests.admin.desk import GAMES, RATINGS, TICKETS, Desk, page, text
from tests.support.queueing import rated_game, registered


def test_staff_find_a_players_tickets_and_the_games_behind_a_rating(auditor, root, nobody, ada):
    quitter, *others = four = registered(nobody, 4)
    quitter.patch("/me", display_name="<i>Zoë")
    game = rated_game(four, pairs=1)
    change = min(quitter.post(f"{game}/leave")["rating_changes"].values())
    ada.post("/queue")
    theirs, adas = (str(Ticket.objects.get(player=each.id).pk) for each in (quitter, ada))

    assert auditor.listed(TICKETS, q="zoe") == {theirs}
    assert auditor.listed(TICKETS, q=ada.get("/queue")["id"]) == {adas}
    assert auditor.listed(TICKETS, status="waiting") == {adas}
    assert auditor.listed(RATINGS, q="zoe") == auditor.listed(RATINGS) == {quitter.id}
    assert others[0].id in auditor.html(page(TICKETS, theirs))
    assert f": {change}" in text(auditor.html(page(RATINGS, quitter)))
    for address in (page(TICKETS, theirs), page(RATINGS, quitter)):
        html = auditor.html(address)
        assert page(GAMES, game) in html
        assert "<i>Zo" not in html
        assert root.client.post(address, {"mu": 99}).status_code == 403
    idle = Desk("idle")
    assert [idle.get(path).status_code for path in (TICKETS, RATINGS)] == [403, 403]
