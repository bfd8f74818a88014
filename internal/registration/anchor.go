package registration

import rbacv1 "k8s.io/api/rbac/v1"

const (
	// olmManaged is put on a bundle's ClusterRoles by OLM v0. No other installer has a use for the owner labels.
	olmManaged = "olm.managed"
	// olmOwnerNamespace is one of the three labels by which OLM v0 finds the ClusterRoles to delete at an uninstall.
	olmOwnerNamespace = "olm.owner.namespace"
)

// TieAnchor makes an anchor that OLM v0 installed name the operator's namespace, which a bundle cannot know, and reports
// whether that changed it. The owner's name is left to OLM: at an upgrade it moves that to the new version, and an old
// replica that moved it back would have the anchor deleted along with the old version.
func TieAnchor(anchor *rbacv1.ClusterRole, namespace string) bool {
	if anchor.Labels[olmManaged] != "true" || anchor.Labels[olmOwnerNamespace] == namespace {
		return false
	}
	anchor.Labels[olmOwnerNamespace] = namespace
	return true
}
