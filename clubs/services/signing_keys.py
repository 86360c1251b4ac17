"""An identity provider's public keys. No request waits long for the server that publishes them."""

import logging
import threading
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait
from urllib.parse import urlsplit

from jwt import PyJWK, PyJWKClient, PyJWTError

from common.problems import Problem

logger = logging.getLogger(__name__)

CACHE_SECONDS = 300
TIMEOUT_SECONDS = 5
#: From the start of a fetch. One that takes longer goes on, and serves the next request.
WAIT_SECONDS = 3
#: A key that is not in the cache causes a fetch, but anyone can make a key's id up.
FETCHES_A_MINUTE = 10


class KeySet:
    """PyJWT's own cache holds a lock while it fetches, so even a known key would wait for that."""

    def __init__(self, url: str) -> None:
        self._client = PyJWKClient(url, cache_jwk_set=False, timeout=TIMEOUT_SECONDS)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="keys")
        self._lock = threading.Lock()
        self._fetching: Future[None] | None = None
        self._wait_until = 0.0
        self._failing = False
        self._keys: list[PyJWK] = []
        self._fetched_at = deque([float("-inf")] * FETCHES_A_MINUTE, FETCHES_A_MINUTE)

    def find(self, key_id: str) -> PyJWK | None:
        """None if the provider has no such key, and a 503 if there is no telling."""
        now = time.monotonic()
        if now - self._fetched_at[-1] < CACHE_SECONDS:
            key = self._client.match_kid(self._keys, key_id)
            if key or now - self._fetched_at[0] < 60:
                return key
        self._refresh()
        return self._client.match_kid(self._keys, key_id)

    def _refresh(self) -> None:
        """Requests share one fetch. While the server is failing, only the first of them waits."""
        with self._lock:
            joining = self._fetching is not None and not self._fetching.done()
            if self._fetching is None or not joining:
                self._fetching = self._thread.submit(self._fetch)
                self._wait_until = time.monotonic() + WAIT_SECONDS
            fetching = self._fetching
            seconds = 0 if joining and self._failing else self._wait_until - time.monotonic()
        if wait([fetching], max(seconds, 0)).not_done or self._failing:
            detail = "The identity provider's keys cannot be fetched. Try again."
            raise Problem("unavailable", detail, retry_after=TIMEOUT_SECONDS)
        fetching.result()

    def _fetch(self) -> None:
        try:
            self._keys = self._client.get_signing_keys()
        except (PyJWTError, OSError, ValueError) as error:
            host = urlsplit(self._client.uri).hostname
            logger.warning("The keys at %s cannot be fetched: %s", host, error)
            self._failing = True
        else:
            self._fetched_at.append(time.monotonic())
            self._failing = False


_key_sets: dict[str, KeySet] = {}


def find(url: str, key_id: str) -> PyJWK | None:
    keys = _key_sets.get(url) or _key_sets.setdefault(url, KeySet(url))
    return keys.find(key_id)
