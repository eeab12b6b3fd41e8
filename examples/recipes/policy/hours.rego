package sluicegate.custom

deny contains "wires go out on weekdays from 9:00 to 17:00, New York time" if {
	input.service == "payments"
	input.tool == "wire"
	not in_business_hours
}

in_business_hours if {
	now := [time.now_ns(), "America/New_York"]
	not time.weekday(now) in {"Saturday", "Sunday"}
	[hour, _, _] := time.clock(now)
	hour >= 9
	hour < 17
}
