// Package crd gives programs the generated CRDs, so that they can check an object by the API server's own rules.
package crd

import "embed"

// Bases holds bases/taintkeeper.io_<resource>.yaml for each kind.
//
//go:embed bases/*.yaml
var Bases embed.FS
