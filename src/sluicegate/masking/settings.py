"""The `[masking]` section."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sluicegate.core.settings import ConfigPath, Settings

Language = Literal["en", "zh"]


def _region(code: str) -> str:
    from phonenumbers import SUPPORTED_REGIONS

    if code.upper() not in SUPPORTED_REGIONS:
        raise ValueError(f"{code!r} is not a two-letter country code, such as 'US' or 'GB'.")
    return code.upper()


class MaskingSettings(Settings):
    rule_packs: tuple[ConfigPath, ...] = ()  # added to the built-in ones
    # Where a phone number without a country code is taken to be from, in order.
    phone_regions: tuple[Annotated[str, AfterValidator(_region)], ...] = ("US", "CN", "GB")
    timeout_seconds: float = Field(default=30, gt=0, le=3600)  # for one value
    vault_seconds: int = Field(default=24 * 3600, ge=1, le=366 * 24 * 3600)
    guesses_per_hour: int = Field(default=1000, ge=0, le=10**12)
    ner_models: dict[Language, ConfigPath] = {}  # in place of the pinned ones
    ner_max_characters: int = Field(default=200_000, ge=1)  # in one result
