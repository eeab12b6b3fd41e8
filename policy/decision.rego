# The decision on a call: the JSON policies first, then the custom rules, which can only restrict.
package sluicegate.decision

import data.sluicegate.access

result := access.verdict if {
	not access.verdict.allow
} else := access.denial(["sluicegate.custom"], [reason]) if {
	count(denials) > 0
	reason := sprintf("Policy sluicegate.custom denies %s: %s", [access.subject, concat("; ", denials)])
} else := object.union(access.verdict, {
	"require_approval": true,
	"reason": trim_space(concat(" ", [access.verdict.reason, reason])),
	"policies": access.verdict.policies | {"sluicegate.custom"},
}) if {
	count(approvals) > 0
	reason := sprintf("Policy sluicegate.custom requires approval: %s", [concat("; ", approvals)])
} else := access.verdict

denials contains message if some message in messages(data.sluicegate.custom.deny)

approvals contains message if some message in messages(data.sluicegate.custom.require_approval)

# A rule is meant to be a set of messages. Written any other way, all but `false` still counts.
messages(rule) := {sprintf("%v", [message]) | some message in rule} if {
	type_name(rule) in {"set", "array"}
} else := set() if {
	rule == false
} else := {rule} if {
	is_string(rule)
} else := {"the rule gives no reason"}
