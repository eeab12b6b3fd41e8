{{/* What the chart sets comes last, so that `config` cannot undo it. */}}
{{- define "sluicegate.toml.gateway" -}}
{{- $name := include "sluicegate.name" . -}}
{{- $gateway := print $name "-gateway" -}}
{{- $namespaced := print $gateway "." .Release.Namespace -}}
{{- $scheme := .Values.unsafePlaintext | ternary "http" "https" -}}
{{- $hosts := list $gateway $namespaced (print $namespaced ".svc") (print $namespaced ".svc.cluster.local") -}}

{{- $server := dict "http" "0.0.0.0:8750" "grpc" "0.0.0.0:8751" "unsafe_plaintext" .Values.unsafePlaintext -}}
{{- $_ := set $server "public_url" (.Values.publicUrl | default (printf "%s://%s.svc:8750" $scheme $namespaced)) -}}
{{- $_ := set $server "allowed_hosts" (concat $hosts (dig "server" "allowed_hosts" list .Values.config)) -}}
{{- if not .Values.unsafePlaintext -}}
{{- $_ := set $server "tls_cert" "/etc/sluicegate/tls/tls.crt" -}}
{{- $_ := set $server "tls_key" "/etc/sluicegate/tls/tls.key" -}}
{{- end -}}

{{- $runners := dict
      "address" (printf "dns:///%s-runner.%s.svc:8752" $name .Release.Namespace)
      "server_name" "sluicegate-runner"
      "ca" "/etc/sluicegate/identity/ca.crt"
      "certificate" "/etc/sluicegate/identity/tls.crt"
      "key" "/etc/sluicegate/identity/tls.key" -}}

{{- mustMergeOverwrite (deepCopy .Values.config) (dict
      "policy_dir" "/etc/sluicegate/policy"
      "keys_dir" "/etc/sluicegate/keys"
      "state_dir" "/tmp/state"
      "database_url" "${DATABASE_URL}"
      "server" $server
      "sandbox" (dict "runners" $runners)) | toToml -}}
{{- end }}

{{/* Runners never learn of the services, the keys or the database. */}}
{{- define "sluicegate.toml.runner" -}}
{{- dict "sandbox" (omit .Values.config.sandbox "runners") | toToml -}}
{{- end }}
