from django.apps import AppConfig


class LobbyConfig(AppConfig):
    name = "games.lobby"

    def ready(self) -> None:
        from games.features.queue.feature import Queue
        from games.hooks import FEATURES
        from games.lobby.feature import Lobby

        FEATURES.extend([Lobby(), Queue()])
