package plugin

import (
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// complete offers the names of these kinds, after KIND/ if there are several.
func (a *app) complete(kinds ...*kind) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, k := range kinds {
			prefix := ""
			if len(kinds) > 1 {
				prefix = k.word + "/"
			}
			list := &metav1.PartialObjectMetadataList{}
			list.SetGroupVersionKind(k.api)
			if a.connect() != nil || a.client.List(cmd.Context(), list, client.InNamespace(a.namespace())) != nil {
				continue
			}
			for _, item := range list.Items {
				if strings.HasPrefix(prefix+item.Name, typed) {
					names = append(names, prefix+item.Name)
				} else if strings.HasPrefix(item.Name, typed) {
					names = append(names, item.Name)
				}
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
