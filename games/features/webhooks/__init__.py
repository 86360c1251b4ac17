"""Signed messages to an operator's own backend, as the Standard Webhooks specification has them."""
