import json


def checks(done):
    return {check["check"]: check for check in json.loads(done.stdout)["checks"]}


def test_without_gvisor_it_says_how_to_get_it_and_needs_no_configuration(site):
    site.path.unlink()
    done = site.cli("doctor", "--json", env={"PATH": ""})
    assert done.returncode == 0
    assert "apt-get install runsc" in checks(done)["gvisor"]["advice"]
    assert "scripts get process isolation" in checks(done)["isolation"]["detail"]


def test_it_fails_when_the_configured_isolation_does_not_work(site):
    site.configure(sandbox={"isolation": "gVisor"})
    done = site.cli("doctor", env={"PATH": ""})
    assert done.returncode == 1
    assert "runsc is not on PATH" in done.stdout
