{{- $name := include "sluicegate.name" . }}
{{- $gateway := list $ "gateway" }}
{{- $scheme := .Values.unsafePlaintext | ternary "HTTP" "HTTPS" }}
{{- include "sluicegate.deployment" $gateway }}
      containers:
        - {{ include "sluicegate.container" $gateway | indent 10 | trim }}
          args: [serve]
          env:
            - {name: SLUICEGATE_CONFIG, value: /etc/sluicegate/config/sluicegate.toml}
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: {name: {{ .Values.secrets.database | quote }}, key: url}
          {{- with .Values.secrets.environment }}
          envFrom:
            - secretRef: {name: {{ quote . }}}
          {{- end }}
          ports:
            - {name: http, containerPort: 8750}
            - {name: grpc, containerPort: 8751}
          startupProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Keep accepting until the Service has stopped sending requests here.
            preStop: {sleep: {seconds: 5}}
          volumeMounts:
            - {name: config, mountPath: /etc/sluicegate/config, readOnly: true}
            - {name: policy, mountPath: /etc/sluicegate/policy, readOnly: true}
            - {name: keys, mountPath: /etc/sluicegate/keys, readOnly: true}
            - {name: identity, mountPath: /etc/sluicegate/identity, readOnly: true}
            {{- if not .Values.unsafePlaintext }}
            - {name: tls, mountPath: /etc/sluicegate/tls, readOnly: true}
            {{- end }}
            - {name: tmp, mountPath: /tmp}
            {{- range .Values.gateway.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ $name }}-gateway}
        - name: policy
          configMap: {name: {{ .Values.policy.configMap | default (print $name "-policy") | quote }}}
        - name: keys
          secret: {secretName: {{ .Values.secrets.keys | quote }}, defaultMode: 0440}
        - name: identity
          secret: {secretName: {{ .Values.secrets.gatewayIdentity | quote }}, defaultMode: 0440}
        {{- if not .Values.unsafePlaintext }}
        - name: tls
          secret: {secretName: {{ .Values.secrets.tls | quote }}, defaultMode: 0440}
        {{- end }}
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
        {{- range .Values.gateway.volumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "sluicegate.metadata" $gateway | nindent 2 }}
  annotations: {{ toJson .Values.gateway.service.annotations }}
spec:
  type: {{ .Values.gateway.service.type }}
  selector:
    {{- include "sluicegate.selector" $gateway | nindent 4 }}
  ports:
    - {name: {{ lower $scheme }}, port: 8750, targetPort: http}
    - {name: rpc, port: 8751, targetPort: grpc}
