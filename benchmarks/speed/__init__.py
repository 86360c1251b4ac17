"""`make bench`: the service's cost, each figure against a baseline measured in the same run."""
