# Finds the JSON policies that match a call's principal and resource.
#
# The gateway loads the policies as `data.sluicegate.bundle.policies`, with an index. A lookup
# costs the same however many policies there are for other callers and resources.
package sluicegate.match

policies contains policy if {
	some holder in holders
	some [kind, text] in anchors
	some position in data.sluicegate.bundle.index[holder][kind][text]
	policy := data.sluicegate.bundle.policies[position]

	# The index only narrows the search. These two lines decide.
	like(policy.resource, input.resource)
	is_for_caller(policy)
}

holders contains "*"

holders contains concat(":", ["principal", input.principal.id])

holders contains concat(":", ["role", role]) if some role in input.principal.roles

anchors contains ["exact", input.resource]

anchors contains ["prefix", substring(input.resource, 0, length)] if {
	some length in data.sluicegate.bundle.lengths.prefix
}

anchors contains ["suffix", substring(input.resource, start, -1)] if {
	some length in data.sluicegate.bundle.lengths.suffix
	start := count(input.resource) - length
	start >= 0
}

is_for_caller(policy) if {
	not policy.principals
	not policy.roles
}

is_for_caller(policy) if {
	some pattern in policy.principals
	like(pattern, input.principal.id)
}

is_for_caller(policy) if {
	some pattern in policy.roles
	some role in input.principal.roles
	like(pattern, role)
}

lists_action(patterns) if {
	some pattern in patterns
	like(lower(pattern), lower(input.action))
}

# `*` is any run of characters, and all else is literal. A pattern cannot hold a backslash.
like(pattern, text) if {
	pattern in {"*", text}
} else if {
	contains(pattern, "*")
	regex.match(concat("", [`(?s)^\Q`, replace(pattern, "*", `\E.*\Q`), `\E$`]), text)
}
