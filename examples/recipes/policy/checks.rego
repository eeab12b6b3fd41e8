# A rule whose body is undefined denies nothing, and an absent argument is undefined. So say what
# is acceptable, in a rule of its own, and deny with `not` in front of that rule.
package bank.checks

# An argument that no rule knows, such as `bcc` or `Amount`, is a way around them all.
only_arguments(known) if object.keys(input.arguments) - known == set()

# OPA orders values of different types, so `null <= 10000` is true. Check the type first.
amount_up_to(most) if {
	is_number(input.arguments.amount)
	input.arguments.amount > 0
	input.arguments.amount <= most
}
