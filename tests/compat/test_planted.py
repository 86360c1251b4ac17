"""The checks of answers and of stored data fail when something is really lost."""

import pytest

from tests.compat.answers import differences
from tests.compat.release import FOLDER, read_json
from tests.compat.service import CommandFailed
from tests.compat.upgrade import DATABASE, upgraded
from tests.support.play import game_id

RELEASE = FOLDER / "f38f838"
OLD = {"turn": {"number": 1, "deadline": None}, "cards": ["AS", "2C"], "detail": "Wait."}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"turn": {"number": 1}}, "answer.turn.deadline is gone"),
        ({"turn": {"number": 2, "deadline": None}}, "answer.turn.number was 1, and is 2"),
        ({"turn": {"number": True, "deadline": None}}, "answer.turn.number was 1, and is true"),
        ({"cards": ["AS", "3C"]}, 'answer.cards[1] was "2C", and is "3C"'),
        ({"cards": ["AS"]}, "answer.cards had 2 items, and has 1"),
        ({"cards": ["AS", "2C", "3C"]}, "answer.cards had 2 items, and has 3"),
        ({"detail": None}, 'answer.detail was "Wait.", and is null'),
    ],
)
def test_a_changed_answer_is_named(change, said):
    assert list(differences(OLD, OLD | change)) == [said]


def test_an_answer_may_gain_fields_and_reword_its_message():
    new = OLD | {"rated": False, "turn": OLD["turn"] | {"bank": 5}, "detail": "Not yet."}

    assert list(differences(OLD, new)) == []


@pytest.mark.slow
@pytest.mark.once
def test_data_lost_on_the_way_fails_the_answers_the_staff_check_and_the_audit(tmp_path):
    contents = read_json(RELEASE / DATABASE / "contents.json")
    game = game_id(contents["games"]["solo_ended"]["path"])
    on_table = " ON games_event" if DATABASE == "postgresql" else ""
    damage = f"""
        DROP TRIGGER games_event_no_update{on_table};
        UPDATE games_event SET hash = '{"0" * 64}' WHERE game_id = '{game.hex}' AND seq = 3;
        UPDATE clubs_player SET display_name = 'Eda' WHERE username = 'ada';
        DELETE FROM clubs_token WHERE player_id IN
            (SELECT id FROM clubs_player WHERE username = 'bo');
        DELETE FROM clubs_player_groups WHERE player_id IN
            (SELECT id FROM clubs_player WHERE username = 'auditor');
        DELETE FROM django_admin_log WHERE object_id = '{game}';
    """

    with upgraded(RELEASE, tmp_path, damage) as upgrade:
        answers = upgrade.broken_answers([q for q in upgrade.recorded if q["path"] == "/me"])
        admin = upgrade.broken_admin()
        with pytest.raises(CommandFailed, match=f"Game {game}"):
            upgrade.service.run("audit", game)

    assert 'ada: GET /me: answer.body.display_name was "Ada", and is "Eda"' in answers
    assert "bo: GET /me: answer.status was 200, and is 401" in answers
    assert "admin.access.auditor had 2 items, and has 1" in admin
    assert "admin.pages.auditor./admin/games/game/ was 200, and is 403" in admin
    assert f"admin.history./admin/games/game/{game}/ had 1 items, and has 0" in admin
