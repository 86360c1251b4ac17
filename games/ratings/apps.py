from django.apps import AppConfig


class RatingsConfig(AppConfig):
    name = "games.ratings"

    def ready(self) -> None:
        from games.ratings.feature import Ratings
        from games.services.features import FEATURES

        FEATURES.append(Ratings())
