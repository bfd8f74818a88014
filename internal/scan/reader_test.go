package scan

import (
	"context"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
)

// pagedList serves a list as the API server does, and counts what that costs it.
type pagedList struct {
	length, walked, largestPage int64
}

func (l *pagedList) page(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
	from, _ := strconv.ParseInt(options.Continue, 10, 64)
	size := min(options.Limit, l.length-from)
	l.walked, l.largestPage = l.walked+l.length-from, max(l.largestPage, size)
	page := &metav1.PartialObjectMetadataList{Items: make([]metav1.PartialObjectMetadata, size)}
	if remaining := l.length - from - size; remaining > 0 {
		page.Continue, page.RemainingItemCount = strconv.FormatInt(from+size, 10), &remaining
	}
	return page, nil
}

func TestALongListCostsTheServerNoMoreForEachObjectAndItsPagesStaySmall(t *testing.T) {
	for length, largestPage := range map[int64]int64{250: 100, 30_000: 100, 150_000: 500} {
		g, list := NewWithT(t), &pagedList{length: length}
		var visited int64
		_, err := Resource{"pods", &cache.ListWatch{ListWithContextFunc: list.page}}.each(t.Context(), func(runtime.Object) { visited++ })
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(visited).To(Equal(length))
		g.Expect(list.largestPage).To(BeNumerically("<=", largestPage))
		g.Expect(list.walked/length).To(BeNumerically("<", 155), "with %d objects", length)
	}
}
