[[ .Header -]]
apiVersion: v2
name: taintkeeper
description: [[ .Summary ]]
type: application
version: [[ .Version ]]
appVersion: [[ .Tag ]]
# The suffix admits versions such as 1.30.2-eks-1.
kubeVersion: ">=1.30.0-0"
home: [[ .Homepage ]]
