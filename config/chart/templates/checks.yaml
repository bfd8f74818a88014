{{- if and .Values.work.enabled (eq .Values.work.namespace .Release.Namespace) }}
{{- fail "work.namespace is the operator's own, where any Job could run as the operator: choose another" }}
{{- end }}
