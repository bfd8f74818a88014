// Package view keeps the nodes and leases in memory, parsed once and indexed both ways, for all the loops to read.
package view

// +kubebuilder:rbac:groups="",resources=nodes,verbs=get;list;watch
// +kubebuilder:rbac:groups=taintkeeper.io,resources=nodetaintleases,verbs=get;list;watch
