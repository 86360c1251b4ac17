"""`make bench`: the service's cost, beside boardgame.io's and the first release's."""
