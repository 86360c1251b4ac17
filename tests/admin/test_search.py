import unicodedata

from tests.admin.desk import CLUBS, GAMES, INVITES, PLAYERS, id_of

FOUND_BY = {
    "Émile Zoë": ["zoe", "émile", "ÉMILE", "Zoe Emile", '"emile z"', "e\u0301mile"],
    unicodedata.normalize("NFD", "Nguyễn Văn"): ["nguyen", "NGUYỄN van"],
    "Søren Łukasz Straße": ["soren", "lukasz", "strasse", "STRAßE"],
    "Ærø Cœur": ["aero", "coeur", "ærø"],
    "Ёлка Дмитрий": ["дмитрий", "ЕЛКА"],
    "Οδυσσεύς": ["ΟΔΥΣΣΕΥΣ"],
    "İpek Iş\u0131k": ["ipek isik"],
    "김민준 山田": ["민준", "山"],
    "D\u2019Arcy": ["d'arcy"],
    "a.*[^b]\\ 100%_": [".*", "[^b]\\", "%_", "^"],
}


def test_a_name_is_found_whatever_its_case_and_accents(auditor, nobody):
    players = {name: nobody.guest(name).id for name in FOUND_BY}

    for name, searches in FOUND_BY.items():
        for search in (name, *searches):
            assert auditor.listed(PLAYERS, q=search) == {players[name]}, search
    for search in ("zoey", "oe" * 100, "(", "[[:alpha:]]", "\\w"):
        assert auditor.listed(PLAYERS, q=search) == set(), search


def test_games_and_invites_are_found_by_their_club_and_by_both_players(auditor, nobody, bo):
    zoe = nobody.guest("Zoë")
    club = zoe.found_club(bo, name="Café Müller")
    game, alone = id_of(zoe.duo(club, bo)), id_of(zoe.solo())

    assert auditor.listed(CLUBS, q="cafe") == {club["id"]}
    assert auditor.listed(GAMES, q="cafe muller") == auditor.listed(GAMES, q="zoe bo") == {game}
    assert auditor.listed(GAMES, q="zoe") == {game, alone}
    assert len(auditor.listed(INVITES, q="MULLER")) == 1
