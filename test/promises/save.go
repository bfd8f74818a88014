package promises

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
)

// Save writes every change since Watch to a file, as a line of JSON each, for a look at how a breach came about.
func (c *Checker) Save(ctx context.Context, path string) error {
	changes, err := c.store.catchUp(ctx)
	if err != nil {
		return err
	}
	type line struct {
		Seen           time.Time
		Revision       int64
		Resource, Name string
		Object         runtime.Object
	}
	var text bytes.Buffer
	for _, change := range changes {
		if err := json.NewEncoder(&text).Encode(line{change.seen, change.revision, change.resource, change.name, change.object}); err != nil {
			return err
		}
	}
	return os.WriteFile(path, text.Bytes(), 0o600)
}
