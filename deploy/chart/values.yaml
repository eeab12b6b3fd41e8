image:
  repository: sluicegate
  tag: ""  # by default the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: []

# The address that agents use, and the issuer of their tokens. By default the Service's own.
publicUrl: ""

# Serve without TLS, for when a mesh or an ingress adds it. `secrets.tls` is then not needed.
unsafePlaintext: false

# The names of Secrets that you create. The chart makes none, so that none passes through Helm.
secrets:
  database: sluicegate-database  # url
  keys: sluicegate-keys  # token.1.key, checkpoint.1.key, data.1.key, pseudonym.1.key
  tls: sluicegate-tls  # tls.crt, tls.key: what agents connect to
  gatewayIdentity: sluicegate-gateway-identity  # tls.crt, tls.key, and the runners' ca.crt
  runnerIdentity: sluicegate-runner-identity  # tls.crt, tls.key, and the gateways' ca.crt
  environment: ""  # optional: each key becomes a variable of the gateways, for ${NAME}

# Policies are reloaded when the ConfigMap changes. With none, every call is refused.
policy:
  configMap: ""  # one that you manage, in place of `files`
  files: {}  # a file's name, to its text

# sluicegate.toml, as YAML. The chart adds the listeners, folders, database and runners.
# Runners get `sandbox` only.
config:
  sandbox:
    isolation: gvisor-pod  # a runner refuses to start unless its kernel is gVisor
    pool_size: 10
    timeout_seconds: 60
    memory_mb: 256
    max_running: 8
  services: {}

gateway:
  replicas: 2  # the least, when autoscaling
  autoscaling: {enabled: true, maxReplicas: 6, cpuPercent: 70}
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 2Gi}
  service: {type: ClusterIP, annotations: {}}
  # For a CA bundle, or an interceptor's files.
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

runner:
  replicas: 2
  autoscaling: {enabled: true, maxReplicas: 20, cpuPercent: 60}
  # The memory limit must hold `max_running` scripts of `memory_mb` each, and the idle pool.
  resources:
    requests: {cpu: "1", memory: 1Gi}
    limits: {memory: 4Gi}
  runtimeClass:
    name: gvisor
    create: false
    handler: runsc
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
