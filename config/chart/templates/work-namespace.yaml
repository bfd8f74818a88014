{{/* Generated from config/ by make generate. Do not edit. */}}
{{- if and .Values.work.enabled .Values.work.createNamespace }}
apiVersion: v1
kind: Namespace
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
    pod-security.kubernetes.io/enforce: {{ .Values.work.podSecurity | toJson }}
  name: {{ .Values.work.namespace | toJson }}
  annotations:
    helm.sh/resource-policy: 'keep'
{{- end }}
