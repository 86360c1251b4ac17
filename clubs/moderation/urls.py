from django.urls import path

from clubs.moderation import routes

urlpatterns = [
    path("me/blocks", routes.BlocksRoute.as_view()),
    path("me/blocks/<id:player_id>", routes.BlockRoute.as_view()),
]
