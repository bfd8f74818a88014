package plugin

import (
	"slices"
	"strings"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/taintkeeper/taintkeeper/internal/manifest"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// fix mends what it can, and returns the findings that are left.
func (a *app) fix(findings []finding, options auditOptions) (left []finding, failures []error) {
	patches := a.showPatches(findings, options)
	if len(patches) == 0 || options.dryRun {
		return findings, nil
	}
	if printers.IsTerminal(a.In) && !options.yes && !a.confirm("Write "+phrase.Count(len(patches), "file")+"?") {
		return findings, nil
	}
	written := map[*manifest.Object]*manifest.Patch{}
	for _, patch := range patches {
		if err := patch.Write(); err != nil {
			failures = append(failures, err)
			continue
		}
		a.errs.Printf(screen.Green, "%s: mended %s", patch.File.Path, phrase.Count(len(patch.Made), "toleration"))
		for _, change := range patch.Made {
			written[change.Object] = patch
		}
	}
	return slices.DeleteFunc(findings, func(f finding) bool { return f.change != nil && written[f.change.Object] != nil }), failures
}

func (a *app) showPatches(findings []finding, options auditOptions) []*manifest.Patch {
	var files []*manifest.File
	changes := map[*manifest.File][]manifest.Change{}
	for _, f := range findings {
		if f.change == nil {
			continue
		}
		file := f.change.Object.File
		if changes[file] == nil {
			files = append(files, file)
		}
		changes[file] = append(changes[file], *f.change)
	}
	out := a.out
	if options.output.forPrograms() {
		out = a.errs
	}
	var patches []*manifest.Patch
	for _, file := range files {
		patch := file.Mend(changes[file])
		for _, why := range patch.Declined {
			a.warnf("%v", why)
		}
		if len(patch.Made) > 0 {
			patches = append(patches, patch)
			printDiff(out, patch.Diff())
		}
	}
	return patches
}

func printDiff(out *screen.Screen, diff string) {
	styles := map[byte]screen.Style{'-': screen.Red, '+': screen.Green}
	for line := range strings.Lines(diff) {
		out.Verbatim(styles[line[0]], line)
	}
}
