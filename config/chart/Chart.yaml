# Generated from config/ by make generate. Do not edit.
apiVersion: v2
name: taintkeeper
description: Gives a node taint an owner, a reason, a safe way on and an end.
type: application
version: 0.1.0
appVersion: v0.1.0
# The suffix admits versions such as 1.30.2-eks-1.
kubeVersion: ">=1.30.0-0"
home: https://github.com/taintkeeper/taintkeeper
