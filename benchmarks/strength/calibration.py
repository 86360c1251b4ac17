"""The expert's chances beside what then happens, in games against itself."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from random import Random
from statistics import mean
from typing import NamedTuple

from games.bots.encoding import Position
from games.bots.players.expert import Expert
from games.bots.selfplay import play_game
from games.engine.rules import Rules
from games.engine.seats import SEATS, team_of
from games.engine.view import seat_view

#: Weighing is slow, and the chances of one hand's moves are much alike.
SHARE_WEIGHED = 0.12


class Forecast(NamedTuple):
    figure: str
    chance: float
    happened: bool


def forecasts(seed: int, rules: Rules) -> list[Forecast]:
    """From one game. A chance of 0 or 1 is left out, since it is mostly a settled fact."""
    expert, rng = Expert(), Random(seed)
    states = list(play_game(dict.fromkeys(SEATS, expert), rules, seed))
    found = []
    for state, after in pairwise(states):
        view = seat_view(state, state.dealt.to_move)
        if view.cards is None:
            view = replace(view, cards=tuple(state.dealt.cards[view.seat]))
        bid = after.dealt.bids.get(view.seat) if view.phase == "bidding" else None
        if rng.random() > SHARE_WEIGHED or (bid and bid.blind):
            continue
        options = expert.weigh(Position(view), rng, bid)
        option = next((each for each in options if each.move == bid), options[0])
        row = states[-1].scoresheet[view.hand_number - 1]
        made = row["teams"][team_of(view.seat)]["contract_points"] >= 0
        found.append(Forecast("contract_chance", option.contract, made))
        for seat, chance in option.nils.items():
            if chance is not None:
                found.append(Forecast("nil_chances", chance, row["tricks_won"][seat] == 0))
    return [each for each in found if 0 < each.chance < 1]


def as_table(found: Iterable[Forecast]) -> str:
    tenths = defaultdict(list)
    for each in found:
        tenths[each.figure, int(10 * each.chance)].append(each)
    lines = [f"{'':<16}{'tenth':>6}{'moves':>7}{'forecast':>10}{'happened':>10}"]
    for (figure, tenth), moves in sorted(tenths.items()):
        said, seen = mean(m.chance for m in moves), mean(m.happened for m in moves)
        lines.append(f"{figure:<16}{tenth + 1:>6}{len(moves):>7}{said:>10.1%}{seen:>10.1%}")
    return "\n".join(lines)
