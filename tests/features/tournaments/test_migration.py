"""The cases of the data migration that no frozen release holds."""

from importlib import import_module

from django.apps import apps

from games.features.tournaments.models import Board, Tournament
from games.repair import audit
from tests.support.boards import hold, in_days, start_board
from tests.support.quick import play_on

fill = import_module("games.features.tournaments.migrations.0003_fill_sets_and_grace").fill


def test_a_board_that_came_too_late_stays_so_and_new_guests_get_deals(ada, cy, club, event, clock):
    later = hold(ada, club, closes_at=in_days(3, clock.moment))
    game = start_board(ada, event)
    for each in Tournament.objects.all():  # as they were stored, with no grace and no guests' set
        first_set = each.boards.filter(set_number=1).order_by("number")
        each.commitments = [board.commitment for board in first_set]
        each.stops_at, each.renewals_left = each.closes_at, 0
        each.save()
    Board.objects.filter(set_number=0).delete()
    clock.advance(days=2, minutes=1)
    play_on(game)

    fill(apps, None)

    closing, going_on = ada.get(event), ada.get(later)
    assert closing["stops_at"] == closing["closes_at"]
    assert going_on["stops_at"] > going_on["closes_at"]
    assert audit.audit_features([]) == []
    start_board(cy, later)
    assert cy.get(later)["commitments"][0] not in going_on["commitments"]
