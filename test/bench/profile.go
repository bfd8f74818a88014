package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/google/pprof/profile"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// profile starts profiling the operator, if that was asked for. save ends it and writes the files.
func (t *trial) profile(ctx context.Context, r *row) (save func() error) {
	if t.operator == nil || t.bench.profileDir == "" {
		return func() error { return nil }
	}
	base := "http://" + t.profiler + "/debug/pprof/"
	jobCtx, jobDone := context.WithCancel(ctx)
	parts := make(chan []*profile.Profile)
	go func() { parts <- sampleCPU(ctx, base, jobCtx.Done()) }()

	return func() error {
		jobDone()
		cpu, err := profile.Merge(<-parts)
		if err != nil {
			return fmt.Errorf("profiling the operator: %w", err)
		}
		var encoded bytes.Buffer
		heap, err := cluster.Fetch(ctx, base+"heap?gc=1")
		if err := errors.Join(err, cpu.Write(&encoded), os.MkdirAll(t.bench.profileDir, 0o750)); err != nil {
			return err
		}
		name := notInFileName.ReplaceAllString(fmt.Sprintf("%s %s %d", r.workload, r.label, len(r.values)+1), "-")
		path := filepath.Join(t.bench.profileDir, name)
		return errors.Join(os.WriteFile(path+".cpu.pprof", encoded.Bytes(), 0o600), os.WriteFile(path+".heap.pprof", heap, 0o600))
	}
}

// sampleCPU takes profiles back to back, because each must be given its length in advance.
func sampleCPU(ctx context.Context, base string, done <-chan struct{}) (parts []*profile.Profile) {
	for {
		if part, err := fetchProfile(ctx, base+"profile?seconds=3"); err == nil {
			parts = append(parts, part)
		} else {
			// Some workloads restart the operator.
			time.Sleep(20 * time.Millisecond)
		}
		select {
		case <-done:
			return parts
		default:
		}
	}
}

func fetchProfile(ctx context.Context, url string) (*profile.Profile, error) {
	data, err := cluster.Fetch(ctx, url)
	if err != nil {
		return nil, err
	}
	return profile.ParseData(data)
}
