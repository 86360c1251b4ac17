"""Matches between bots, to measure them."""
