"""Asking the API a recorded question, and telling whether an old answer still holds."""

import json

from tests.support.client import API, Caller

#: Words for people, a cursor that clients only hand back, and the time of asking. These may differ.
_FREE_TEXT = ("title", "detail", "next", "exported_at")


def callers(nobody, contents):
    """Everyone in a frozen database by name, signed in with their frozen token."""
    return {"nobody": nobody} | {
        name: Caller(nobody.http, person["token"], {"id": person["id"]})
        for name, person in contents["people"].items()
    }


def ask(people, question):
    """A question is `who`, `method`, `path` and perhaps `body`."""
    caller = people[question["who"]]
    answer = caller.send(question["method"], question["path"], question.get("body"))
    kind = answer.headers.get("content-type")
    body = answer.json() if "json" in (kind or "") else answer.text
    if isinstance(body, dict) and body.get("next"):
        body["next"] = body["next"].split(API, 1)[1]  # the port differs from run to run
    return {"status": answer.status_code, "content_type": kind, "body": body}


def broken_answers(recorded, answers):
    """A line for each part of a recorded answer that has gone or changed."""
    return [
        f"{old['who']}: {old['method']} {old['path']}: {difference}"
        for old, new in zip(recorded, answers, strict=True)
        for difference in differences(old["answer"], new)
    ]


def differences(old, new, where="answer"):
    """An object may gain fields. Nothing else may change."""
    if type(old) is not type(new):
        yield f"{where} was {_brief(old)}, and is {_brief(new)}"
    elif isinstance(old, dict):
        for name, value in old.items():
            if name not in new:
                yield f"{where}.{name} is gone"
            elif not (name in _FREE_TEXT and _is_text(value) and _is_text(new[name])):
                yield from differences(value, new[name], f"{where}.{name}")
    elif isinstance(old, list):
        if len(old) != len(new):
            yield f"{where} had {len(old)} items, and has {len(new)}"
        for index, pair in enumerate(zip(old, new, strict=False)):
            yield from differences(*pair, f"{where}[{index}]")
    elif old != new:
        yield f"{where} was {_brief(old)}, and is {_brief(new)}"


def _is_text(value):
    return isinstance(value, str) and value != ""


def _brief(value):
    return json.dumps(value)[:80]
