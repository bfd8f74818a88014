package main

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

const (
	pluginName = "kubectl-" + project
	// krew requires the manifest to be named for the plugin.
	krewFile = project + ".yaml"
)

type (
	krewManifest struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        metav1.ObjectMeta `json:"metadata"`
		Spec            krewSpec          `json:"spec"`
	}
	krewSpec struct {
		Version          string         `json:"version"`
		Homepage         string         `json:"homepage"`
		ShortDescription string         `json:"shortDescription"`
		Description      string         `json:"description"`
		Platforms        []krewPlatform `json:"platforms"`
	}
	krewPlatform struct {
		Selector metav1.LabelSelector `json:"selector"`
		URI      string               `json:"uri"`
		SHA256   string               `json:"sha256"`
		Bin      string               `json:"bin"`
	}
)

// plugin returns an archive for each platform, and the krew manifest that lists them.
func (d *distribution) plugin() (files, error) {
	all := files{}
	if len(d.pluginPlatforms) == 0 {
		return all, nil
	}
	spec := krewSpec{
		Version: d.version, Homepage: homepage, ShortDescription: "Lease, explain and audit node taints",
		Description: "Taints and drains nodes with an owner, a reason and an end, shows who holds which node, " +
			"and finds stale taints and tolerations. Leases need the Taintkeeper operator.",
	}
	for _, name := range d.pluginPlatforms {
		bin := pluginName
		if strings.HasPrefix(name, "windows/") {
			bin += ".exe"
		}
		platform, program, err := d.binary(name, bin)
		if err != nil {
			return nil, err
		}
		archive := fmt.Sprintf("%s_%s_%s_%s.tar.gz", pluginName, d.version, platform.OS, platform.Architecture)
		if all[archive], err = (files{bin: program, "LICENSE": d.license}).tarGz(bin); err != nil {
			return nil, err
		}
		spec.Platforms = append(spec.Platforms, krewPlatform{
			Selector: metav1.LabelSelector{MatchLabels: map[string]string{"os": platform.OS, "arch": platform.Architecture}},
			URI:      strings.TrimSuffix(d.downloadURL, "/") + "/" + archive, SHA256: checksum(all[archive]), Bin: bin,
		})
	}
	manifest, err := yaml.Marshal(krewManifest{
		APIVersion: "krew.googlecontainertools.github.com/v1alpha2", Kind: "Plugin",
		Metadata: metav1.ObjectMeta{Name: project}, Spec: spec,
	})
	all[krewFile] = manifest
	return all, err
}
