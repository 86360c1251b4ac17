"""A reason in English. It is made from the move, a code and its parameters, and nothing else."""

from collections.abc import Sequence
from itertools import groupby

from games.bots.advice.differences import Cause, Code, Risk
from games.bots.advice.ideas import IdeaCode
from games.bots.advice.reasons import listed, some, spoken
from games.bots.advice.tactics import Tactic
from games.engine.cards import JOKERS, Card
from games.engine.events import Json

TACTICS: dict[Tactic, str] = {
    "look": "Look at your cards first",
    "bid": "Bid {}",
    "pass": "Pass {}",
    "lead": "Lead {}",
    "lead_top": "Lead {}, the highest left",
    "lead_to_void": "Lead {} to your partner's void",
    "cover": "Cover with {}",
    "overtake": "Overtake with {}",
    "trump": "Trump with {}",
    "undertrump": "Undertrump with {}",
    "win": "Win with {}",
    "rise": "Go up with {}",
    "duck": "Duck with {}",
    "discard": "Discard {}",
    "follow": "Follow with {}",
}
IDEAS: dict[IdeaCode, str] = {
    "void": "{seat} is out of {suit}",
    "holds_trick": "{seat} holds the trick",
    "yet_to_play": "{seat} has yet to play",
    "sheds_high": "it sheds a high card safely",
    "keeps_low": "it keeps a low card for later",
    "keeps_top": "it keeps a winner for later",
    "higher_out": "the others hold {higher}",
    "none_higher": "no higher one is out",
    "makes_void": "it leaves you no {suit}",
    "highest_kept": "you keep no {suit_of_card} above the {rank}",
    "we_need": "you need {tricks}",
    "they_need": "they need {tricks}",
    "bid_made": "your bid is made",
    "they_made": "their bid is made",
    "behind": "you are {number} behind",
    "ahead": "you are {number} ahead",
}
_AGAINST = "{value} of the time, against {other_value} {after}"
DIFFERENCES: dict[Code, str] = {
    "own_nil": f"your nil survives {_AGAINST}",
    "partner_nil": f"your partner's nil survives {_AGAINST}",
    "break_nil": f"{{seat}}'s nil survives {_AGAINST}",
    "contract": f"your team makes its bid {_AGAINST}",
    "set_opponents": f"you set the opponents {_AGAINST}",
    "bags": "your team averages {value} bags, against {other_value} {after}",
    "opponent_bags": "the opponents average {value} bags, against {other_value} {after}",
    "nil_pays": "it survives {value} of the time, and gains {gain} over {other}",
    "nil_too_risky": "{other} survives {other_value} of the time, and is worth {gain} less",
    "higher_bid": "your team still makes it {value} of the time, and gains {gain} over {other}",
    "clinch": f"your bid can win the game, and you make it {_AGAINST}",
    "low_lead": "{other} gains too little to justify a low lead into your partner's nil",
    "win_chance": f"at this score you win the game {_AGAINST}",
    "points": "no one thing decides it, but you average {gain} more than {after}",
    "close_call": "it is close, and {other} does about as well",
    "equal_cards": "it is as good as {other}, since no card still in play lies between them",
    "only_move": "the rules leave you no other choice",
    "outdone": "it is the expert's choice, but you do better {after}",
}
RISKS: dict[Risk, str] = {
    "own_nil": "at some risk to your nil",
    "partner_nil": "at some risk to your partner's nil",
    "contract": "at some risk to your bid",
}
CAUSES: dict[Cause, str] = {
    "own_nil": "by guarding your nil",
    "partner_nil": "by guarding your partner's nil",
    "break_nil": "by attacking their nil",
    "contract": "by making your bid more often",
    "set_opponents": "by setting them more often",
    "bags": "by avoiding bags",
    "opponent_bags": "by giving them bags",
    "nil_pays": "by taking the gamble",
    "nil_too_risky": "by taking no gamble",
    "higher_bid": "by playing for more",
}


