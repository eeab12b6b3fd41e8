# A field mask hides a field from results. Whether `{"where": {"ssn": ...}}` finds a row, or how
# rows sort by it, still tells its value. So queries may name only fields that the mask keeps.
package sluicegate.custom

import data.bank.checks

searchable := {"id", "name", "address.city"}

deny contains "a query may filter and sort only by `id`, `name` and `address.city`" if {
	input.resource == "crm.customers"
	input.tool == "query"
	not is_plain_query
}

is_plain_query if {
	checks.only_arguments({"object", "where", "order_by", "limit"})
	object.get(input.arguments, "order_by", "id") in searchable
	where := object.get(input.arguments, "where", {})
	is_object(where)
	every field, value in where {
		field in searchable

		# A nested operator could name another field.
		type_name(value) in {"string", "number"}
	}
}
