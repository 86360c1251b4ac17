"""What can be done in one game, and what each caller sees of it."""
