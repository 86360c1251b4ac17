from playwright.sync_api import expect

from tests.browser.tab import advance, to_play


def scored(number, bids, tricks, ours, theirs):
    """A row of the score sheet. Bids and tricks run South, North, West, East; "blind" is a bid."""
    seats = ("south", "north", "west", "east")
    parts = ("contract_points", "nil_points", "bag_points", "bag_penalty")
    bids = [{"tricks": 0 if bid == "blind" else bid, "blind": bid == "blind"} for bid in bids]
    return {
        "hand_number": number,
        "bids": dict(zip(seats, bids, strict=True)),
        "tricks_won": dict(zip(seats, tricks, strict=True)),
        "teams": {
            team: dict(zip(parts, points, strict=True)) | {"points": sum(points)}
            for team, points in {"north_south": ours, "east_west": theirs}.items()
        },
    }


def test_a_nil_has_its_own_line_and_every_figure_is_the_servers(visit, ada):
    game = ada.solo()
    view = advance(game, [ada], to_play)
    view["scoresheet"] = [
        scored(1, ("blind", 4, 0, 7), (0, 7, 1, 5), (40, 200, 3, -100), (-70, -100, 1, 0)),
        scored(2, (0, "blind", 5, 6), (0, 2, 5, 6), (0, -100, 2, 0), (110, 0, 0, 0)),
        scored(3, (0, 4, 5, 4), (1, 3, 5, 4), (40, -50, 0, 0), (90, 0, 0, 0)),
    ]
    view["teams"]["north_south"] |= {"contract": 4, "contract_tricks": 3}
    tab = visit(ada, "/rules")
    tab.stream_only(game, view)
    tab.open(game)

    expect(tab.page.locator(".tally.ours")).to_contain_text("bid 4, took 3")
    expect(tab.scores.locator("tbody td")).to_have_text(
        [
            "+143 Bid 4, took 7 +40 Ada: Blind Nil, took 0 +200 3 bags +3 Penalty for 10 bags -100",
            "-169 Bid 7, took 5 -70 West bot: Nil, took 1 -100 1 bag +1",
            "-98 Ada: Nil, took 0 North bot: Blind Nil, took 2 Both nils -100 2 bags +2",
            "+110 Bid 11, took 11 +110",
            "-10 Bid 4, took 3, and the Nil helped +40 Ada: Nil, took 1 -50",
            "+90 Bid 9, took 9 +90",
        ]
    )
