package cluster

import _ "embed"

// These annotations tell the simulated kubelet how a pod behaves. They may be edited on a live pod.
// Without them a pod is ready at once, goes at once when deleted, and succeeds at once if it belongs to a Job.
// Package fixture has an option for each.
const (
	// ReadyAfterAnnotation is how long the pod stays Pending on its node, as a Go duration.
	ReadyAfterAnnotation = "kubelet.test/ready-after"
	// UnreadyAnnotation, while "true", keeps a running pod from being ready.
	UnreadyAnnotation = "kubelet.test/unready"
	// StopAfterAnnotation is how long a deleted pod stays Terminating, as a Go duration.
	StopAfterAnnotation = "kubelet.test/stop-after"
	// StuckAnnotation, while "true", keeps a deleted pod Terminating.
	StuckAnnotation = "kubelet.test/stuck"
	// OutcomeAnnotation is the phase that the pod ends up in: Succeeded, Failed or Running.
	OutcomeAnnotation = "kubelet.test/outcome"
	// FinishAfterAnnotation is how long the pod runs before it succeeds or fails, as a Go duration.
	FinishAfterAnnotation = "kubelet.test/finish-after"
)

// DeadLabel on a node stops its simulated kubelet: pods there neither start nor finish terminating.
const DeadLabel = "kubelet.test/dead"

//go:embed kubelet.yaml
var kubeletStages []byte
