package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/yaml"
)

// options describes a release whose programs are their own paths, so that a test can tell them apart.
func options(t *testing.T, registry string) distOptions {
	o := distOptions{
		root: root, out: t.TempDir(), binaries: t.TempDir(), registry: registry, version: "v1.2.3",
		downloadURL:    "https://downloads.example.com/v1.2.3",
		imagePlatforms: []string{"linux/amd64", "linux/arm64"}, pluginPlatforms: []string{"darwin/arm64", "windows/amd64"},
	}
	programs := files{}
	for _, name := range []string{"linux/amd64/taintkeeper", "linux/arm64/taintkeeper",
		"darwin/arm64/kubectl-taintkeeper", "windows/amd64/kubectl-taintkeeper.exe"} {
		programs[name] = []byte(name)
	}
	NewWithT(t).Expect(programs.write(o.binaries)).To(Succeed())
	return o
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(o distOptions, name string) []byte { return must(os.ReadFile(filepath.Join(o.out, name))) }

func unpack(stream io.Reader) (contents files, modes map[string]int64) {
	contents, modes = files{}, map[string]int64{}
	archive := tar.NewReader(stream)
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		if header.Typeflag == tar.TypeReg {
			contents[header.Name], modes[header.Name] = must(io.ReadAll(archive)), header.Mode
		}
	}
	return contents, modes
}

func pull(g Gomega, image, architecture string) (v1.Config, files, map[string]int64) {
	pulled := must(remote.Image(must(name.ParseReference(image)), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture})))
	g.Expect(validate.Image(pulled)).To(Succeed())
	contents, modes := unpack(mutate.Extract(pulled))
	return must(pulled.ConfigFile()).Config, contents, modes
}

func TestPushedCatalogLeadsToTheBundleAndOnToTheOperator(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	o := options(t, server.Listener.Addr().String()+"/team")
	g.Expect(dist(o)).To(Succeed())
	g.Expect(push(o.out)).To(Succeed())

	for _, architecture := range []string{"amd64", "arm64"} {
		config, contents, _ := pull(g, o.registry+"/taintkeeper-catalog:v1.2.3", architecture)
		configs := config.Labels["operators.operatorframework.io.index.configs.v1"]
		entries := must(kio.FromBytes(contents[path.Join(configs[1:], "taintkeeper/catalog.yaml")]))
		g.Expect(entries).To(HaveLen(3))
		stream, offer := must(decode[catalogEntry](entries[1])), must(decode[catalogEntry](entries[2]))
		g.Expect(stream.Entries).To(ConsistOf(channelEntry{offer.Name, "<1.2.3"}))

		config, contents, _ = pull(g, offer.Image, architecture)
		g.Expect(config.Labels).To(HaveKeyWithValue("operators.operatorframework.io.bundle.mediatype.v1", "registry+v1"))
		dir := t.TempDir()
		g.Expect(contents.write(filepath.Join(dir, "bundle"))).To(Succeed())
		bundle := loadBundle(g, dir)
		g.Expect(complaints(bundle)).To(BeEmpty())
		g.Expect(bundle.CSV.Name).To(And(Equal("taintkeeper.v1.2.3"), Equal(offer.Name)))
		g.Expect(bundle.CSV.Annotations).To(HaveKeyWithValue("features.operators.openshift.io/disconnected", "true"))
		operator := bundle.CSV.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Template.Spec.Containers[0].Image
		g.Expect(offer.RelatedImages).To(ContainElement(HaveField("Image", And(Equal(operator), ContainSubstring("@sha256:")))))

		config, contents, modes := pull(g, operator, architecture)
		g.Expect(config).To(And(HaveField("User", "65532:65532"), HaveField("Entrypoint", ConsistOf("/taintkeeper"))))
		g.Expect(string(contents["taintkeeper"])).To(Equal("linux/" + architecture + "/taintkeeper"))
		g.Expect(modes["taintkeeper"]).To(BeEquivalentTo(0o755))
		g.Expect(string(contents["etc/ssl/certs/ca-certificates.crt"])).To(ContainSubstring("BEGIN CERTIFICATE"))
	}
	g.Expect(string(read(o, installFile))).To(ContainSubstring("image: " + o.registry + "/taintkeeper:v1.2.3\n"))
}

func TestKrewManifestMatchesTheArchives(t *testing.T) {
	g, o := NewWithT(t), options(t, "registry.example.com/team")
	g.Expect(dist(o)).To(Succeed())
	var manifest krewManifest
	g.Expect(yaml.UnmarshalStrict(read(o, krewFile), &manifest)).To(Succeed())
	g.Expect(manifest.Spec.Platforms).To(HaveLen(2))
	for _, platform := range manifest.Spec.Platforms {
		name := strings.TrimPrefix(platform.URI, o.downloadURL+"/")
		g.Expect(checksum(read(o, name))).To(Equal(platform.SHA256))
		g.Expect(string(read(o, checksumsFile))).To(ContainSubstring(platform.SHA256 + "  " + name + "\n"))
		contents, modes := unpack(must(gzip.NewReader(bytes.NewReader(read(o, name)))))
		labels := platform.Selector.MatchLabels
		g.Expect(string(contents[platform.Bin])).To(Equal(path.Join(labels["os"], labels["arch"], platform.Bin)))
		g.Expect(modes).To(Equal(map[string]int64{platform.Bin: 0o755, "LICENSE": 0o644}))
	}
}

func TestBuildingAgainGivesTheSameBytesAndLeavesNoOlderRelease(t *testing.T) {
	g, o := NewWithT(t), options(t, "registry.example.com/team")
	g.Expect(dist(o)).To(Succeed())
	sums, images := read(o, checksumsFile), read(o, "images/index.json")
	g.Expect(files{"notes.txt": nil}.write(o.out)).To(Succeed())
	other := o
	other.version = "v9.9.9"
	g.Expect(dist(other)).To(Succeed())
	g.Expect(dist(o)).To(Succeed())
	g.Expect(read(o, checksumsFile)).To(Equal(sums))
	g.Expect(read(o, "images/index.json")).To(Equal(images))
	g.Expect(filepath.Glob(filepath.Join(o.out, "*9.9.9*"))).To(BeEmpty())
	g.Expect(filepath.Join(o.out, "notes.txt")).To(BeAnExistingFile())
}

func TestDistRefusesBadSettingsByName(t *testing.T) {
	for _, test := range []struct {
		change func(*distOptions)
		want   string
	}{
		{func(o *distOptions) { o.version = "1.2.3" }, "VERSION"},
		{func(o *distOptions) { o.version = "v1.2" }, "VERSION"},
		{func(o *distOptions) { o.version = "v1.2.3+build" }, "VERSION"},
		{func(o *distOptions) { o.registry = "https://registry.example.com" }, "REGISTRY"},
		{func(o *distOptions) { o.registry = "team" }, "REGISTRY"},
		{func(o *distOptions) { o.imagePlatforms = nil }, "platform"},
		{func(o *distOptions) { o.imagePlatforms = []string{"linux/s390x"} }, "s390x"},
		{func(o *distOptions) { o.out = o.binaries }, "did not make"},
	} {
		o := options(t, "registry.example.com/team")
		test.change(&o)
		NewWithT(t).Expect(dist(o)).To(MatchError(ContainSubstring(test.want)), "%+v", o)
	}
}
