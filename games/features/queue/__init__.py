"""The queue, which finds strangers a game. It lives in the database, and the sweeper matches it."""
