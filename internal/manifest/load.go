package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	// Stdin is the path that stands for standard input.
	Stdin = "-"
	// MaxFileSize is the most that one file may hold.
	MaxFileSize = 64 << 20
)

var extensions = []string{".yaml", ".yml", ".json"}

// Load reads files, folders with all that is under them, and standard input. It fails only on a path that it was
// given: whatever is wrong inside a folder is told by the file concerned.
func Load(paths []string, stdin io.Reader) ([]*File, error) {
	var files []*File
	seen := sets.New[string]()
	for _, path := range paths {
		found, err := find(path)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			if !seen.Has(file.target) {
				seen.Insert(file.target)
				files = append(files, file)
			}
		}
	}
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range files {
		readers.Go(func() error {
			if data, err := file.read(stdin); err != nil {
				file.Errors = append(file.Errors, fmt.Errorf("%s: %w", file.Path, err))
			} else {
				file.parse(data)
			}
			return nil
		})
	}
	return files, readers.Wait()
}

func find(root string) ([]*File, error) {
	if root == Stdin {
		return []*File{{Path: "<stdin>", target: Stdin}}, nil
	}
	info, err := os.Stat(root)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; give -f a file, a folder, or - for standard input", root, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return []*File{newFile(root, false)}, nil
	}
	var files []*File
	// With the separator, a link to a folder is entered too.
	root += string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != root && strings.HasPrefix(filepath.Base(path), "."); {
		case err != nil:
			files = append(files, newFile(path, true))
		case entry.IsDir() && hidden:
			return filepath.SkipDir
		case !hidden && slices.Contains(extensions, strings.ToLower(filepath.Ext(path))):
			// A pipe or a device could keep us waiting for ever. A broken link is left for reading to report.
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				files = append(files, newFile(path, true))
			}
		}
		return nil
	})
	return files, err
}

func newFile(path string, inFolder bool) *File {
	file := &File{Path: path, target: path, inFolder: inFolder}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		// The shell's <(command) resolves to a name that cannot be opened.
		if info, err := os.Stat(resolved); err == nil && info.Mode().IsRegular() {
			file.target = resolved
		}
	}
	if absolute, err := filepath.Abs(file.target); err == nil {
		file.target = absolute
	}
	return file
}

func (f *File) read(stdin io.Reader) ([]byte, error) {
	source := stdin
	if f.target != Stdin {
		opened, err := os.Open(f.target)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer opened.Close()
		source = opened
	}
	data, err := io.ReadAll(io.LimitReader(source, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("it is larger than %d MiB; split it", MaxFileSize>>20)
	}
	return data, err
}
