# Many questions in one request, all answered by one revision. The input is a list.
package sluicegate.batch

import data.sluicegate.access
import data.sluicegate.decision
import data.sluicegate.grants
import data.sluicegate.guards

# For discovery, which must not hide a tool because of what one execution has read.
visibility := [answer |
	some call in input
	answer := visible with input as call
]

default visible := null

visible := {"field_mask": grants.field_mask, "direct_only": guards.direct_only} if {
	count(grants.allowing) > 0
	count(guards.refusals) == 0
}

verdicts := [answer |
	some call in input
	answer := access.verdict with input as call
]

# For replay. A rule that reads the clock gets the time of the recorded call.
amendments := [answer |
	some call in input
	now := call.time_ns
	asked := call.input
	answer := decision.amendment with input as asked with time.now_ns as now
]

effects := [answer |
	some call in input
	answer := access.effects with input as call
]
