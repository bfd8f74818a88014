package cluster_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// parentVariable turns this test binary into the parent of a cluster, for a spec to end.
const parentVariable = "TAINTKEEPER_TEST_PARENT"

func TestMain(m *testing.M) {
	if kind := os.Getenv(parentVariable); kind != "" {
		actAsParent(cluster.Options{APIServerOnly: kind == "small"})
	}
	m.Run()
}

// actAsParent starts a cluster, prints its folder, and panics when standard input closes.
func actAsParent(options cluster.Options) {
	ctx := context.Background()
	c, err := cluster.Start(ctx, options)
	if err != nil {
		panic(err)
	}
	// The extra argument lets processesOf find the operator.
	if _, err := c.StartOperator(ctx, cluster.OperatorOptions{Args: []string{"--kubeconfig=" + c.Kubeconfig}}); err != nil {
		panic(err)
	}
	fmt.Println(c.Dir)
	_, _ = io.Copy(io.Discard, os.Stdin)
	panic("as go test does at its timeout, in " + c.Dir)
}

// processesOf returns the command lines that name a cluster's folder, as those of all its processes do.
func processesOf(dir string) ([]string, error) {
	out, err := exec.Command("ps", "-A", "-ww", "-o", "command=").Output()
	return slices.DeleteFunc(strings.Split(string(out), "\n"), func(line string) bool { return !strings.Contains(line, dir) }), err
}

var _ = Describe("A cluster", func() {
	DescribeTable("leaves no process and no data behind when its parent",
		func(kind string, programs []string, end func(parent *os.Process, stdin io.Closer) error) {
			parent := exec.Command(os.Args[0])
			parent.Env = append(os.Environ(), parentVariable+"="+kind)
			parent.Stderr = GinkgoWriter
			parent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			stdin, err := parent.StdinPipe()
			Expect(err).NotTo(HaveOccurred())
			stdout, err := parent.StdoutPipe()
			Expect(err).NotTo(HaveOccurred())
			Expect(parent.Start()).To(Succeed())
			line, err := bufio.NewReader(stdout).ReadString('\n')
			Expect(err).NotTo(HaveOccurred())
			dir := strings.TrimSpace(line)
			DeferCleanup(os.RemoveAll, dir)
			for _, program := range append(programs, "/etcd --", "/kube-apiserver --", "--leader-elect=false --metrics") {
				Expect(processesOf(dir)).To(ContainElement(ContainSubstring(program)))
			}
			Expect(filepath.Join(dir, "etcd-data")).To(BeADirectory())

			Expect(end(parent.Process, stdin)).To(Succeed())
			Expect(parent.Wait()).NotTo(Succeed())
			Eventually(processesOf).WithArguments(dir).Should(BeEmpty())
			Expect(filepath.Join(dir, "etcd-data")).NotTo(BeADirectory())
			Expect(filepath.Join(dir, "kube-apiserver.log")).To(BeARegularFile())
		},
		Entry("is killed", "whole", []string{"/kwok --", "/kube-scheduler --", "/kube-controller-manager --"},
			func(p *os.Process, _ io.Closer) error { return p.Kill() }),
		Entry("gets Ctrl-C", "small", nil, func(p *os.Process, _ io.Closer) error { return syscall.Kill(-p.Pid, syscall.SIGINT) }),
		Entry("panics", "small", nil, func(_ *os.Process, stdin io.Closer) error { return stdin.Close() }),
	)

	It("leaves nothing behind when it is stopped", func(ctx SpecContext) {
		c, err := cluster.Start(ctx, cluster.Options{APIServerOnly: true})
		Expect(err).NotTo(HaveOccurred())
		Expect(c.Stop()).To(Succeed())
		Eventually(processesOf).WithArguments(c.Dir).Should(BeEmpty())
		Expect(c.Dir).NotTo(BeADirectory())
	})

	It("prefers KUBEBUILDER_ASSETS, and after a failed start names its logs and leaves no process", func(ctx SpecContext) {
		assets, temp := GinkgoT().TempDir(), GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(assets, "kwok"), []byte("#!/bin/sh\necho out of order\nexit 3\n"), 0o700)).To(Succeed())
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", assets)
		GinkgoT().Setenv("TMPDIR", temp)

		_, err := cluster.Start(ctx, cluster.Options{})
		Expect(err).To(MatchError(And(ContainSubstring("logs are in "+temp), ContainSubstring("out of order"))))
		Eventually(processesOf).WithArguments(temp).Should(BeEmpty())
	})

	It("fails, and keeps its logs, if an operator has panicked", func(ctx SpecContext) {
		binary := filepath.Join(GinkgoT().TempDir(), "operator")
		Expect(os.WriteFile(binary, []byte("#!/bin/sh\necho 'Observed a panic: nil map'\n"), 0o700)).To(Succeed())
		GinkgoT().Setenv(cluster.OperatorBinaryVariable, binary)

		var dir string
		err := cluster.With(ctx, cluster.Options{APIServerOnly: true}, func(c *cluster.Cluster) error {
			dir = c.Dir
			DeferCleanup(os.RemoveAll, dir)
			_, err := c.StartOperator(ctx, cluster.OperatorOptions{})
			Expect(err).To(MatchError(ContainSubstring("ended with exit status 0")))
			return nil
		})
		Expect(err).To(MatchError(And(ContainSubstring("operator-1 panicked"), HaveSuffix(dir))))
		Expect(filepath.Join(dir, "operator-1.log")).To(BeARegularFile())
	})

	It("refuses a KUBEBUILDER_ASSETS that does not exist", func(ctx SpecContext) {
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", filepath.Join(GinkgoT().TempDir(), "mistyped"))
		Expect(cluster.Binary(ctx, "etcd")).Error().To(MatchError(ContainSubstring("KUBEBUILDER_ASSETS")))
	})
})
