"""The rules of Spades as pure functions: no Django, no clock, no ambient randomness.

`decide` turns a command into events or refuses it; `evolve` folds an event into the state.
"""
