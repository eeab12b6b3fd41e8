"""`sluicegate doctor`."""

import dataclasses

import typer

from sluicegate.cli import common

app = typer.Typer()


@app.command()
def doctor(
    config: common.ConfigOption = common.DEFAULT_CONFIG, as_json: common.JsonOption = False
) -> None:
    """Say what isolation this machine gives scripts, and how to get more.

    Exits 1 if the configured isolation does not work. Needs no configuration file.
    """
    from sluicegate.sandbox.diagnosis import diagnose
    from sluicegate.sandbox.settings import SandboxSettings

    unconfigured = config == common.DEFAULT_CONFIG and not config.exists()
    settings = SandboxSettings() if unconfigured else common.load(config).sandbox
    findings = common.run_async(diagnose(settings))
    ok = all(finding.ok for finding in findings if finding.required)
    if as_json:
        common.print_json({"ok": ok, "checks": [dataclasses.asdict(f) for f in findings]})
    else:
        rows = [(f.check, "yes" if f.ok else "no", f.detail) for f in findings]
        common.print_table(["Check", "Works", "Detail"], rows)
        for finding in findings:
            if finding.advice:
                print(f"\n{finding.check}: {finding.advice}")
    if not ok:
        raise typer.Exit(1)
