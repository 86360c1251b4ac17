"""An identity provider on loopback: it signs tokens, and publishes its keys over real HTTP."""

import json
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import jwt
from cryptography.hazmat.primitives.asymmetric import ec


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


class Provider:
    """`answer` stands in for the keys, as a status and a body. Clearing `awake` makes it hang.

    `headers` go with each answer, and `asked_with` are those of the last request.
    """

    def __init__(self):
        self.answer, self.fetches, self.awake = None, 0, threading.Event()
        self.headers, self.asked_with = {}, None
        self.awake.set()
        self.rotate()
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                provider.fetches += 1
                provider.asked_with = self.headers
                provider.awake.wait()
                status, body = provider.answer or (200, json.dumps({"keys": [provider.jwk]}))
                self.send_response(status)
                for name, value in provider.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *words):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *request: None  # a client that has given up
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        self.issuer = f"http://127.0.0.1:{self._server.server_port}"
        # Keys are cached by URL, and a later provider may get the same port.
        url = f"{self.issuer}/{uuid4()}"
        self.entry = {"issuer": self.issuer, "audience": ["spades"], "jwks_url": url}

    def rotate(self, key=None, algorithm="ES256"):
        self.key, self.algorithm = key or new_key(), algorithm
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(self.key.public_key(), as_dict=True)
        self.jwk = public | {"kid": uuid4().hex, "use": "sig", "alg": algorithm}

    def token(self, sub="ada", *, key=None, algorithm=None, kid=None, **claims):
        """A claim that is None is left out."""
        now = int(time.time())
        usual = {"iss": self.issuer, "aud": "spades", "sub": sub, "iat": now, "exp": now + 3600}
        usual["jti"] = uuid4().hex
        kept = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.api_jws.encode(
            json.dumps(kept).encode(),
            self.key if key is None else key,
            algorithm or self.algorithm,
            {"kid": self.jwk["kid"] if kid is None else kid},
        )

    def stop(self):
        self.awake.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()


@cache
def shared_provider():
    """For the tests that do it no harm."""
    return Provider()
