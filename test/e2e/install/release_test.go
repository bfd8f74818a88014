package install_test

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

const (
	version  = "v9.8.7"
	registry = "registry.example.com/platform"
)

var (
	root, dist, chart, helm string
	// operatorBinary comes out of the image, and pluginBinary out of its archive.
	operatorBinary, pluginBinary string
	// repository is the working tree, committed to a Git repository elsewhere.
	repository string
)

func buildRelease(ctx context.Context) {
	root, helm = suite.Must(cluster.Root()), suite.Must(cluster.Binary(ctx, "helm"))
	dist, repository = GinkgoT().TempDir(), snapshot(ctx)
	host := runtime.GOOS + "/" + runtime.GOARCH
	run(exec.CommandContext(ctx, "make", "-C", root, "dist", "DIST="+dist, "VERSION="+version, "REGISTRY="+registry,
		"IMAGE_PLATFORMS="+host, "PLUGIN_PLATFORMS="+host))
	chart = filepath.Join(dist, "taintkeeper-"+version[1:]+".tgz")
	operatorBinary = extract(operatorLayer(), "taintkeeper")
	pluginBinary = extract(filepath.Join(dist, "kubectl-taintkeeper_"+version+"_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"), "kubectl-taintkeeper")

	for _, folder := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"} {
		GinkgoT().Setenv(folder, GinkgoT().TempDir())
	}
}

func snapshot(ctx context.Context) string {
	dir := GinkgoT().TempDir()
	git := func(args ...string) {
		cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir=" + filepath.Join(dir, ".git")}, args...)...)
		cmd.Dir = root
		cmd.Env = append(cmd.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		run(cmd)
	}
	git("init", "--initial-branch=main")
	git("--work-tree="+root, "add", "--all")
	git("--work-tree="+root, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=Snapshot")
	return dir
}

// operatorLayer follows the OCI layout from its index to the operator's index, manifest and one layer.
func operatorLayer() string {
	type descriptor struct {
		Digest      string
		Annotations map[string]string
	}
	read := func(path string) (node struct{ Manifests, Layers []descriptor }) {
		Expect(json.Unmarshal(suite.Must(os.ReadFile(path)), &node)).To(Succeed())
		return node
	}
	blob := func(d descriptor) string {
		return filepath.Join(dist, "images", "blobs", strings.Replace(d.Digest, ":", "/", 1))
	}
	image := read(filepath.Join(dist, "images", "index.json")).Manifests[0]
	Expect(image.Annotations).To(ContainElement(registry + "/taintkeeper:" + version))
	return blob(read(blob(read(blob(image)).Manifests[0])).Layers[0])
}

// extract copies one file, with its mode, out of a gzipped tar archive.
func extract(archive, name string) string {
	file := suite.Must(os.Open(archive))
	defer file.Close()
	entries := tar.NewReader(suite.Must(gzip.NewReader(file)))
	for {
		if header := suite.Must(entries.Next()); header.Name == name {
			path := filepath.Join(GinkgoT().TempDir(), name)
			Expect(os.WriteFile(path, suite.Must(io.ReadAll(entries)), header.FileInfo().Mode())).To(Succeed())
			return path
		}
	}
}
