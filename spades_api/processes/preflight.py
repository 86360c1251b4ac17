"""Before a process starts: is what its settings point to the right thing?

A store that is merely away is waited for, so that processes can start in any order.
"""

import logging
import ssl

import redis
from django.conf import settings
from django.db import OperationalError, ProgrammingError, connection
from redis.backoff import NoBackoff
from redis.exceptions import ClusterCrossSlotError, ClusterDownError
from redis.retry import Retry

from common.environment import bad
from spades_api.processes import databases, watch
from spades_api.processes.databases import one_line

logger = logging.getLogger(__name__)

# libpq gives no code for a refused connection, only the server's words.
_REFUSALS = ("authentication failed", "does not exist", "no password", "pg_hba.conf", "invalid ")


def check_database() -> None:
    try:
        connection.ensure_connection()
        databases.require_this_schema()
        watch.set_clock()
    except ProgrammingError as error:
        raise bad("DATABASE_URL", f"cannot be used: {one_line(error)}") from None
    except OperationalError as error:
        if any(words in str(error) for words in _REFUSALS):
            raise bad("DATABASE_URL", f"was refused: {one_line(error)}") from None
        logger.warning("The database at DATABASE_URL does not answer yet: %s", error)
    finally:
        connection.close()


def check_redis() -> None:
    urls = {
        "REDIS_URL": settings.REDIS_URL,
        "SPADES_LIMITS_REDIS_URL": settings.LIMITS_REDIS_URL,
        "SPADES_LIVE_REDIS_URL": settings.LIVE_REDIS_URL,
    }
    for name, url in urls.items():
        if url:
            _check_one_redis(name, url)


def _check_one_redis(name: str, url: str) -> None:
    try:
        with redis.Redis.from_url(url, socket_timeout=2, retry=Retry(NoBackoff(), 0)) as client:
            # A script that writes two keys: a cluster, a replica or a narrow ACL refuses it.
            client.eval("return redis.call('del', unpack(KEYS))", 2, "spades:a", "spades:b")
    except (ClusterDownError, ClusterCrossSlotError):
        raise bad(name, "is a Redis in cluster mode, which the service cannot use.") from None
    except (redis.AuthenticationError, redis.ResponseError, TypeError, ValueError) as error:
        raise bad(name, f"was refused: {one_line(error)}") from None
    except (redis.RedisError, OSError) as error:
        cause = error.__context__
        if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLEOFError):
            raise bad(name, f"failed its TLS check: {one_line(cause)}") from None
        logger.warning("The Redis at %s does not answer yet: %s", name, error)
