package main

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	roots "golang.org/x/crypto/x509roots/fallback/bundle"
)

const (
	// imageUser is numeric, so that a kubelet can tell that it is not root.
	imageUser = "65532:65532"
	// imagesFolder, under the output folder, is an OCI layout. Its entries carry their full names in refAnnotation.
	imagesFolder  = "images"
	refAnnotation = "org.opencontainers.image.ref.name"
)

// content is what an image holds on one platform. There is no base image.
type content struct {
	platform v1.Platform
	files    files
}

// newIndex builds an image for each platform. The entry point, if there is one, is a file at the root.
func newIndex(contents []content, entrypoint string, labels map[string]string) (v1.ImageIndex, error) {
	config := v1.Config{User: imageUser, Labels: labels}
	if entrypoint != "" {
		config.Entrypoint = []string{"/" + entrypoint}
	}
	var index v1.ImageIndex = empty.Index
	for _, c := range contents {
		packed, err := c.files.layer(entrypoint)
		if err != nil {
			return nil, err
		}
		image, err := newImage(c.platform, config, packed)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Platform: &c.platform})
	}
	return index, nil
}

func newImage(platform v1.Platform, config v1.Config, packed []byte) (v1.Image, error) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, Created: v1.Time{Time: epoch},
		Config: config, RootFS: v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// rootCertificates lets gates ask a Prometheus that has a public certificate.
func rootCertificates() []byte {
	var certificates []byte
	for root := range roots.Roots() {
		// A PEM file cannot say that a root is trusted only in part.
		if root.Constraint == nil {
			certificates = append(certificates, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return certificates
}

// push sends the images in the order in which they were built, so that none names one that is not there yet.
// It logs in as docker and podman do, from their configuration files.
func push(out string) error {
	images, err := layout.ImageIndexFromPath(filepath.Join(out, imagesFolder))
	if err != nil {
		return fmt.Errorf("reading the images (run make dist first): %w", err)
	}
	list, err := images.IndexManifest()
	if err != nil {
		return err
	}
	for _, entry := range list.Manifests {
		tag, err := name.NewTag(entry.Annotations[refAnnotation], name.StrictValidation)
		if err != nil {
			return err
		}
		index, err := images.ImageIndex(entry.Digest)
		if err != nil {
			return err
		}
		if err := remote.WriteIndex(tag, index, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
			return fmt.Errorf("pushing %s: %w", tag, err)
		}
		fmt.Printf("%s@%s\n", tag, entry.Digest)
	}
	return nil
}
