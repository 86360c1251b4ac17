from django.apps import AppConfig


class LobbyConfig(AppConfig):
    name = "games.lobby"

    def ready(self) -> None:
        from games.lobby.feature import Lobby
        from games.lobby.queue.feature import Queue
        from games.services.features import FEATURES

        FEATURES.extend([Lobby(), Queue()])
