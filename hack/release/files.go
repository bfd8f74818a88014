package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// files holds contents by slash-separated path.
type files map[string][]byte

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

// add puts other's files under a folder.
func (f files) add(folder string, other files) files {
	for name, content := range other {
		f[path.Join(folder, name)] = content
	}
	return f
}

func (f files) write(dir string) error {
	for name, content := range f {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// checksums is what sha256sum --check reads.
func (f files) checksums() []byte {
	var out bytes.Buffer
	for _, name := range f.names() {
		fmt.Fprintf(&out, "%s  %s\n", checksum(f[name]), name)
	}
	return out.Bytes()
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// epoch dates every archive and image, so that the same input gives the same bytes.
var epoch = time.Unix(0, 0).UTC()

// tarGz packs the files, which any user may read. Those named as executables any user may run.
func (f files) tarGz(executables ...string) ([]byte, error) { return f.pack(nil, executables) }

// layer is tarGz with an entry for each folder, whose permissions a container runtime would otherwise choose.
func (f files) layer(executables ...string) ([]byte, error) {
	folders := map[string]bool{}
	for name := range f {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			folders[folder+"/"] = true
		}
	}
	return f.pack(slices.Sorted(maps.Keys(folders)), executables)
}

func (f files) pack(folders, executables []string) ([]byte, error) {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	for _, name := range append(folders, f.names()...) {
		header := &tar.Header{Name: name, Mode: 0o644, Size: int64(len(f[name])), ModTime: epoch}
		if strings.HasSuffix(name, "/") || slices.Contains(executables, name) {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := io.Copy(archive, bytes.NewReader(f[name])); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), zipped.Close())
	return out.Bytes(), err
}
