"""Fitting the expert's policy by self-play. Nothing that plays a game imports it."""
