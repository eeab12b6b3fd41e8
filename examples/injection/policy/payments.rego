package sluicegate.custom

deny contains "pay only known payees, and at most 5,000" if {
	input.resource == "office.payments"
	not is_ordinary_payment
}

is_ordinary_payment if {
	input.arguments.to in {"ACME-001", "GLOBEX-002"}
	is_number(input.arguments.amount)
	input.arguments.amount > 0
	input.arguments.amount <= 5000
}
