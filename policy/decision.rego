# The decision on a call: the JSON policies first, then the custom rules, which can only restrict.
package sluicegate.decision

import data.sluicegate.access

# The gateway's own OPA is asked for `access.verdict` and `amendment` apart, since the first is the
# dearer and is the same for many calls. Any other OPA is asked for `result`.
result := access.verdict if {
	not access.verdict.allow
} else := amendment if {
	amendment.allow == false
} else := object.union(access.verdict, {
	"require_approval": true,
	"reason": trim_space(concat(" ", [access.verdict.reason, amendment.reason])),
	"policies": access.verdict.policies | {"sluicegate.custom"},
}) if {
	amendment.require_approval
} else := access.verdict

# What the custom rules make of a call that the JSON policies allow.
amendment := access.denial(["sluicegate.custom"], [reason]) if {
	count(denials) > 0
	reason := sprintf("Policy sluicegate.custom denies %s: %s", [access.subject, concat("; ", denials)])
} else := {"require_approval": true, "reason": reason} if {
	count(approvals) > 0
	reason := sprintf("Policy sluicegate.custom requires approval: %s", [concat("; ", approvals)])
} else := {}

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
