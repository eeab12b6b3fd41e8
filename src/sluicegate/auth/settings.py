"""Settings."""

from sluicegate.core.settings import Settings


class AuthSettings(Settings):
    pass
