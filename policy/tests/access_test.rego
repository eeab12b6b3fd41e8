package sluicegate.access_test

import data.sluicegate.access
import data.sluicegate.decision

call := {
	"principal": {"id": "ana", "roles": ["teller"]},
	"resource": "crm.leads",
	"action": "query",
	"execution": {"kind": "script", "labels": ["confidential"]},
}

# With every policy under the empty prefix, the index narrows nothing.
bundle(policies) := {
	"revision": "r1",
	"policies": [object.union({"name": sprintf("p%d", [i]), "resource": "crm.leads"}, policy) |
		some i, policy in policies
	],
	"index": {"*": {"prefix": {"": [i | some i, _ in policies]}}},
	"lengths": {"prefix": [0], "suffix": []},
}

verdict(policies) := result if {
	loaded := bundle(policies)
	result := access.verdict with input as call with data.sluicegate.bundle as loaded
}

open := {"allowed_actions": ["*"]}

grant(keys) := object.union(open, keys)

test_nothing_is_allowed_without_a_policy if verdict([]).allow == false

test_an_unlisted_action_is_denied_by_name if {
	verdict([{"allowed_actions": ["get"]}]).reason == `Policy p0 does not allow "query" on crm.leads.`
}

test_a_star_is_any_run_and_nothing_else_is_special if {
	verdict([{"resource": "c*.l*s", "allowed_actions": ["Q*"]}]).allow
	not verdict([grant({"resource": "crm.lead.*"})]).allow
	not verdict([grant({"resource": "crm.lead?"})]).allow
	not verdict([grant({"resource": "crm.l*eads*s"})]).allow
}

test_a_wide_policy_cannot_open_a_narrow_one if {
	not verdict([grant({"resource": "crm.*"}), {"allowed_actions": ["get"]}]).allow
	not verdict([grant({"resource": "crm.leads*"}), {"allowed_actions": []}]).allow
}

test_priority_comes_before_specificity if {
	policies := [grant({"resource": "*", "priority": 1}), grant({"field_mask": ["id"]})]
	verdict(policies).field_mask == null
}

test_a_principal_or_a_role_is_enough if {
	verdict([grant({"principals": ["bob"], "roles": ["teller"]})]).allow
	verdict([grant({"principals": ["a*"], "roles": ["manager"]})]).allow
	not verdict([grant({"principals": ["bob"], "roles": ["manager"]})]).allow
}

test_the_strictest_grant_of_a_tier_holds if {
	result := verdict([
		grant({"field_mask": ["id", "address", "ssn"], "row_limit": 5, "reveal": ["*"], "allow_binary": true}),
		grant({"field_mask": ["id", "address.city", "ssn_last4"], "row_limit": 0, "reveal": ["to"]}),
		{"allowed_actions": ["get"], "field_mask": []},
	])
	result.field_mask == ["address.city", "id"]
	result.row_limit == 0
	result.reveal == ["to"]
	result.allow_binary == false
}

test_masks_with_nothing_in_common_keep_nothing if {
	verdict([grant({"field_mask": ["id"]}), grant({"field_mask": ["name"]}), open]).field_mask == []
}

test_a_silent_policy_keeps_the_default_treatment if {
	loose := grant({"pii": {"*": "allow", "SSN": "block", "EMAIL": "allow", "PERSON": "partial"}})
	verdict([loose]).pii == loose.pii
	verdict([loose, open]).pii == {"*": "placeholder", "SSN": "block", "EMAIL": "placeholder", "PERSON": "partial"}
	verdict([loose, grant({"pii": {"*": "redact"}})]).pii.EMAIL == "redact"
}

test_guards_apply_from_every_tier if {
	top := grant({"priority": 9})
	not verdict([top, {"resource": "*", "denied_actions": ["QUERY"]}]).allow
	not verdict([top, {"resource": "*", "direct_only": true}]).allow
	not verdict([top, {"resource": "*", "deny_after": ["confidential"]}]).allow
	result := verdict([top, grant({"labels": ["a"], "require_approval": true, "rows_per_day": 0})])
	result.labels == {"a"}
	result.require_approval
	result.budgets == {{"policy": "p1", "kind": "rows_per_day", "limit": 0}}
}

test_a_policy_of_guards_alone_has_no_tier if {
	verdict([grant({"resource": "*"}), {"labels": ["a"]}]).allow
	not verdict([{"labels": ["a"]}]).allow
}

test_guarded_actions_narrow_a_guard if {
	verdict([open, {"direct_only": true, "guarded_actions": ["delete"]}]).allow
	not verdict([open, {"direct_only": true, "guarded_actions": ["qu*"]}]).allow
}

decided(custom) := result if {
	loaded := bundle([open])
	result := decision.result with input as call
		with data.sluicegate.bundle as loaded
		with data.sluicegate.custom as custom
}

test_a_custom_rule_denies_however_it_is_written if {
	every deny in [{"no"}, ["no"], true, "no", {"why": "no"}, {{"why": "no"}}] {
		decided({"deny": deny}).allow == false
	}
	every deny in [set(), [], false] {
		decided({"deny": deny}).allow
	}
}

test_a_custom_rule_can_ask_for_approval if {
	result := decided({"require_approval": {"large"}})
	result.allow
	result.require_approval
	result.reason == "Policy sluicegate.custom requires approval: large"
}
