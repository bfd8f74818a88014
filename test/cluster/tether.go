package cluster

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// launcherScript becomes the real program, and leaves behind a guard that blocks on the lifeline.
//
// The pipe is first opened for writing too, so that opening it cannot block if the parent is already gone.
// The guard keeps the program's process group alive, so the ID that it kills cannot have been reused.
// envtest runs --help outside a group of its own, where that would not hold.
const launcherScript = `#!/bin/sh
if [ "$1" != --help ]; then
	(
		trap '' HUP INT TERM
		exec 3<>%[1]s 4<%[1]s 3>&-
		read -r _ <&4
		kill -KILL $$
		rm -rf %[2]s
	) >/dev/null 2>&1 &
	printf '%%s\n' $$ "$@" >%[4]s
fi
exec %[3]s "$@"
`

// tether ties child processes to this one. It holds the only writing end of a named pipe, which the kernel closes
// however we end, SIGKILL included. A signal handler could not do that, and macOS has no parent-death signal.
type tether struct {
	dir      string
	lifeline *os.File
	// scratch is a folder that goes with the processes. It is for etcd's data, which is large.
	scratch string
}

func newTether(dir string) (*tether, error) {
	path := filepath.Join(dir, "lifeline")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, fmt.Errorf("making %s: %w", path, err)
	}
	lifeline, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	return &tether{dir: dir, lifeline: lifeline, scratch: filepath.Join(dir, "etcd-data")}, nil
}

// launcher writes a script that runs the program at path until the tether is cut.
// Start it in a process group of its own.
func (t *tether) launcher(name, path string) (string, error) {
	// A child forked while the script is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	script := filepath.Join(t.dir, name+".sh")
	text := fmt.Sprintf(launcherScript, shellQuote(t.lifeline.Name()), shellQuote(t.scratch), shellQuote(path), shellQuote(t.runFile(name)))
	return script, os.WriteFile(script, []byte(text), 0o700)
}

func (t *tether) runFile(name string) string { return filepath.Join(t.dir, name+".run") }

// lastRun returns the process ID and the arguments of a launcher's latest run, which envtest keeps to itself.
func (t *tether) lastRun(name string) (pid int, args []string, err error) {
	text, err := os.ReadFile(t.runFile(name))
	if err != nil {
		return 0, nil, err
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	pid, err = strconv.Atoi(lines[0])
	return pid, lines[1:], err
}

// cut kills every tethered process.
func (t *tether) cut() { closeQuietly(t.lifeline) }

func shellQuote(s string) string {
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// closeQuietly closes something that we have not written to, where a failure loses nothing.
func closeQuietly(c io.Closer) { _ = c.Close() }
