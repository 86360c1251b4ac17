"""The subscription to a real Redis, with no polling behind it to hide a miss."""

import asyncio
import signal

import pytest
import redis

from games.live import subscriber
from games.notify import CHANNEL_PREFIX, SENDER
from tests.support.server import RedisServer

pytestmark = [pytest.mark.once, pytest.mark.slow]


@pytest.fixture
def run(tmp_path):
    def run(scenario):
        async def listening():
            topics, heard = {"first"}, asyncio.Queue()
            listener = subscriber.Subscriber(topics, heard.put_nowait)
            task = asyncio.create_task(listener.listen(server.url))

            async def next_heard():
                while (topic := await heard.get()) == SENDER:
                    pass
                return topic

            async with asyncio.timeout(30):
                assert await next_heard() == "first"
                await scenario(server, topics, listener, next_heard)
            task.cancel()

        with RedisServer(tmp_path) as server:
            asyncio.run(listening())

    return run


def publish(server, topic, sender="another process"):
    with redis.Redis.from_url(server.url) as client:
        return client.publish(CHANNEL_PREFIX + topic, sender)


def test_it_hears_others_news_of_its_own_topics_alone(run):
    async def scenario(server, topics, listener, next_heard):
        topics.add("second")
        listener.review("second")
        assert await next_heard() == "second"  # as news may have come before the subscription

        assert publish(server, "third") == 0
        assert publish(server, "first", SENDER) == publish(server, "second") == 1
        assert await next_heard() == "second"

    run(scenario)


@pytest.mark.parametrize("fault", ["restart", "freeze"])
def test_it_subscribes_again_after_losing_redis(run, monkeypatch, caplog, fault):
    monkeypatch.setattr(subscriber, "QUIET_SECONDS", 0.2)

    async def scenario(server, topics, listener, next_heard):
        if fault == "freeze":
            server.child.send_signal(signal.SIGSTOP)
            while "Streams lost Redis" not in caplog.text:
                await asyncio.sleep(0.05)
        server.stop()
        server.start()

        assert await next_heard() == "first"
        assert publish(server, "first") == 1
        assert await next_heard() == "first"

    run(scenario)
