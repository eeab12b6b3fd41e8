import pytest

from tests.support.catalog import record, run_deno


@pytest.fixture
def crm(site, upstream):
    schema = record(["id"], id={"type": "integer"})
    upstream.tool("get_lead", schema=schema, description="Reads a \x1b[2Jlead. By its ID.")
    upstream.tool("wipe_leads")
    site.service("crm", upstream)
    site.policy(
        {"resource": "crm", "allowed_actions": ["get_*"]},
        {"resource": "crm", "allowed_actions": ["wipe_*"], "roles": ["manager"]},
    )
    return site


def test_list_shows_what_a_principal_sees(crm):
    assert crm.json("tools", "list", "--as", "mia", "--role", "manager") == [
        {"name": "crm.get_lead", "function": "crm.getLead", "summary": "Reads a \x1b[2Jlead."},
        {"name": "crm.wipe_leads", "function": "crm.wipeLeads", "summary": ""},
    ]


def test_search_prints_a_table_that_cannot_steer_the_terminal(crm):
    printed = crm.cli("tools", "search", "read", "leads").stdout
    assert "crm.get_lead" in printed
    assert "wipe" not in printed
    assert "\x1b" not in printed


def test_describe_suggests_a_name(crm):
    done = crm.cli("tools", "describe", "crm.get_led")
    assert done.returncode == 1
    assert "Did you mean 'crm.get_lead'?\ncrm.getLead(input: { id: number })" in done.stderr


def test_an_exported_tree_types_a_script(crm):
    assert crm.cli("tools", "export", "scripts").returncode == 0
    crm.write(
        "scripts/mine.ts",
        """
        import { getLead } from "./mcp_services/crm/index.ts";
        await getLead({ id: 1 });
        // @ts-expect-error hidden from this principal
        await crm.wipeLeads();
        await crm.getLead({ id: 1 });
        """,
    )
    done = run_deno(crm.folder, "check", "--no-config", "scripts/mine.ts")
    assert done.returncode == 0, done.stderr


def test_an_empty_list_does_not_blame_policy_when_there_is_no_service(site):
    assert "has no service" in site.cli("tools", "list").stderr


def test_a_service_that_no_policy_opens_is_named(crm, upstream):
    crm.service("erp", upstream)
    reason = "No policy lets 'local' call any tool of 'erp'."
    listed = crm.cli("tools", "list")
    assert "crm.get_lead" in listed.stdout
    assert listed.stderr.strip() == reason
    for command in ("list", "erp"), ("describe", "erp.get_lead"):
        done = crm.cli("tools", *command)
        assert (done.returncode, done.stderr.strip()) == (1, f"error: {reason}")


def test_a_pinned_service_points_to_its_review(crm, upstream):
    crm.service("crm", upstream, pinned=True)
    assert "both accepted and allowed" in crm.cli("tools", "list", "crm").stderr


def test_policy_is_not_blamed_for_a_service_that_is_down(site):
    site.configure(services={"erp": {"command": "no-such-program"}})
    site.policy({"resource": "erp", "allowed_actions": ["*"]})
    said = site.cli("tools", "list").stderr
    assert "could not be started" in said
    assert "policy" not in said
