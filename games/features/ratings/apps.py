from django.apps import AppConfig


class RatingsConfig(AppConfig):
    name = "games.features.ratings"

    def ready(self) -> None:
        from games.features.ratings.feature import Ratings
        from games.hooks import FEATURES

        FEATURES.append(Ratings())
