from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "games.features.tournaments"

    def ready(self) -> None:
        from games.features.tournaments.feature import Tournaments
        from games.hooks import FEATURES

        FEATURES.append(Tournaments())
