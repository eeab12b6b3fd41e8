-- Who was given the most rows.
SELECT
    principal,
    sum(rows_released) AS rows_released,
    count(*) AS calls,
    count(DISTINCT resource) AS resources,
    max(time) AS last_time
FROM audit_calls
WHERE time >= :since AND time < :until AND rows_released > 0
GROUP BY principal
ORDER BY sum(rows_released) DESC, principal
