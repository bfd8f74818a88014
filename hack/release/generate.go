package main

import (
	"os"
	"path/filepath"
)

// generatedFolders hold nothing but generated files.
var generatedFolders = []string{"bundle", "config/chart"}

func generate(root string) error {
	all, err := generated(root)
	if err != nil {
		return err
	}
	for _, folder := range generatedFolders {
		if err := os.RemoveAll(filepath.Join(root, folder)); err != nil {
			return err
		}
	}
	return all.write(root)
}

// generated returns every committed file that derives from config/.
func generated(root string) (files, error) {
	s, err := load(root)
	if err != nil {
		return nil, err
	}
	r, err := s.release()
	if err != nil {
		return nil, err
	}
	all, err := manifests(s, r)
	if err != nil {
		return nil, err
	}
	chart, err := newChart(s, r)
	if err != nil {
		return nil, err
	}
	bundle, err := newBundle(s, r, r.image(project), []string{"amd64", "arm64"})
	if err != nil {
		return nil, err
	}
	catalog, err := bundle.catalog(r.image(bundleName))
	if err != nil {
		return nil, err
	}
	return files{
		"config/install.yaml":  all[installFile],
		"config/olm/work.yaml": all[workFile],
		"docs/api.md":          apiReference(s.crds),
	}.add("config/chart", chart).add("bundle", bundle.files).add("bundle/catalog", catalog), nil
}

const (
	installFile = "install.yaml"
	workFile    = "olm-work.yaml"
)

// manifests are the files that people give to kubectl apply.
func manifests(s *source, r release) (files, error) {
	install, err := installYAML(s, r)
	if err != nil {
		return nil, err
	}
	work, err := s.objects.where(isWork).yaml()
	const purpose = "# The work namespace, which a bundle cannot bring. If OLM put the operator elsewhere, change the subject's namespace.\n"
	return files{installFile: install, workFile: []byte(generatedHeader + purpose + work)}, err
}
