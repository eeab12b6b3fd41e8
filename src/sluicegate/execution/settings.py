"""Settings."""

from sluicegate.core.settings import Settings


class LimitSettings(Settings):
    pass


class WorkspaceSettings(Settings):
    pass
