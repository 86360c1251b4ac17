"""Fitting the expert's two networks by self-play. Nothing that plays a game imports it."""
