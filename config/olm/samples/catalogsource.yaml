apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata:
  name: taintkeeper
  # Outside OpenShift, the namespace of global catalogs is olm.
  namespace: openshift-marketplace
spec:
  displayName: Taintkeeper
  sourceType: grpc
  # The image that make push wrote to your registry.
  image: registry.example.com/taintkeeper/taintkeeper-catalog:v0.1.0
  grpcPodConfig:
    securityContextConfig: restricted
    # The image holds the catalog and no server, so OLM serves it with its own.
    extractContent:
      catalogDir: /configs
