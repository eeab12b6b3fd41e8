"""The `[server]` section: where the gateway listens, and the address that clients know it by."""

from sluicegate.core.settings import Settings


class ServerSettings(Settings):
    http: str = "127.0.0.1:8750"
    grpc: str = "127.0.0.1:8751"
    public_url: str | None = None

    @property
    def url(self) -> str:
        """The gateway's base URL, which is also the issuer of its tokens."""
        return self.public_url or f"http://{self.http}"
