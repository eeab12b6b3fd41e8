"""Settings."""

from sluicegate.core.settings import Settings


class ServiceSettings(Settings):
    pass
