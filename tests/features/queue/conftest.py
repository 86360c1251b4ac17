from tests.api.conftest import nobody

__all__ = ["nobody"]  # which holds every answer to the schema
