package cluster

import (
	"context"
	"fmt"
	"syscall"
)

// RestartControllerManager kills the controller manager and starts another, which has lost its timers.
func (c *Cluster) RestartControllerManager(ctx context.Context) error {
	old := c.component("kube-controller-manager")
	old.kill()
	return c.startComponent(ctx, old.name, old.cmd.Args[1:])
}

// RestartAPIServer kills the API server, starts another on the same port and waits until it is ready.
// Every watch breaks, and none can be resumed.
func (c *Cluster) RestartAPIServer(ctx context.Context) error {
	scheduler := c.component("kube-scheduler")
	if scheduler == nil {
		return c.replaceAPIServer(ctx)
	}
	// The scheduler exits if it lists pods again and finds that a StatefulSet's has moved, and no kubelet would start it.
	scheduler.kill()
	if err := c.replaceAPIServer(ctx); err != nil {
		return err
	}
	return c.startComponent(ctx, scheduler.name, scheduler.cmd.Args[1:])
}

func (c *Cluster) replaceAPIServer(ctx context.Context) error {
	const name = "kube-apiserver"
	defer c.outages.begin("")()
	pid, args, err := c.tether.lastRun(name)
	if err != nil {
		return err
	}
	c.mu.Lock()
	// Only a server that was started here is a component. The first is envtest's.
	delete(c.components, name)
	c.mu.Unlock()
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		return fmt.Errorf("killing the API server: %w", err)
	}
	never := func() error { return nil }
	if err := await(ctx, "the API server to end", never, func(context.Context) bool { return syscall.Kill(pid, 0) != nil }); err != nil {
		return err
	}
	if err := c.startComponent(ctx, name, args); err != nil {
		return err
	}
	return await(ctx, "the API server", c.component(name).crashed, func(ctx context.Context) bool {
		return c.Clientset.Discovery().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error() == nil
	})
}

func (c *Cluster) component(name string) *process {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.components[name]
}
