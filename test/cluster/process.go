package cluster

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
)

// process is one run of a tethered child.
type process struct {
	name string
	log  string
	cmd  *exec.Cmd
	// done is closed once the child has been reaped.
	done      chan struct{}
	signalled atomic.Bool
}

func (c *Cluster) logPath(name string) string { return filepath.Join(c.Dir, name+".log") }

func openLog(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
}

func (c *Cluster) spawn(name, path string, args []string, env ...string) (*process, error) {
	launcher, err := c.tether.launcher(name, path)
	if err != nil {
		return nil, err
	}
	log, err := openLog(c.logPath(name))
	if err != nil {
		return nil, err
	}
	defer closeQuietly(log)

	cmd := exec.Command(launcher, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	p := &process{name: name, log: log.Name(), cmd: cmd, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		_ = cmd.Wait() // The outcome is read from ProcessState.
		// Only the tether's guard is left in the group, with nothing to guard.
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}()
	return p, nil
}

func (p *process) running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

func (p *process) signal(sig syscall.Signal) {
	if p.running() {
		p.signalled.Store(true)
		_ = p.cmd.Process.Signal(sig) // It fails only if the child has just ended.
	}
}

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	<-p.done
}

// terminate asks the child to end, and reports it if it does not end cleanly.
func (p *process) terminate(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	p.signal(syscall.SIGTERM)
	select {
	case <-ctx.Done():
		p.kill()
		return fmt.Errorf("%s did not end on SIGTERM (see %s): %w", p.name, p.log, ctx.Err())
	case <-p.done:
	}
	if !p.cmd.ProcessState.Success() {
		return p.exitError()
	}
	return nil
}

// crashed reports an end that we did not ask for.
func (p *process) crashed() error {
	if p.running() || p.signalled.Load() {
		return nil
	}
	return p.exitError()
}

func (p *process) exitError() error {
	return fmt.Errorf("%s ended with %s; the end of %s:\n%s", p.name, p.cmd.ProcessState, p.log, Tail(readLog(p.log), 20))
}

// readLog returns a log's text, which is empty before its process first starts.
func readLog(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// Tail returns the last n lines of a log.
func Tail(log string, n int) string {
	lines := strings.Split(strings.TrimRight(log, "\n"), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}
