"""Settings."""

from sluicegate.core.settings import Settings


class OpaSettings(Settings):
    pass


class PolicySettings(Settings):
    pass
