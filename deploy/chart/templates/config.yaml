{{- range $component := list "gateway" "runner" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "sluicegate.metadata" (list $ $component) | nindent 2 }}
data:
  sluicegate.toml: {{ include (print "sluicegate.toml." $component) $ | toJson }}
{{- end }}
{{- if and .Values.policy.configMap .Values.policy.files }}
{{- fail "Give policy.configMap or policy.files. With both, the files would not be enforced." }}
{{- else if not .Values.policy.configMap }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "sluicegate.metadata" (list $ "policy") | nindent 2 }}
data: {{ toJson .Values.policy.files }}
{{- end }}
