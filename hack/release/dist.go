package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
)

const checksumsFile = "checksums.txt"

type distOptions struct {
	root, out, binaries             string
	registry, version, downloadURL  string
	imagePlatforms, pluginPlatforms []string
}

// distribution is a release being built.
type distribution struct {
	distOptions
	release release
	source  *source
	license []byte
}

func dist(o distOptions) (err error) {
	if o.out == "" || len(o.imagePlatforms) == 0 {
		return errors.New("dist needs an output folder and at least one platform for the image")
	}
	d := &distribution{distOptions: o}
	if d.release, err = newRelease(o.registry, o.version); err != nil {
		return err
	}
	if d.source, err = load(o.root); err != nil {
		return err
	}
	if d.license, err = os.ReadFile(filepath.Join(o.root, "LICENSE")); err != nil {
		return err
	}
	downloads, err := d.downloads()
	if err != nil {
		return err
	}
	if err := removeEarlier(o.out); err != nil {
		return err
	}
	downloads[checksumsFile] = downloads.checksums()
	if err := downloads.write(o.out); err != nil {
		return err
	}
	return d.writeImages()
}

// removeEarlier clears the folder of the last release, and refuses one that holds anything else.
func removeEarlier(out string) error {
	if entries, _ := os.ReadDir(out); len(entries) == 0 {
		return nil
	}
	sums, err := os.ReadFile(filepath.Join(out, checksumsFile))
	if err != nil {
		return fmt.Errorf("%s holds files that dist did not make: empty it, or choose another DIST", out)
	}
	errs := []error{os.RemoveAll(filepath.Join(out, imagesFolder)), os.RemoveAll(filepath.Join(out, "bundle"))}
	for line := range strings.Lines(string(sums)) {
		if _, name, found := strings.Cut(strings.TrimSpace(line), "  "); found && filepath.IsLocal(name) {
			errs = append(errs, os.RemoveAll(filepath.Join(out, name)))
		}
	}
	return errors.Join(errs...)
}

// downloads are the files that a release page would offer.
func (d *distribution) downloads() (files, error) {
	all, err := manifests(d.source, d.release)
	if err != nil {
		return nil, err
	}
	chart, err := newChart(d.source, d.release)
	if err != nil {
		return nil, err
	}
	if all[project+"-"+d.release.version.String()+".tgz"], err = (files{}).add(project, chart).tarGz(); err != nil {
		return nil, err
	}
	plugin, err := d.plugin()
	return all.add("", plugin), err
}

// binary reads a built program.
func (d *distribution) binary(platform, name string) (v1.Platform, []byte, error) {
	system, architecture, _ := strings.Cut(platform, "/")
	program, err := os.ReadFile(filepath.Join(d.binaries, system, architecture, name))
	return v1.Platform{OS: system, Architecture: architecture}, program, err
}

// writeImages builds the operator, then the bundle that names it by digest, then the catalog that names the bundle.
func (d *distribution) writeImages() error {
	images, err := layout.Write(filepath.Join(d.out, imagesFolder), empty.Index)
	if err != nil {
		return err
	}
	var operators []content
	var architectures []string
	for _, name := range d.imagePlatforms {
		platform, program, err := d.binary(name, project)
		if err != nil {
			return err
		}
		architectures = append(architectures, platform.Architecture)
		operators = append(operators, content{platform, files{
			project: program, "licenses/LICENSE": d.license, "etc/ssl/certs/ca-certificates.crt": rootCertificates(),
		}})
	}
	// OLM runs the bundle and the catalog as pods, so each needs an entry for every platform.
	everywhere := func(same files) (contents []content) {
		for _, operator := range operators {
			contents = append(contents, content{operator.platform, same})
		}
		return contents
	}
	operator, err := d.addImage(images, project, operators, project, map[string]string{
		"org.opencontainers.image.source": homepage, "org.opencontainers.image.version": d.version,
		"org.opencontainers.image.licenses": "Apache-2.0", "org.opencontainers.image.description": summary,
	})
	if err != nil {
		return err
	}
	bundle, err := newBundle(d.source, d.release, operator, architectures)
	if err != nil {
		return err
	}
	bundleImage, err := d.addImage(images, bundleName, everywhere(bundle.files), "", bundleAnnotations)
	if err != nil {
		return err
	}
	catalog, err := bundle.catalog(bundleImage)
	if err != nil {
		return err
	}
	_, err = d.addImage(images, catalogName, everywhere(files{}.add("configs", catalog)), "",
		map[string]string{"operators.operatorframework.io.index.configs.v1": "/configs"})
	return errors.Join(err, files{}.add("bundle", bundle.files).add("bundle/catalog", catalog).write(d.out))
}

// addImage returns the image's name by digest.
func (d *distribution) addImage(images layout.Path, name string, contents []content, entrypoint string, labels map[string]string) (string, error) {
	index, err := newIndex(contents, entrypoint, labels)
	if err != nil {
		return "", fmt.Errorf("building the image %s: %w", name, err)
	}
	if err := images.AppendIndex(index, layout.WithAnnotations(map[string]string{refAnnotation: d.release.image(name)})); err != nil {
		return "", err
	}
	digest, err := index.Digest()
	return d.release.repository(name) + "@" + digest.String(), err
}
