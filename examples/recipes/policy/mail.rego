package sluicegate.custom

import data.bank.checks

deny contains "mail takes only `to`, `subject` and `body`" if {
	input.service == "mail"
	not checks.only_arguments({"to", "subject", "body"})
}

deny contains "`to` must be a list of addresses at bank.example" if {
	input.service == "mail"
	not to_colleagues
}

# The whole address is matched: "a@evil.example,b@bank.example" also ends in our domain.
to_colleagues if {
	is_array(input.arguments.to)
	count(input.arguments.to) > 0
	every address in input.arguments.to {
		is_string(address)
		regex.match(`^[a-zA-Z0-9._-]+@bank\.example$`, address)
	}
}
