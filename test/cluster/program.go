package cluster

import "context"

// Program is any child that must not outlive the cluster, run with exactly the arguments that it is given.
type Program struct{ process *process }

// StartProgram does not wait for it to be ready. Each name has one log. The environment is added to this process's.
func (c *Cluster) StartProgram(name, path string, args []string, env ...string) (*Program, error) {
	p, err := c.spawn(name, path, args, env...)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.components[name] = p
	return &Program{p}, nil
}

// Stop sends SIGTERM and waits. It is an error if the program does not exit with status 0.
func (p *Program) Stop(ctx context.Context) error { return p.process.terminate(ctx) }

// Kill sends SIGKILL and waits until the process is gone.
func (p *Program) Kill() { p.process.kill() }

// Log returns everything that the program has printed.
func (p *Program) Log() string { return readLog(p.process.log) }
