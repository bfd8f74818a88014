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
	"golang.org/x/sync/errgroup"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// A profiler serves one program's /debug/pprof pages.
type profiler func(ctx context.Context, page string) ([]byte, error)

// profile starts profiling the API server and the operator, if that was asked for. save ends it and writes the files.
func (t *trial) profile(ctx context.Context, r *row) (save func() error) {
	if t.bench.profileDir == "" {
		return func() error { return nil }
	}
	profilers := map[string]profiler{"apiserver": func(ctx context.Context, page string) ([]byte, error) {
		return t.Clientset.CoreV1().RESTClient().Get().RequestURI("/debug/pprof/" + page).DoRaw(ctx)
	}}
	if t.operator != nil {
		profilers["operator"] = func(ctx context.Context, page string) ([]byte, error) {
			return cluster.Fetch(ctx, "http://"+t.profiler+"/debug/pprof/"+page)
		}
	}
	var group errgroup.Group
	done := make(chan struct{})
	for program, p := range profilers {
		name := notInFileName.ReplaceAllString(fmt.Sprintf("%s %s %d %s", r.workload, r.label, len(r.values)+1, program), "-")
		group.Go(func() error { return p.record(ctx, done, filepath.Join(t.bench.profileDir, name)) })
	}
	return func() error {
		close(done)
		return group.Wait()
	}
}

func (p profiler) record(ctx context.Context, done <-chan struct{}, path string) error {
	cpu, err := profile.Merge(p.sampleCPU(ctx, done))
	if err != nil {
		return fmt.Errorf("profiling for %s: %w", path, err)
	}
	var encoded bytes.Buffer
	heap, err := p(ctx, "heap?gc=1")
	if err := errors.Join(err, cpu.Write(&encoded), os.MkdirAll(filepath.Dir(path), 0o750)); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(path+".cpu.pprof", encoded.Bytes(), 0o600), os.WriteFile(path+".heap.pprof", heap, 0o600))
}

// sampleCPU takes profiles back to back, because each must be given its length in advance.
func (p profiler) sampleCPU(ctx context.Context, done <-chan struct{}) (parts []*profile.Profile) {
	for {
		data, _ := p(ctx, "profile?seconds=3")
		if part, err := profile.ParseData(data); err == nil {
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
