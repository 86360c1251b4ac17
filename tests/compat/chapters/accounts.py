"""Identities, emails, blocks and reports."""

from tests.compat.outside import BARE_GOOGLE, GOOGLE, STUDIO
from tests.compat.staff import REPORTS
from tests.support.play import eventually, game_id

#: Each as its owner typed it, and as a mail server is given it.
EMAILS = {
    "tam": ("Tam@Example.com", "tam@example.com"),
    "ulf": ("ulf@bücher.example", "ulf@xn--bcher-kva.example"),
    "val": ("val@example.com", "val@example.com"),
    "xan": ("xan@example.com", "xan@example.com"),
}
#: The twins are one person at Google, whom its two spellings gave two accounts.
IDENTITIES = {
    "tam": (STUDIO, "linked"),
    "was_guest": (STUDIO, "was a guest"),
    "by_google": (GOOGLE, "1001"),
    "by_bare_google": (BARE_GOOGLE, "1002"),
    "twin": (GOOGLE, "1003"),
    "bare_twin": (BARE_GOOGLE, "1003"),
}


def days_before(story):
    outside = story.outside
    for name, (typed, address) in EMAILS.items():
        player = story.register(name)
        player.post("/me/email", email=typed, password=story.passwords[name])
        player.post("/auth/email/confirm", code=outside.mailbox.code(address))
    story.guests("was_guest")
    for name, identity in IDENTITIES.items():
        caller, token = story.people.get(name, story.nobody), outside.id_token(*identity)
        if name in story.passwords:
            caller.post("/me/identities", id_token=token, password=story.passwords[name])
        else:
            answer = caller.post("/auth/oidc", id_token=token, display_name=name.title())
            story.people[name] = caller.signed_in(answer)


def on_the_day(story):
    tam, ulf, hal, jo = (story.people[name] for name in ("tam", "ulf", "hal", "jo"))
    rude, crude = story.guests("rude", "crude")
    for blocked in (rude, story.people["wyn"]):
        tam.put(f"/me/blocks/{blocked.id}")
    ulf.put(f"/me/blocks/{jo.id}")

    game = str(game_id(story.games["table_with_drop_in"]))
    body = {"player": jo.id, "reason": "quitting", "game": game, "note": "Left <b>early</b>."}
    story.kept["open_report"] = {
        "who": "hal",
        "body": body,
        "id": hal.post("/reports", **body)["id"],
    }
    manager = story.staff_member("manager")
    for action, player in {"dismiss": ulf, "reset_name": rude, "suspend": crude}.items():
        report = tam.post("/reports", player=player.id, reason="name")["id"]
        manager.act(REPORTS, action, report)
        story.changed_in_admin.append(f"{REPORTS}{report}/")


def as_the_server_stops(story):
    """Two codes that were mailed and not yet used, and a mail that could not be sent."""
    mailbox, yul = story.outside.mailbox, story.register("yul")
    yul.post("/me/email", email="yul@example.com", password=story.passwords["yul"])
    story.nobody.post("/auth/reset", email="val@example.com")
    codes = {name: mailbox.code(f"{name}@example.com") for name in ("yul", "val")}
    mailbox.refusal, callers = "451 Try again later", mailbox.callers
    story.nobody.post("/auth/reset", email="xan@example.com")
    eventually(lambda: mailbox.callers > callers)
    return {"confirm": codes["yul"], "reset": codes["val"]}


def questions(story):
    for who in {**EMAILS, **IDENTITIES}:
        for path in ("/me", "/me/identities", "/me/devices", "/me/blocks"):
            yield who, "GET", path
    for who in ("rude", "crude"):
        yield who, "GET", "/me"
    yield "tam", "GET", "/me/export"
    code = story.people["jo"].get(story.games["table_waiting"])["code"]
    yield "ulf", "POST", f"/tables/{code}/join", {}
    identity = story.people["by_google"].all_of("/me/identities")[0]
    yield "by_google", "DELETE", f"/me/identities/{identity['id']}"
