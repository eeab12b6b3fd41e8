"""Settings."""

from sluicegate.core.settings import Settings


class InterceptorSettings(Settings):
    pass
