apiVersion: apps/v1
kind: Deployment
metadata:
  name: taintkeeper
  namespace: taintkeeper-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: taintkeeper
  template:
    metadata:
      labels:
        # The operator knows its own pods by this label, and evicts them last.
        app.kubernetes.io/name: taintkeeper
    spec:
      serviceAccountName: taintkeeper
      nodeSelector:
        kubernetes.io/os: linux
      # A hard rule would keep a replica that a drain has evicted from starting beside the other.
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        matchLabelKeys: [pod-template-hash]
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: taintkeeper
      # The image names a numeric user. OpenShift picks its own, and refuses a pod that fixes one.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: operator
        # The registry is a placeholder. This line is also the default of REGISTRY and VERSION in make dist.
        image: registry.example.com/taintkeeper/taintkeeper:v0.1.0
        # Settings pass through the environment, since an OLM Subscription can change that and not the arguments.
        args:
        - --leader-elect
        - --namespace=$(POD_NAMESPACE)
        - --work-namespace=$(WORK_NAMESPACE)
        - --metrics-bind-address=:8443
        - --health-probe-bind-address=:8081
        - --prometheus-url=$(PROMETHEUS_URL)
        - --prometheus-token-file=$(PROMETHEUS_TOKEN_FILE)
        - --prometheus-ca-file=$(PROMETHEUS_CA_FILE)
        env:
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: WORK_NAMESPACE
          value: taintkeeper-work
        - name: PROMETHEUS_URL
        - name: PROMETHEUS_TOKEN_FILE
        - name: PROMETHEUS_CA_FILE
        # Follows the limit below, also where a chart value or a Subscription changes it.
        - name: GOMEMLIMIT
          valueFrom:
            resourceFieldRef:
              resource: limits.memory
              divisor: "1"
        # No CPU limit: throttling would delay the webhook, and with it other people's pods.
        resources:
          requests:
            cpu: 20m
            memory: 64Mi
          # Memory follows the nodes and pods that are being emptied. A drain of 1,500 nodes at once needs hundreds of MiB.
          limits:
            memory: 1Gi
        ports:
        - name: metrics
          containerPort: 8443
        - name: health
          containerPort: 8081
        - name: webhook
          containerPort: 9443
        livenessProbe:
          httpGet:
            path: /healthz
            port: health
          timeoutSeconds: 5
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          periodSeconds: 5
          timeoutSeconds: 5
        # The webhook answers until the API servers have seen the pod leave its Service.
        lifecycle:
          preStop:
            sleep:
              seconds: 3
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
