{{- $runner := list $ "runner" }}
{{- include "sluicegate.deployment" $runner }}
      {{- with .Values.runner.runtimeClass.name }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      containers:
        - {{ include "sluicegate.container" $runner | indent 10 | trim }}
          args:
            - runner
            - --listen=0.0.0.0:8752
            - --health=0.0.0.0:8753
            - --config=/etc/sluicegate/config/sluicegate.toml
            - --ca=/etc/sluicegate/identity/ca.crt
            - --certificate=/etc/sluicegate/identity/tls.crt
            - --key=/etc/sluicegate/identity/tls.key
          ports:
            - {name: runner, containerPort: 8752}
            - {name: health, containerPort: 8753}
          startupProbe:
            grpc: {port: 8753}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 90
          livenessProbe:
            tcpSocket: {port: health}
            timeoutSeconds: 5
          readinessProbe:
            grpc: {port: 8753}
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - {name: config, mountPath: /etc/sluicegate/config, readOnly: true}
            - {name: identity, mountPath: /etc/sluicegate/identity, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: {{ include "sluicegate.name" . }}-runner}
        - name: identity
          secret: {secretName: {{ .Values.secrets.runnerIdentity | quote }}, defaultMode: 0440}
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
---
# Headless, so that gRPC in each gateway sees every runner and balances between them.
apiVersion: v1
kind: Service
metadata:
  {{- include "sluicegate.metadata" $runner | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "sluicegate.selector" $runner | nindent 4 }}
  ports:
    - {name: runner, port: 8752, targetPort: runner}
---
# Only this release's gateways may connect to a runner, and a runner may connect to nothing.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "sluicegate.metadata" $runner | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "sluicegate.selector" $runner | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              {{- include "sluicegate.selector" (list $ "gateway") | nindent 14 }}
      ports:
        - {port: 8752, protocol: TCP}
{{- if .Values.runner.runtimeClass.create }}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: {{ .Values.runner.runtimeClass.name | quote }}
handler: {{ .Values.runner.runtimeClass.handler | quote }}
{{- end }}
