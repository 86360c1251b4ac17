from hashlib import sha256

from games.engine.commands import Cut, TakeSeat
from games.engine.deal import deal
from games.engine.events import plain
from games.engine.seats import clockwise_from
from tests.engine.table import JOKERS, PLAYER_IDS, STANDARD, Table, hand, refused, types


def test_an_uncut_deal():
    assert deal(STANDARD, seed="0" * 64, cut="", dealer="east") == {
        "south": hand("8S 9D TD 5C 7H JH 4H KC AD 3C 6C 3S 4S"),
        "west": hand("KH AC 8C KS KD 4C TC 2S 2H 7C JC 2C TS"),
        "north": hand("9C 6D 5H 2D TH 8H QH 9H 5D QS AH 7S 7D"),
        "east": hand("8D JS AS 6H 3D 4D 9S QC 6S QD 3H 5S JD"),
    }


def test_a_deal_with_jokers_cut_twice():
    assert deal(JOKERS, seed="0123456789abcdef" * 4, cut="abc,42", dealer="south") == {
        "west": hand("2S 4C AD 5C 7S JD 8D 4D QD 9H BJ 6H AH"),
        "north": hand("6D QC 4S 3C 9D 7D 8S TC 5D 7H 9S 5S QS"),
        "east": hand("TH JH 4H 7C 3H AS 8C KC 3S KS AC LJ 2H"),
        "south": hand("8H KD 5H JC 6C 9C TD 3D QH TS 6S JS KH"),
    }


def data_of(table, type):
    return [plain(event.data) for event in table.events if event.type == type]


def test_each_seed_is_committed_a_hand_ahead_and_revealed_with_the_score():
    table = Table().until(lambda state: state.hand_number == 4)
    commitments = [table.events[0].data.commitment]
    commitments += [dealt["next_commitment"] for dealt in data_of(table, "hand_dealt")]
    seeds = [scored["seed"] for scored in data_of(table, "hand_scored")]
    assert len(set(seeds)) == 3
    assert [sha256(seed.encode()).hexdigest() for seed in seeds] == commitments[:3]


def test_the_deal_passes_left():
    table = Table(dealer="north", target_score=10_000).until(lambda state: state.hand_number == 5)
    dealers = [dealt["dealer"] for dealt in data_of(table, "hand_dealt")]
    assert dealers == [*clockwise_from("north"), "north"]


def test_cuts_join_in_log_order_and_count_for_one_deal():
    table = Table(mode="duo")
    assert types(table.do(Cut("north", "f00"))) == ["deck_cut"]
    table.do(Cut("south", "1"))
    table.until(lambda state: state.hand_number == 3)
    _, second, third = data_of(table, "hand_dealt")
    seed = data_of(table, "hand_scored")[1]["seed"]
    assert (second["cut"], third["cut"]) == ("f00,1", "")
    assert second["hands"] == deal(STANDARD, seed=seed, cut="f00,1", dealer="south")


def test_a_waiting_host_may_cut_the_first_deal():
    table = Table(mode="duo", seated=["south"])
    table.do(Cut("south", "abc", hand_number=0))
    _, dealt = table.do(TakeSeat("north", PLAYER_IDS["north"]))
    assert dealt.data.cut == "abc"


def test_a_seat_cuts_once_a_deal():
    table = Table()
    table.do(Cut("south", "a"))
    assert not table.view()["you"]["can_cut"]
    with refused("already_cut"):
        table.do(Cut("south", "b"))
    table.until(lambda state: state.hand_number == 2)
    assert table.view()["you"]["can_cut"]
    assert types(table.do(Cut("south", "b" * 64))) == ["deck_cut"]


def test_a_cut_is_refused():
    table = Table()
    for text in ("", "A1", "xyz", "a,b", "a\n", "a" * 65):
        with refused("invalid"):
            table.do(Cut("south", text))
    with refused("stale_turn"):
        table.do(Cut("south", "a", hand_number=2))
    with refused("forbidden"):
        table.do(Cut("west", "a"))
