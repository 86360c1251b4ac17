"""Becoming a player, and the ways to sign in."""
