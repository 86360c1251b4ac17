"""Auditing stored games, rebuilding their projections, and setting damaged ones aside."""
