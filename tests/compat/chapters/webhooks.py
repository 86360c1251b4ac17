"""Two webhooks whose receivers work at first. Then one fails, and the other answers 410."""

from tests.support.play import eventually

TYPES = {"failing": (), "gone": ("--events", "report.created,player.deleted")}


def add(story):
    for name, receiver in story.outside.receivers.items():
        receiver.secret = story.service.run("webhook", "add", receiver.url, *TYPES[name]).strip()


def break_receivers(story):
    receivers = story.outside.receivers
    receivers["failing"].answer, receivers["gone"].answer = 503, 410


def describe(story):
    """Each webhook, with the messages that its receiver has taken and has only refused."""
    described = {}
    for name, receiver in story.outside.receivers.items():
        refused = eventually(lambda each=receiver: [d for d in each.deliveries if d.answer != 204])
        delivered = {each.id for each in receiver.deliveries if each.answer == 204}
        described[name] = {
            "url": receiver.url,
            "secret": receiver.secret,
            "delivered": sorted(delivered),
            "waiting": {each.id: each.message for each in refused if each.id not in delivered},
        }
    return described
