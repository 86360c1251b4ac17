from django.apps import AppConfig


class LobbyConfig(AppConfig):
    name = "games.lobby"

    def ready(self) -> None:
        from games.hooks import FEATURES
        from games.lobby.feature import Lobby
        from games.lobby.queue.feature import Queue

        FEATURES.extend([Lobby(), Queue()])
