"""From the socket to Django: limits, threads, middleware, errors and probes."""
