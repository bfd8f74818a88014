package install_test

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("The programs", func() {
	It("know their version, and need no library on the host", func(ctx SpecContext) {
		Expect(run(exec.CommandContext(ctx, operatorBinary, "--version"))).To(Equal(version + "\n"))
		Expect(run(exec.CommandContext(ctx, pluginBinary, "--version"))).To(ContainSubstring(version))
		if runtime.GOOS == "linux" {
			program := suite.Must(elf.Open(operatorBinary))
			defer program.Close()
			Expect(program.Progs).NotTo(ContainElement(HaveField("Type", elf.PT_INTERP)))
		}
	})

	It("include a plugin that go install can fetch from Git, outside the checkout", func(ctx SpecContext) {
		const module = "github.com/taintkeeper/taintkeeper"
		setting := func(name string) string { return strings.TrimSpace(run(exec.CommandContext(ctx, "go", "env", name))) }
		run(env.Command(ctx, "go", "mod", "download"))
		dir := GinkgoT().TempDir()
		// The flags are those of make dist, whose compiled packages this reuses.
		install := exec.CommandContext(ctx, "go", "install", "-trimpath", "-modcacherw", module+"/cmd/kubectl-taintkeeper@main")
		install.Dir = dir
		install.Env = append(install.Environ(), "CGO_ENABLED=0", "GOBIN="+dir,
			// A module cache of its own keeps the snapshot out of the user's, which serves the dependencies.
			"GOMODCACHE="+filepath.Join(dir, "modules"), "GOSUMDB=off", "GONOPROXY="+module,
			"GOPROXY=file://"+filepath.Join(setting("GOMODCACHE"), "cache", "download"),
			"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url.file://"+repository+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
		run(install)
		Expect(run(exec.CommandContext(ctx, filepath.Join(dir, "kubectl-taintkeeper"), "--help"))).To(ContainSubstring("purge"))
	})
})
