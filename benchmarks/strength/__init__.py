"""How well the bots play, and how true their chances are."""
