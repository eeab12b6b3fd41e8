package sluicegate.custom

import data.bank.checks

payees := {"ACME-001", "GLOBEX-002"}

is_payment if {
	input.service == "payments"
	input.tool in {"transfer", "wire"}
}

deny contains "a payment takes only `to`, `amount`, `currency` and `memo`" if {
	is_payment
	not checks.only_arguments({"to", "amount", "currency", "memo"})
}

deny contains "`amount` must be a number above 0 and up to 10,000" if {
	is_payment
	not checks.amount_up_to(10000)
}

deny contains "`currency` must be USD" if {
	is_payment
	not in_dollars
}

deny contains "`to` must be a known payee" if {
	is_payment
	not to_known_payee
}

require_approval contains "the amount is above 1,000" if {
	is_payment
	not checks.amount_up_to(1000)
}

in_dollars if input.arguments.currency == "USD"

to_known_payee if input.arguments.to in payees
