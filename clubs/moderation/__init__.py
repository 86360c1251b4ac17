"""Blocks, reports, names and sanctions."""
