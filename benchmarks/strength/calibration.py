"""The expert's chances beside what then happens, in games against itself."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import NamedTuple

from games.bots.encoding import Choice, Position
from games.bots.kernel.search import DEALS_PER_RUN
from games.bots.players.effort import plan_for
from games.bots.players.expert import DEALS_TO_WEIGH, Expert, Option
from games.bots.selfplay import play_game
from games.engine.rules import Rules
from games.engine.seats import SEATS, team_of
from games.engine.state import State
from games.engine.view import SeatView, seat_view

#: Weighing is slow, and the chances of one hand's moves are much alike. Hands with a nil are few,
#: so more of their moves are taken, and each counts for less.
SHARE_WEIGHED, SHARE_WITH_A_NIL = 0.05, 0.15


class Forecast(NamedTuple):
    figure: str
    chance: float
    happened: bool
    weight: float


def forecasts(seed: int, rules: Rules) -> list[Forecast]:
    """From one game. A chance of 0 or 1 is left out, since it is mostly a settled fact."""
    expert, rng = Expert(), Random(seed)
    states = list(play_game(dict.fromkeys(SEATS, expert), rules, seed))
    found = []
    for state, after in pairwise(states):
        has_a_nil = any(bid.nil for bid in state.dealt.bids.values())
        share = SHARE_WITH_A_NIL if has_a_nil else SHARE_WEIGHED
        if rng.random() > share:
            continue
        view = seat_view(state, state.dealt.to_move)
        view = replace(view, cards=tuple(state.dealt.cards[view.seat]))
        if (move := _move_made(view, after)) is None:
            continue
        option = _weigh_alone(expert, Position(view), move, rng)
        row = states[-1].scoresheet[view.hand_number - 1]
        made = row["teams"][team_of(view.seat)]["contract_points"] >= 0
        found.append(Forecast("contract_chance", option.contract, made, 1 / share))
        for seat, chance in option.nils.items():
            if chance is not None:
                kept = row["tricks_won"][seat] == 0
                found.append(Forecast("nil_chances", chance, kept, 1 / share))
    return [each for each in found if 0 < each.chance < 1]


def _weigh_alone(expert: Expert, position: Position, move: Choice, rng: Random) -> Option:
    """The figures that `Expert.weigh` gives a move, without the cost of the other moves."""
    code, plan = position.code(move), plan_for(position, expert.effort, DEALS_TO_WEIGH)
    _, figures = expert._search(position, [code], rng.getrandbits(64), plan)
    return expert._option(position, code, figures[:, 0].mean(axis=0) / DEALS_PER_RUN)


def _move_made(view: SeatView, after: State) -> Choice | None:
    """None for a blind bid, a pass or the last trick."""
    if view.phase == "bidding":
        bid = after.dealt.bids.get(view.seat)
        return None if bid is None or bid.blind else bid
    if view.phase != "playing" or len(view.cards) == 1:
        return None
    return next(card for card in view.cards if card not in after.dealt.cards[view.seat])


def as_table(found: Iterable[Forecast]) -> str:
    tenths = defaultdict(list)
    for each in found:
        tenths[each.figure, int(10 * each.chance)].append(each)
    lines = [f"{'':<16}{'tenth':>6}{'moves':>7}{'forecast':>10}{'happened':>10}"]
    for (figure, tenth), moves in sorted(tenths.items()):
        _, chances, outcomes, weights = zip(*moves, strict=True)
        said, seen = fmean(chances, weights), fmean(outcomes, weights)
        lines.append(f"{figure:<16}{tenth + 1:>6}{len(moves):>7}{said:>10.1%}{seen:>10.1%}")
    return "\n".join(lines)
