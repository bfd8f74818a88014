package scan

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

type deaf struct{}

func (deaf) Set(runtime.Object)    {}
func (deaf) Delete(runtime.Object) {}
func (deaf) Listed()               {}

func TestAWatchThatExpiresIsNoFailureButOneThatIsRefusedIs(t *testing.T) {
	expired := watch.NewFakeWithChanSize(1, false)
	expired.Error(&apierrors.NewResourceExpired("too old").ErrStatus)
	for _, tc := range []struct {
		watcher watch.Interface
		refusal error
		want    types.GomegaMatcher
	}{
		{expired, nil, Succeed()},
		{nil, apierrors.NewUnauthorized("no token"), MatchError(ContainSubstring("watching namespaces"))},
	} {
		namespaces := Resource{"namespaces", &cache.ListWatch{
			ListWithContextFunc: func(context.Context, metav1.ListOptions) (runtime.Object, error) {
				return &corev1.NamespaceList{ResourceVersion: "7"}, nil
			},
			WatchFuncWithContext: func(context.Context, metav1.ListOptions) (watch.Interface, error) { return tc.watcher, tc.refusal },
		}}
		NewWithT(t).Expect(namespaces.Follow(t.Context(), deaf{})).To(tc.want)
	}
}
