package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// OperatorBinaryVariable names the environment variable that points at a prebuilt operator.
const OperatorBinaryVariable = "TAINTKEEPER_BINARY"

// Root returns the repository's root folder, found from the working directory.
func Root() (string, error) {
	gomod, err := output(exec.Command("go", "env", "GOMOD"))
	if err != nil {
		return "", err
	}
	if gomod = strings.TrimSpace(gomod); filepath.Base(gomod) != "go.mod" {
		return "", errors.New("the local cluster must be started from inside the repository")
	}
	return filepath.Dir(gomod), nil
}

// Binary returns the path of etcd, kwok, kubectl or a kube-* server: the one in KUBEBUILDER_ASSETS
// if there is one, else the pinned one, which make builds on first use.
func Binary(ctx context.Context, name string) (string, error) {
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		// A mistyped folder must not pass for a run against another version.
		if _, err := os.Stat(assets); err != nil {
			return "", fmt.Errorf("KUBEBUILDER_ASSETS: %w", err)
		}
		if path, err := exec.LookPath(filepath.Join(assets, name)); err == nil {
			return filepath.Abs(path)
		}
	}
	root, err := Root()
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "make", "--silent", "--no-print-directory", "-C", root, "which-"+name)
	cmd.Stderr = os.Stderr
	path, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("asking make for %s: %w", name, err)
	}
	return strings.TrimSpace(string(path)), nil
}

// Build compiles a main package of this repository, such as "./cmd/kubectl-taintkeeper", into bin/name
// and returns the path. It is quick when the binary is current, and safe beside other suites.
func Build(ctx context.Context, name, pkg string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	bin := filepath.Join(root, "bin")
	if err := os.MkdirAll(bin, 0o750); err != nil {
		return "", err
	}
	lock, err := os.Open(bin)
	if err != nil {
		return "", err
	}
	defer closeQuietly(lock)
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", fmt.Errorf("locking %s: %w", bin, err)
	}
	path := filepath.Join(bin, name)
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-C", root, "-buildvcs=false", "-o", path, pkg)); err != nil {
		return "", err
	}
	return path, dependOnSources(root)
}

// BuildPlugin is Build for the kubectl plugin.
func BuildPlugin(ctx context.Context) (string, error) {
	return Build(ctx, "kubectl-taintkeeper", "./cmd/kubectl-taintkeeper")
}

// dependOnSources lists every folder of the repository. The go command notes what a test reads,
// and so will not replay a cached pass after an edit to a program that the test runs but does not import.
func dependOnSources(root string) error {
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return filepath.SkipDir
		}
		return err
	})
}

func operatorBinary(ctx context.Context) (string, error) {
	if path := os.Getenv(OperatorBinaryVariable); path != "" {
		return filepath.Abs(path)
	}
	return Build(ctx, "taintkeeper", ".")
}
