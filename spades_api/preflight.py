"""Before a process starts: is what its settings point to the right thing?

A store that is merely away is waited for, so that processes can start in any order.
"""

import logging

import redis
from django.db import OperationalError, ProgrammingError, connection

from common import redis_link
from spades_api import databases
from spades_api.environment import bad

logger = logging.getLogger(__name__)

# libpq gives no code for a refused connection, only the server's words.
_REFUSALS = ("authentication failed", "does not exist", "no password", "pg_hba.conf", "invalid ")


def check_database() -> None:
    try:
        connection.ensure_connection()
        migrated = databases.is_migrated()
    except ProgrammingError as error:
        raise bad("DATABASE_URL", f"cannot be used: {one_line(error)}") from None
    except OperationalError as error:
        if any(words in str(error) for words in _REFUSALS):
            raise bad("DATABASE_URL", f"was refused: {one_line(error)}") from None
        logger.warning("The database at DATABASE_URL does not answer yet")
        return
    finally:
        connection.close()
    if not migrated:
        raise databases.not_migrated()


def check_redis() -> None:
    try:
        redis_link.client().ping()
    except (redis.AuthenticationError, redis.ResponseError, TypeError, ValueError) as error:
        raise bad("REDIS_URL", f"was refused: {one_line(error)}") from None
    except (redis.RedisError, OSError):
        logger.warning("The Redis at REDIS_URL does not answer yet")


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())
