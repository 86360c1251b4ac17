"""Duplicate tournaments: everyone plays the same deals, from the same seat, with the same bots."""
