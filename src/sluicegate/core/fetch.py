"""Programs and models that are fetched once from conda-forge, pinned by SHA-256."""

import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from sluicegate.core.errors import ConfigError


def cache_folder() -> Path:
    return Path(os.environ.get("SLUICEGATE_CACHE") or platformdirs.user_cache_dir("sluicegate"))


@dataclass(frozen=True, slots=True)
class Package:
    subdir: str  # "linux-64", "noarch", ...
    filename: str
    sha256: str

    @property
    def folder(self) -> Path:
        """Where it is, or will be, unpacked."""
        return cache_folder() / f"{self.filename.removesuffix('.conda')}-{self.sha256[:12]}"


async def fetch(package: Package) -> Path:
    """The package's folder. It appears whole or not at all, so processes may race for it."""
    if package.folder.is_dir():
        return package.folder

    from rattler import Channel, Client
    from rattler.package_streaming import download_and_extract

    print(f"Fetching {package.filename} from conda-forge...", file=sys.stderr, flush=True)
    url = f"{Channel('conda-forge').base_url}{package.subdir}/{package.filename}"
    try:
        package.folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=package.folder.parent) as scratch:
            unpacked = Path(scratch, "package")
            await download_and_extract(Client(), url, unpacked, bytes.fromhex(package.sha256))
            unpacked.rename(package.folder)  # noqa: ASYNC240
    except Exception as error:
        if not package.folder.is_dir():
            raise ConfigError(
                f"Could not fetch {package.filename}: {error}. Run `sluicegate fetch` on a machine "
                f"with network access and copy its cache to {package.folder.parent}."
            ) from error
    return package.folder
