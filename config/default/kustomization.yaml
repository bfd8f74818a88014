# The one source of every install: make generate derives install.yaml, the chart and the OLM bundle from it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespaces.yaml
- ../crd
- ../rbac
- ../roles
- ../manager
labels:
- pairs:
    app.kubernetes.io/name: taintkeeper
