package ages

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
)

// ConfigMapName is where the record is stored, in the operator's namespace.
const ConfigMapName = "taintkeeper-ages"

const (
	version    = "1"
	versionKey = "version"
	recordKey  = "ages.json.gz"

	// maxStored leaves room for the rest of the object under the API server's 1 MiB.
	maxStored   = 1000 << 10
	maxUnpacked = 32 << 20
)

// ErrTooLarge says that a record does not fit a ConfigMap.
var ErrTooLarge = fmt.Errorf("the ages take more than %d KiB, packed", maxStored>>10)

// Stored is the content of the ConfigMap.
type Stored struct {
	Data       map[string]string
	BinaryData map[string][]byte
}

// Size returns the number of bytes that the record takes.
func (s Stored) Size() int { return len(s.BinaryData[recordKey]) }

// Encode packs the record.
func (r *Record) Encode() (Stored, error) {
	text, err := json.Marshal(r)
	if err != nil {
		return Stored{}, err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(text); err != nil {
		return Stored{}, err
	}
	if err := writer.Close(); err != nil {
		return Stored{}, err
	}
	if packed.Len() > maxStored || len(text) > maxUnpacked {
		return Stored{}, ErrTooLarge
	}
	return Stored{map[string]string{versionKey: version}, map[string][]byte{recordKey: packed.Bytes()}}, nil
}

// Decode reads the ConfigMap.
func Decode(from *corev1.ConfigMap) (Record, error) {
	if found := from.Data[versionKey]; found != version {
		return Record{}, fmt.Errorf("it has version %.16q, and this release reads version %q", found, version)
	}
	var r Record
	if err := unpack(from.BinaryData[recordKey], &r); err != nil {
		return Record{}, fmt.Errorf("%s is damaged: %w", recordKey, err)
	}
	return r, nil
}

func unpack(packed []byte, into *Record) error {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	// Reading to the end is what verifies the checksum.
	text, err := io.ReadAll(io.LimitReader(reader, maxUnpacked))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
