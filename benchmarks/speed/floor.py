"""The floor: a bare DRF view that authenticates, locks a row, inserts one, updates one, commits."""

from uuid import UUID, uuid4

from django.db import connection, models, transaction
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from spades_api import urls


class Tally(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    marks = models.IntegerField(default=0)

    class Meta:
        app_label = "floor"

    def __str__(self) -> str:
        return str(self.marks)


class Mark(models.Model):
    tally = models.ForeignKey(Tally, models.PROTECT, related_name="+")
    data = models.JSONField()

    class Meta:
        app_label = "floor"

    def __str__(self) -> str:
        return str(self.data)


class FloorView(APIView):
    def post(self, request: Request, tally_id: UUID) -> Response:
        with transaction.atomic():
            tally = Tally.objects.select_for_update().get(pk=tally_id)
            Mark.objects.create(tally=tally, data=request.data)
            tally.marks += 1
            tally.save(update_fields=["marks"])
        return Response({"marks": tally.marks})


def create_tallies(count: int) -> list[str]:
    """The paths of `count` rows to post to."""
    if Tally._meta.db_table not in connection.introspection.table_names():
        with connection.schema_editor() as editor:
            editor.create_model(Tally)
            editor.create_model(Mark)
    return [f"/floor/{Tally.objects.create().pk}" for _ in range(count)]


# First in the list, so that it pays least for routing.
urlpatterns = [path("api/v1/floor/<uuid:tally_id>", FloorView.as_view()), *urls.urlpatterns]
