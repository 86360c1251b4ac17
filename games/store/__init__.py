"""Loading games and appending to them. No other code writes events."""
