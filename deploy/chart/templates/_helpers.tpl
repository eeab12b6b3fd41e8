{{- define "sluicegate.name" -}}
{{- $name := contains "sluicegate" .Release.Name | ternary .Release.Name (print .Release.Name "-sluicegate") -}}
{{- $name | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{/* The templates below take (list $ "gateway") or (list $ "runner"). */}}

{{- define "sluicegate.selector" -}}
app.kubernetes.io/name: sluicegate
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "sluicegate.metadata" -}}
{{- $ := first . -}}
name: {{ include "sluicegate.name" $ }}-{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "sluicegate.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $.Release.Service }}
{{- end }}

{{/* A Deployment, up to its pod's containers. */}}
{{- define "sluicegate.deployment" -}}
{{- $ := first . -}}
{{- $own := index $.Values (last .) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "sluicegate.metadata" . | nindent 2 }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "sluicegate.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "sluicegate.selector" . | nindent 8 }}
      annotations:
        checksum/config: {{ include (print "sluicegate.toml." (last .)) $ | sha256sum | quote }}
        {{- with $own.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Long enough for running scripts to finish.
      terminationGracePeriodSeconds: {{ add ($.Values.config.sandbox.timeout_seconds | default 60 | int) 30 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      nodeSelector: {{ toJson $own.nodeSelector }}
      tolerations: {{ toJson $own.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "sluicegate.selector" . | nindent 14 }}
{{- end }}

{{- define "sluicegate.container" -}}
{{- $ := first . -}}
name: {{ last . }}
image: {{ print $.Values.image.repository ":" ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $.Values.image.pullPolicy }}
resources: {{ toJson (index $.Values (last .)).resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}
