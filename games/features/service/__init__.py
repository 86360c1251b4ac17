"""The routes for an operator's own backend, and the keys that open them."""
