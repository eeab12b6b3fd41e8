package sluicegate.custom_test

import data.sluicegate.custom

wire := {
	"service": "payments",
	"tool": "wire",
	"arguments": {"to": "ACME-001", "amount": 50, "currency": "USD"},
}

denials_at(moment) := denials if {
	now := time.parse_rfc3339_ns(moment)
	denials := custom.deny with input as wire with time.now_ns as now
}

test_a_wire_goes_out_on_a_weekday_morning if count(denials_at("2026-03-03T09:00:00-05:00")) == 0

test_no_wire_after_five if count(denials_at("2026-03-03T17:00:00-05:00")) == 1

test_no_wire_on_a_sunday if count(denials_at("2026-03-01T10:00:00-05:00")) == 1
