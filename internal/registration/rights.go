package registration

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/pool"
)

// rights says in CEL who may tolerate which taints. The labels of a pod's namespace lead to the few policies
// that can select it, and no other policy is looked at. Policies and label keys go by numbers, to keep the tables small.
type rights struct {
	// keys numbers label keys. selecting lists policies under "number=value" or "number" for a label that their
	// namespaces must have, and under "" if there is no such label.
	keys, selecting table
	// requirements, reaches and exemptions describe each policy.
	requirements, reaches, exemptions table
	// exempting lists, for a reach, the policies that name it and have exemptions.
	exempting table
}

func newRights(set *pool.Set, claims []pool.Claim) rights {
	keys, selecting, requirements := map[string]string{}, map[string][]string{}, map[string][]record{}
	reaches, exemptions, exempting := map[string][]string{}, map[string][]string{}, map[string][]string{}
	numbers := map[*pool.Policy]string{}
	for _, reach := range grantsBearingOn(set, claims) {
		for _, policy := range set.Grants[reach] {
			id, seen := numbers[policy]
			if !seen {
				id = strconv.Itoa(len(numbers))
				numbers[policy], requirements[id] = id, requirementsOf(policy)
				for _, label := range signposts(policy, keys) {
					selecting[label] = append(selecting[label], id)
				}
			}
			name := nameOf(reach)
			reaches[id] = append(reaches[id], name)
			if exempt := policy.Exemptions(); len(exempt) > 0 {
				exemptions[id], exempting[name] = exempt, append(exempting[name], id)
			}
		}
	}
	return rights{
		keys: newTable("keys", keys, literal), selecting: newTable("selecting", selecting, list),
		requirements: newTable("requirements", requirements, records), reaches: newTable("reaches", reaches, list),
		exemptions: newTable("exemptions", exemptions, list), exempting: newTable("exempting", exempting, list),
	}
}

// grantsBearingOn returns, sorted, the granted reaches that share a key and an effect with a claim.
func grantsBearingOn(set *pool.Set, claims []pool.Claim) []pool.Reach {
	claimed := sets.New[pool.Reach]()
	for _, claim := range claims {
		claimed.Insert(claim.WithValue(pool.AnyValue))
	}
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(set.Grants), pool.CompareReaches),
		func(reach pool.Reach) bool { return !claimed.Has(reach.WithValue(pool.AnyValue)) })
}

func nameOf(reach pool.Reach) string {
	return reach.Key + "=" + reach.Value + ":" + string(reach.Effect)
}

// signposts returns the entries of selecting that lead to the policy, and numbers their key if it is new.
func signposts(policy *pool.Policy, keys map[string]string) []string {
	all := pool.Requirements(&policy.Spec.NamespaceSelector)
	i := slices.IndexFunc(all, needsLabel)
	if i < 0 {
		return []string{""}
	}
	key := all[i].Key
	if keys[key] == "" {
		keys[key] = strconv.Itoa(len(keys))
	}
	if len(all[i].Values) == 0 {
		return []string{keys[key]}
	}
	var labels []string
	for _, value := range all[i].Values {
		labels = append(labels, keys[key]+"="+value)
	}
	return labels
}

func needsLabel(r corev1.NodeSelectorRequirement) bool {
	return r.Operator == corev1.NodeSelectorOpIn || r.Operator == corev1.NodeSelectorOpExists
}

// requirementsOf returns all that a member meets. Values are set between commas, which no label or name can hold.
func requirementsOf(policy *pool.Policy) []record {
	var all []record
	add := func(subject string, requirements ...corev1.NodeSelectorRequirement) {
		for _, r := range requirements {
			values := ""
			if len(r.Values) > 0 {
				values = "," + strings.Join(r.Values, ",") + ","
			}
			all = append(all, record{"of": subject, "key": r.Key, "values": values, "wanted": strconv.FormatBool(needsLabel(r))})
		}
	}
	add("namespace", pool.Requirements(&policy.Spec.NamespaceSelector)...)
	add("pod", pool.Requirements(policy.Spec.PodSelector)...)
	if accounts := policy.Spec.ServiceAccountNames; len(accounts) > 0 {
		add("account", corev1.NodeSelectorRequirement{Key: "name", Operator: corev1.NodeSelectorOpIn, Values: accounts})
	}
	return all
}

// variables defines memberships: the policies that select the pod, in a list for each label that led to some.
func (r rights) variables() []admissionv1.Variable {
	const (
		subjects = "{'namespace': dyn(namespaceObject).metadata.labels, 'pod': dyn(object).metadata.?labels.orValue({})," +
			" 'account': dyn({'name': " + account + "})}"
		labels = "variables.subjects['namespace']"
		met    = "(r.key in variables.subjects[r.of] && (r.values == '' || r.values.contains(',' + variables.subjects[r.of][r.key] + ',')))" +
			" == (r.wanted == 'true')"
	)
	key := r.keys.at("key")
	signposts := fmt.Sprintf("[''] + variables.known.map(key, %s) + variables.known.map(key, %[1]s + '=' + %s[key])", key, labels)
	return append(slices.Concat(r.keys.shards, r.selecting.shards, r.requirements.shards, r.reaches.shards, r.exemptions.shards, r.exempting.shards),
		admissionv1.Variable{Name: "subjects", Expression: subjects},
		admissionv1.Variable{Name: "known", Expression: fmt.Sprintf("%s.filter(key, %s != '')", labels, key)},
		admissionv1.Variable{Name: "memberships", Expression: fmt.Sprintf("(%s).map(label, %s.filter(id, %s.all(r, %s))).filter(ids, size(ids) > 0)",
			signposts, r.selecting.at("label"), r.requirements.at("id"), met)})
}

// granted tests whether a policy that names the reach has the pod as a member or exempts it. name is as from nameOf.
func (r rights) granted(name string) string {
	return fmt.Sprintf("variables.memberships.exists(ids, ids.exists(id, %s in %s)) || %s.exists(id, request.namespace in %s)",
		name, r.reaches.at("id"), r.exempting.at(name), r.exemptions.at("id"))
}
