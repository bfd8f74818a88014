package plugin

import (
	"bytes"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/cli-runtime/pkg/genericiooptions"
)

// result is what a command printed, with both streams in order.
type result struct {
	code         int
	stdout, both string
}

type invocation struct {
	// server is empty for a user with no cluster.
	server, stdin string
	// width is that of the terminal, or zero for a pipe.
	width  int
	colour bool
}

func (s *scene) serve(t *testing.T) invocation {
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return invocation{server: server.URL}
}

func (in invocation) run(t *testing.T, args ...string) result {
	t.Helper()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	// Inside a pod, client-go would take that pod's cluster for want of another.
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv("KUBERNETES_MASTER", "")
	var stdout, both bytes.Buffer
	streams := genericiooptions.IOStreams{In: strings.NewReader(in.stdin), Out: io.MultiWriter(&stdout, &both), ErrOut: &both}
	a := newApp(Env{IOStreams: streams, Now: func() time.Time { return now }})
	a.out.Width, a.errs.Width, a.out.Colour = in.width, in.width, in.colour
	code := a.run(t.Context(), slices.Concat(args, []string{"--kubeconfig", kubeconfig, "--server", in.server}))
	return result{code, stdout.String(), regexp.MustCompile(`http://127\.0\.0\.1:\d+`).ReplaceAllString(both.String(), "http://127.0.0.1:6443")}
}
