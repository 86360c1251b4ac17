"""The browser table: a reference client that uses only the public API."""
