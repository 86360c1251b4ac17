"""Ratings: a projection of the rated games, in the order that they ended."""
