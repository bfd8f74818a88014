{{/* Generated from config/ by make generate. Do not edit. */}}
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
rules:
- apiGroups:
  - ""
  resourceNames:
  - taintkeeper-ages
  resources:
  - configmaps
  verbs:
  - create
  - get
  - patch
- apiGroups:
  - ""
  resourceNames:
  - taintkeeper-webhook-certificate
  resources:
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - taintkeeper
  resources:
  - leases
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - nodes/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - delete
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods/eviction
  verbs:
  - create
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - taintkeeper
  resources:
  - mutatingwebhookconfigurations
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - taintkeeper-exclusive-deny
  - taintkeeper-exclusive-warn
  - taintkeeper-node-annotations
  resources:
  - validatingadmissionpolicies
  - validatingadmissionpolicybindings
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - apps
  resources:
  - daemonsets
  - deployments
  - statefulsets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - bootstrap.cluster.x-k8s.io
  resources:
  - kubeadmconfigtemplates
  verbs:
  - list
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - machinedeployments
  - machinepools
  - machinesets
  verbs:
  - list
- apiGroups:
  - karpenter.sh
  resources:
  - nodepools
  verbs:
  - list
- apiGroups:
  - machine.openshift.io
  resources:
  - machinesets
  verbs:
  - list
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - list
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - taintkeeper-anchor
  resources:
  - clusterroles
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - volumeattachments
  verbs:
  - list
  - watch
- apiGroups:
  - taintkeeper.io
  resources:
  - maintenancewindows
  - taintpolicies
  - tolerationpolicies
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - taintkeeper.io
  resources:
  - maintenancewindows/status
  - nodetaintleases/status
  verbs:
  - update
- apiGroups:
  - taintkeeper.io
  resources:
  - nodetaintleases
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - taintkeeper.io
  resources:
  - taintpolicies/status
  verbs:
  - patch
- apiGroups:
  - taintkeeper.io
  resources:
  - tolerationpolicies/status
  verbs:
  - patch
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-admin
rules:
- apiGroups:
  - taintkeeper.io
  resources:
  - nodetaintleases
  - maintenancewindows
  - taintpolicies
  - tolerationpolicies
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-anchor
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-editor
rules:
- apiGroups:
  - taintkeeper.io
  resources:
  - nodetaintleases
  - maintenancewindows
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - taintkeeper.io
  resources:
  - taintpolicies
  - tolerationpolicies
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-metrics-reader
rules:
- nonResourceURLs:
  - /metrics
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: taintkeeper-viewer
rules:
- apiGroups:
  - taintkeeper.io
  resources:
  - nodetaintleases
  - maintenancewindows
  - taintpolicies
  - tolerationpolicies
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: taintkeeper
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: taintkeeper
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: metrics
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-metrics
  namespace: {{ .Release.Namespace | toJson }}
spec:
  ports:
  - name: metrics
    port: 8443
    targetPort: metrics
  selector:
    app.kubernetes.io/name: taintkeeper
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-webhook
  namespace: {{ .Release.Namespace | toJson }}
spec:
  ports:
  - name: webhook
    port: 443
    targetPort: 9443
  selector:
    app.kubernetes.io/name: taintkeeper
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
spec:
  replicas: {{ .Values.replicas | toJson }}
  selector:
    matchLabels:
      app.kubernetes.io/name: taintkeeper
  template:
    metadata:
      labels:
        app.kubernetes.io/name: taintkeeper
      annotations: {{ .Values.podAnnotations | toJson }}
    spec:
      containers:
      - args: {{ concat (list "--leader-elect" "--namespace=$(POD_NAMESPACE)" "--work-namespace=$(WORK_NAMESPACE)" "--metrics-bind-address=:8443" "--health-probe-bind-address=:8081" "--prometheus-url=$(PROMETHEUS_URL)" "--prometheus-token-file=$(PROMETHEUS_TOKEN_FILE)" "--prometheus-ca-file=$(PROMETHEUS_CA_FILE)") .Values.extraArgs | toJson }}
        env:
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: WORK_NAMESPACE
          value: {{ .Values.work.namespace | toJson }}
        - name: PROMETHEUS_URL
          value: {{ .Values.prometheus.url | toJson }}
        - name: PROMETHEUS_TOKEN_FILE
          value: {{ .Values.prometheus.tokenFile | toJson }}
        - name: PROMETHEUS_CA_FILE
          value: {{ .Values.prometheus.caFile | toJson }}
        - name: GOMEMLIMIT
          valueFrom:
            resourceFieldRef:
              divisor: "1"
              resource: limits.memory
        image: {{ print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) (and .Values.image.digest (print "@" .Values.image.digest)) | toJson }}
        lifecycle:
          preStop:
            sleep:
              seconds: 3
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /healthz
            port: health
          timeoutSeconds: 5
        name: operator
        ports:
        - containerPort: 8443
          name: metrics
        - containerPort: 8081
          name: health
        - containerPort: 9443
          name: webhook
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          periodSeconds: 5
          timeoutSeconds: 5
        resources: {{ .Values.resources | toJson }}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts: {{ .Values.volumeMounts | toJson }}
      nodeSelector: {{ .Values.nodeSelector | toJson }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: taintkeeper
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app.kubernetes.io/name: taintkeeper
        matchLabelKeys:
        - pod-template-hash
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      affinity: {{ .Values.affinity | toJson }}
      tolerations: {{ .Values.tolerations | toJson }}
      priorityClassName: {{ .Values.priorityClassName | toJson }}
      imagePullSecrets: {{ .Values.imagePullSecrets | toJson }}
      volumes: {{ .Values.volumes | toJson }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: taintkeeper
  unhealthyPodEvictionPolicy: AlwaysAllow
