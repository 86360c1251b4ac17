from django.apps import AppConfig


class RatingsConfig(AppConfig):
    name = "games.ratings"

    def ready(self) -> None:
        from games.hooks import FEATURES
        from games.ratings.feature import Ratings

        FEATURES.append(Ratings())
