from django.urls import path

from games.features.queue.routes import QueueRoute

urlpatterns = [path("queue", QueueRoute.as_view())]
