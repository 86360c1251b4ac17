from games.features.ratings.admin import fair_play, ratings

__all__ = ["fair_play", "ratings"]
