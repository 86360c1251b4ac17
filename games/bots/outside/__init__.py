"""Other people's bots. Each runs in a process of its own, which can be killed."""
