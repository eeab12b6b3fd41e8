# SQL can rename a hidden column (`ssn AS name`), re-encode it past the masker (`hex(ssn)`) or probe
# it (`WHERE ssn LIKE '2%'`). No list of bad words stops all that, so allow one small grammar.
package sluicegate.custom

import data.bank.checks

sql_column := `(id|name|city)`

sql_value := `([0-9]{1,18}|'[a-z0-9 .-]{0,100}')`

sql_condition := concat("", [sql_column, ` (=|<|>) `, sql_value])

sql_statement := concat("", [
	`(?i)^select `, sql_column, `(, `, sql_column, `)* from customers`,
	`( where `, sql_condition, `( and `, sql_condition, `)*)?`,
	`( order by `, sql_column, `)?( limit [0-9]{1,6})?$`,
])

deny contains "write SELECT id, name, city FROM customers, with plain WHERE, ORDER BY and LIMIT" if {
	input.service == "warehouse"
	not is_plain_select
}

is_plain_select if {
	checks.only_arguments({"query"})
	is_string(input.arguments.query)
	regex.match(sql_statement, input.arguments.query)
}
