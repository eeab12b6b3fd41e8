-- One row for each script, and one for each direct call.
-- s is the execution's first event, and f the last word on how it ended.
SELECT
    s.execution_id AS id,
    s.time,
    s.principal,
    s.fields->>'authenticated_by' AS authenticated_by,
    s.fields->>'client_id' AS client_id,
    CASE s.origin WHEN 'direct' THEN 'call_tool' ELSE 'execute_script' END AS action,
    s.fields->>'skill' AS skill,
    s.fields->>'script_sha256' AS script_sha256,
    f.fields->>'isolation' AS isolation,
    (
        SELECT coalesce(CAST(json_agg(DISTINCT c.resource) AS TEXT), '[]') FROM audit_events c
        WHERE c.execution_id = s.execution_id AND c.kind = 'call.started'
    ) AS resources,
    (
        SELECT count(DISTINCT c.call_id) FROM audit_events c
        WHERE c.execution_id = s.execution_id AND c.kind IN ('call.started', 'call.refused')
    ) AS calls,
    (
        SELECT count(*) FROM audit_events c
        WHERE c.execution_id = s.execution_id AND c.kind = 'call.refused'
            AND c.outcome = 'denied'
    ) AS calls_denied,
    coalesce(f.outcome, 'unknown') AS outcome,
    CAST(f.fields->>'duration_ms' AS DOUBLE PRECISION) AS duration_ms,
    CAST(f.fields->>'output_size' AS BIGINT) AS output_size,
    f.fields->>'error' AS error,
    f.fields->>'error_message' AS error_message,
    s.id AS event_id
FROM audit_events s
LEFT JOIN audit_events f ON f.id = CASE s.origin
    WHEN 'direct' THEN (
        SELECT max(e.id) FROM audit_events e
        WHERE e.execution_id = s.execution_id AND e.call_id = s.call_id
            AND e.kind IN ('call.finished', 'call.refused')
    )
    ELSE (
        SELECT max(e.id) FROM audit_events e
        WHERE e.execution_id = s.execution_id AND e.call_id IS NULL
            AND e.kind = 'execution.finished'
    )
END
WHERE s.kind = 'execution.started'
    OR (s.origin = 'direct' AND s.kind = 'call.started')
    OR (s.origin = 'direct' AND s.kind = 'call.refused' AND NOT EXISTS (
        SELECT 1 FROM audit_events e
        WHERE e.execution_id = s.execution_id AND e.call_id = s.call_id AND e.kind = 'call.started'
    ))
