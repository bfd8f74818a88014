package main

import (
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/taintkeeper/taintkeeper/test/promises"
)

func TestPromisesHoldThroughAShortRoundOfFaults(t *testing.T) {
	g := NewWithT(t)
	log.SetLogger(logr.Discard())
	counts, err := run(t.Context(), options{seed: 1, rounds: 1, faults: 30, lag: promises.DefaultLag}, t.Output())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(counts.kills).NotTo(BeZero())
	g.Expect(counts.judged.Begun).NotTo(BeZero())
}
