from django.urls import path

from games.features.practice import routes

urlpatterns = [path("games/<id:game_id>/retry", routes.RetryRoute.as_view())]