def sentence(move: Json, code: Code, params: Json) -> str:
    """`move` and `params` are as the API shows them."""
    params = {name: value for name, value in params.items() if value is not None}
    opening = TACTICS[params["tactic"]].format(_name(move))
    if holding := params.get("holding"):
        opening += f" with {_holding(holding)}"
    words = {"seat": params.get("seat", "").title(), **_figures(code, params)}
    if other := params.get("other"):
        words |= _other(move, other)
    idea = f"{_idea(params['idea'])}, and " if "idea" in params else ""
    return f"{opening}: {idea}{DIFFERENCES[code].format(**words)}{_ending(params)}."


def _idea(idea: Json) -> str:
    number, suit = idea["number"] or 0, idea["suit"] or ""
    rank, _, suit_of_card = spoken(idea["card"]).partition(" of ") if idea["card"] else ("", "", "")
    return IDEAS[idea["code"]].format(
        seat=(idea["seat"] or "").title(),
        suit=suit,
        number=number,
        tricks=some(number, "more trick"),
        higher=some(number, f"higher {suit.removesuffix('s')}"),
        rank=rank.removeprefix("the "),
        suit_of_card=suit_of_card.removesuffix("s") or "trump",
    )


def _ending(params: Json) -> str:
    if "risk" in params:
        return f", {RISKS[params['risk']]}"
    if "partner_nil" in params:
        return f". Your partner's nil survives {_percent(params['partner_nil'])}"
    return f", {CAUSES[params['cause']]}" if "cause" in params else ""


def _name(move: Json) -> str:
    if bid := move["bid"]:
        return "Blind Nil" if bid["blind"] else str(bid["tricks"] or "Nil")
    return _cards([move["card"]] if move["card"] else move["cards"] or [])


def _cards(cards: Sequence[Card]) -> str:
    """Such as "the ace and king of spades and the 9 of hearts"."""
    names = []
    for suit, run in groupby((spoken(card).partition(" of ") for card in cards), lambda p: p[2]):
        ranks = listed([rank.removeprefix("the ") for rank, _, _ in run])
        names.append(f"the {ranks} of {suit}" if suit else f"the {ranks}")
    return listed(names)


def _holding(holding: Json) -> str:
    """Such as "3 trumps to the king and 1 side ace"."""
    top = f" to {_beside('AS', holding['top_trump'])}" if holding["trumps"] > 1 else ""
    counts = {rank: holding[f"{rank}s"] for rank in ("ace", "king")}
    honours = [some(count, f"side {rank}") for rank, count in counts.items() if count]
    return listed([some(holding["trumps"], "trump") + top, *honours])


def _other(move: Json, other: Json) -> dict[str, str]:
    if other["cards"]:
        kept = _cards([card for card in move["cards"] if card not in other["cards"]])
        return {"other": f"keeping {kept}", "after": f"if you keep {kept}"}
    if other["card"]:
        name = _beside(move["card"], other["card"])
        return {"other": name, "after": f"after {name}"}
    if not other["bid"]:
        return {"other": "looking first", "after": "if you look first"}
    name = f"a bid of {_name(other)}" if other["bid"]["tricks"] else _name(other)
    return {"other": name, "after": f"after {name}"}


def _beside(named: Card, card: Card) -> str:
    """`card`, without its suit if that is the suit of `named`."""
    same_suit = named[1] == card[1] and not {named, card} & set(JOKERS)
    return spoken(card).partition(" of ")[0] if same_suit else spoken(card)


def _figures(code: Code, params: Json) -> dict[str, str]:
    values = {name: params[name] for name in ("value", "other_value") if name in params}
    if code in ("bags", "opponent_bags"):
        words = {name: f"{_tens(100 * bags) / 10}" for name, bags in values.items()}
    else:
        words = {name: _percent(chance) for name, chance in values.items()}
        if code == "win_chance" and words["value"] == words["other_value"]:
            words = {name: f"{chance:.1%}" for name, chance in values.items()}
    return words | {"gain": some(_tens(10 * params.get("gain", 0)), "point")}


def _percent(chance: float) -> str:
    return f"{_tens(1000 * chance)}%"


def _tens(number: float) -> int:
    """A half rounds up, as it does in the browser's bars."""
    return (round(number) + 5) // 10
