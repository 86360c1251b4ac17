"""`<id:name>` in a route's path."""

from django.urls.converters import UUIDConverter


class IdConverter(UUIDConverter):
    """A UUID in either letter case: some platforms print them in capitals."""

    regex = UUIDConverter.regex.replace("a-f", "a-fA-F")
