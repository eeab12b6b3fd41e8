"""`sluicegate runner`."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from sluicegate.cli.common import load, run_async
from sluicegate.core.logs import configure_logging

app = typer.Typer()


def _file(help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="FILE", help=help_text)
    return option


@app.command()
def runner(
    ca: Annotated[Path, _file("Only gateways with a certificate from this CA get in.")],
    certificate: Annotated[Path, _file("This runner's certificate.")],
    key: Annotated[Path, _file("Its private key.")],
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where gateways connect.")
    ] = "127.0.0.1:8752",
    health: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Also serve gRPC health checks here, without TLS."),
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option("--config", "-c", metavar="FILE", help="Only its [sandbox] section is used."),
    ] = None,
) -> None:
    """Serve sandboxes to gateways on other machines."""
    import asyncio
    import signal

    from sluicegate.sandbox.identity import Identity
    from sluicegate.sandbox.runner import serve
    from sluicegate.sandbox.settings import SandboxSettings

    settings = load(config).sandbox if config else SandboxSettings()
    identity = Identity.load(ca, certificate, key)
    configure_logging(logging.INFO, as_json=not sys.stderr.isatty())

    async def until_signalled() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await serve(settings, identity, listen, health, stop)

    run_async(until_signalled())
