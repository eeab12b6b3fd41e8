"""Settings."""

from sluicegate.core.settings import Settings


class SandboxSettings(Settings):
    pass
