"""Bots: a seat's view in, a move out. Pure like the engine, with randomness as an argument."""
