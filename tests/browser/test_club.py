from playwright.sync_api import expect


def test_an_open_club_page_keeps_up(visit, ada, bo):
    club = ada.found_club(bo)
    path = f"/clubs/{club['id']}"
    tab = visit(bo, f"/club/{club['id']}")
    code = tab.page.get_by_role("status", name="Join code")
    expect(tab.region("Games")).to_contain_text("Nobody has played here yet")
    expect(code).to_have_count(0)
    tab.button("Invite Ada").focus()

    ada.patch(f"{path}/members/{bo.id}", role="owner")
    ada.patch(path, name="Friday Spades")
    renewed = ada.post(f"{path}/join-code")["join_code"]
    for _ in range(11):
        ada.duo(club)
    expect(code).to_have_text(renewed)
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Friday Spades")
    expect(tab.page.get_by_label("Role of Ada")).to_be_visible()
    expect(tab.button("Invite Ada")).to_be_focused()
    tab.button("Show more").click()
    games = tab.region("Games").get_by_role("link")
    expect(games).to_have_count(11)

    ada.patch(f"{path}/members/{bo.id}", role="member")
    ada.solo(club=club["id"])
    expect(games.first).to_contain_text("Solo: Ada")
    expect(games).to_have_count(12)
    expect(code).to_have_count(0)
    expect(tab.page.get_by_label("Role of Ada")).to_have_count(0)

    ada.delete(f"{path}/members/{bo.id}")
    expect(tab.main).to_contain_text("You are no longer a member of this club")


def test_a_member_is_removed_banned_and_let_back_and_the_last_closes_the_club(visit, ada, bo):
    club = ada.found_club(bo)
    join = {"code": club["join_code"]}
    tab = visit(ada, f"/club/{club['id']}")
    tab.button("Remove Bo").click()
    tab.button("Remove member").click()
    expect(tab.button("Remove Bo")).to_have_count(0)
    bo.post("/clubs/join", **join)

    tab.button("Remove Bo").click()
    tab.button("Remove and ban").click()
    expect(tab.region("Banned")).to_contain_text("Bo")
    assert bo.refusal("POST", "/clubs/join", join) == (403, "forbidden")
    tab.button("Unban Bo").click()
    expect(tab.region("Banned")).to_have_count(0)
    assert ada.all_of(f"/clubs/{club['id']}/bans") == []

    tab.button("Leave club").click()
    expect(tab.dialog).to_contain_text("its last member, so the club will close for good")
    tab.button("Leave and close it").click()
    expect(tab.button("Found club")).to_be_visible()
    assert bo.refusal("POST", "/clubs/join", join) == (404, "not_found")
