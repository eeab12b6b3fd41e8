-- One row for each tool call, from a script or direct.
-- s is the call's first event, and f the last word on how it ended.
SELECT
    s.call_id AS id,
    s.execution_id,
    s.time,
    s.principal,
    s.origin,
    s.fields->>'service' AS service,
    s.fields->>'tool' AS tool,
    s.resource,
    s.fields->>'action' AS action,
    coalesce(f.outcome, 'unknown') AS outcome,
    coalesce(f.fields->>'executed', 'unknown') AS executed,
    f.fields->>'error' AS error,
    f.fields->>'error_message' AS error_message,
    s.fields->>'decision' AS decision,
    s.fields->>'policies' AS policies,
    s.fields->>'policy_revision' AS policy_revision,
    s.fields->>'approval_id' AS approval_id,
    CAST(f.fields->>'rows_received' AS BIGINT) AS rows_received,
    CAST(f.fields->>'rows_released' AS BIGINT) AS rows_released,
    f.fields->>'fields_removed' AS fields_removed,
    f.fields->>'pii' AS pii,
    s.fields->>'pii_sent' AS pii_sent,
    s.fields->>'reveals' AS reveals,
    CAST(f.fields->>'duration_ms' AS DOUBLE PRECISION) AS duration_ms,
    s.id AS event_id
FROM audit_events s
LEFT JOIN audit_events f ON f.id = (
    SELECT max(e.id) FROM audit_events e
    WHERE e.execution_id = s.execution_id AND e.call_id = s.call_id
        AND e.kind IN ('call.finished', 'call.refused')
)
WHERE s.kind IN ('call.started', 'call.refused')
    -- A refusal follows call.started when the gateway could not tell that the start was stored.
    AND (s.kind = 'call.started' OR NOT EXISTS (
        SELECT 1 FROM audit_events e
        WHERE e.execution_id = s.execution_id AND e.call_id = s.call_id AND e.kind = 'call.started'
    ))
