"""List filters whose values come from a fixed set."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Q, QuerySet, TextChoices
from django.http import HttpRequest


class FixedFilter(admin.SimpleListFilter):
    #: For each value in the URL, its label and the rows that it keeps.
    options: dict[str, tuple[str, Q]]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self.options.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        if value is None:
            return queryset
        if value not in self.options:
            raise IncorrectLookupParameters(value)
        return self.keep(queryset, value)

    def keep(self, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(self.options[value][1])


def status_filter(statuses: type[TextChoices]) -> type[FixedFilter]:
    """For rows whose status depends on the time, and so comes from their `with_status`."""

    class StatusFilter(FixedFilter):
        title = parameter_name = "status"
        options = {value: (str(label), Q()) for value, label in statuses.choices}

        def keep(self, queryset: Any, value: str) -> Any:
            return queryset.with_status(value)

    return StatusFilter
