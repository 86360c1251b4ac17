"""What the server does by itself in a game: bots' moves, timeouts and endings."""
