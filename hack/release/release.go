package main

import (
	"fmt"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/google/go-containerregistry/pkg/name"
)

// release says which version is being described, and where its images live.
type release struct {
	registry string
	version  semver.Version
}

func newRelease(registry, version string) (release, error) {
	parsed, err := semver.Parse(strings.TrimPrefix(version, "v"))
	if err != nil || version != "v"+parsed.String() || len(parsed.Build) > 0 || version != strings.ToLower(version) {
		return release{}, fmt.Errorf("VERSION is %q: write it like v1.2.3 or v1.2.3-rc.1, in lower case and with no +", version)
	}
	r := release{registry: strings.TrimSuffix(registry, "/"), version: parsed}
	// The library takes the scheme of a URL for a host.
	if _, err := name.NewTag(r.image(project), name.StrictValidation); err != nil || strings.Contains(registry, "//") {
		return release{}, fmt.Errorf("REGISTRY is %q: write a host and a path in lower case, like registry.example.com/taintkeeper", registry)
	}
	return r, nil
}

// release returns the one that the Deployment's image names.
func (s *source) release() (release, error) {
	image := s.deployment.Spec.Template.Spec.Containers[0].Image
	registry, version, found := strings.Cut(image, "/"+project+":")
	if !found {
		return release{}, fmt.Errorf("the image in config/manager is %q: write REGISTRY/%s:VERSION", image, project)
	}
	return newRelease(registry, version)
}

func (r release) tag() string                   { return "v" + r.version.String() }
func (r release) repository(name string) string { return r.registry + "/" + name }
func (r release) image(name string) string      { return r.repository(name) + ":" + r.tag() }
