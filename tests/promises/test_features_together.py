"""After every step of a crowd, nobody sits where they may not or waits for nothing."""

from collections import Counter
from itertools import combinations

import pytest
from django.db import transaction

from clubs.models import Block, Membership, Player
from games.features.queue.models import Ticket
from games.lobby.models import Invite, Removal
from games.models import Game, Sitter
from games.repair.audit import audit_features, audit_games
from games.store.loading import load
from tests.promises.crowd import Crowd, accepting

pytestmark = pytest.mark.usefixtures("casual_queue")


class Watch:
    """Knows each game as of the step before, and so who is new to it."""

    def __init__(self, crowd):
        self.crowd, self.states, self.invited = crowd, {}, set()

    def check(self):
        blocks = Block.objects.values_list("player", "blocked")
        self.apart = {frozenset(map(str, two)) for two in blocks}
        self.members = {*map(str, Membership.objects.values_list("player", flat=True))}
        self.erased = {str(each.pk) for each in Player.objects.exclude(erased_at=None)}
        invites = list(Invite.objects.with_status("pending"))
        changed = []
        for game in Game.objects.only("version", "club"):
            before = self.states.get(game.pk)
            if before is None or before.version != game.version:
                self.states[game.pk] = load(game.pk).state
                changed.append(game.pk)
            invited = {str(each.player_id) for each in invites if each.game_id == game.pk}
            self.check_places(game, before, invited)
        self.invited = {(each.game_id, str(each.player_id)) for each in invites}
        self.check_invites(invites)
        self.check_tickets()
        assert [each.fault for each in audit_games(changed) if not each.ok] == []
        assert not changed or audit_features(changed) == []

    def check_places(self, game, before, invited):
        state = self.states[game.pk]
        if state.over:
            assert not invited
            return
        holders = {*state.holders.values()}
        new = holders - {*before.holders.values()} if before else holders
        to_come = {each.player for each in state.reserved.values()} | invited
        assert not (holders | invited) & self.erased
        assert not Removal.objects.filter(game=game, player__in=holders | invited).exists()
        if game.club_id:
            assert new | to_come | (holders if state.status == "waiting" else set()) <= self.members
        for two in map(frozenset, combinations(holders | invited, 2)):
            assert not (two in self.apart and two & (new | to_come))
        if before and before.locked:
            assert all((game.pk, player) in self.invited for player in new)

    def check_invites(self, invites):
        """An invite that is open can be accepted."""
        for invite in invites:
            with transaction.atomic():
                self.crowd.by_id(invite.player_id).post(accepting(invite))
                transaction.set_rollback(True)

    def check_tickets(self):
        for ticket in Ticket.objects.waiting():
            pair = frozenset(str(each) for each in (ticket.player_id, ticket.partner_id) if each)
            assert not pair & self.erased
            assert pair not in self.apart
            assert ticket.player.tokens.filter(public_id=ticket.device).exists()
            seats = Sitter.objects.filter(player=ticket.player_id, unfinished=True, until_seq=None)
            assert not any(self.states[seat.game_id].settings.queued for seat in seats)
        for ticket in Ticket.objects.filter(status="matched"):
            state, player = self.states[ticket.game_id], str(ticket.player_id)
            gone = (
                player in self.erased or (player, f"/games/{ticket.game_id}") in self.crowd.given_up
            )
            signed_out = not ticket.player.tokens.filter(public_id=ticket.device).exists()
            assert state.has_sat(player) or state.reservation_of(player) or gone or signed_out


@pytest.mark.once
@pytest.mark.parametrize(
    "seeds", [range(1), pytest.param(range(1, 4), marks=pytest.mark.slow)], ids=["one", "more"]
)
def test_nobody_sits_where_they_may_not_or_waits_for_nothing(nobody, clock, seeds):
    done = Counter()
    for seed in seeds:
        with transaction.atomic():
            crowd = Crowd(seed, nobody, clock)
            watch = Watch(crowd)
            for step in range(120):
                crowd.step()
                try:
                    watch.check()
                except AssertionError as failure:
                    failure.add_note(f"Seed {seed}, step {step}, after {crowd.done[-8:]}.")
                    raise
            done.update(crowd.done)
            transaction.set_rollback(True)

    assert done.keys() >= {"join", "leave", "block", "ban", "queue", "rematch", "delete_account"}
