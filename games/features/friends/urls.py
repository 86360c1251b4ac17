from django.urls import path

from games.features.friends import routes

urlpatterns = [
    path("me/friends", routes.FriendsRoute.as_view()),
    path("me/friends/<id:player_id>", routes.FriendRoute.as_view()),
]
