// Package gitops_test checks what Flux, Argo CD and Prometheus see of the operator.
package gitops_test

import (
	"testing"

	"github.com/taintkeeper/taintkeeper/test/suite"
)

var env = suite.New(suite.Options{})

func TestGitOps(t *testing.T) { suite.Run(t, "GitOps and monitoring") }
