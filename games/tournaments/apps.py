from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "games.tournaments"

    def ready(self) -> None:
        from games.hooks import FEATURES
        from games.tournaments.feature import Tournaments

        FEATURES.append(Tournaments())
