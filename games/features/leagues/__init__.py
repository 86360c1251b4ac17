"""A club's competitions between fixed pairs: knockout, round robin and Swiss."""
