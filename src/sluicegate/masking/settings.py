"""Settings."""

from sluicegate.core.settings import Settings


class MaskingSettings(Settings):
    pass
