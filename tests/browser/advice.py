"""A hint written out, with as long a reason as a card gets."""

from games.bots.advice.explaining import NO_PARAMS, show_move
from games.bots.advice.ideas import Idea
from games.bots.advice.wording import sentence


def option(card, points, contract, nil, bags):
    return show_move(card) | {
        "expected_points": points,
        "contract_chance": contract,
        "nil_chances": {"south": None, "west": 0.5, "north": nil, "east": None},
        "win_chance": 0.545,
        "set_chance": 0.1,
        "expected_bags": bags,
        "expected_opponent_bags": 1,
    }


_PARAMS = NO_PARAMS | {
    "tactic": "lead",
    "idea": Idea("void", "west", "hearts")._asdict(),
    "other": show_move("TH"),
    "value": 0.9,
    "other_value": 0.6,
    "risk": "partner_nil",
}
LONG_HINT = show_move("QD") | {
    "reason": sentence(show_move("QD"), "contract", _PARAMS),
    "reason_code": "contract",
    "reason_params": _PARAMS,
    "options": [
        option("QD", 41.2, 0.9, 0.75, 1.2),
        *(option(f"{rank}C", 30, 0.8, 0.75, 1) for rank in "246JK"),
        option("TH", -8.4, 0.6, 0.8, 0.4),
    ],
}
