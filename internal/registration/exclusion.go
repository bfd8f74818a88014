package registration

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/internal/pool"
)

const isPod = "request.resource.resource == 'pods'"

// AddExclusion adds pool.Set.Trespasses in CEL. An action belongs to a whole binding, so each has a policy of its own.
func (p *Plan) AddExclusion(set *pool.Set) {
	var denied, warned []pool.Claim
	for _, claim := range set.Claims {
		if claim.Holder().Denying {
			denied = append(denied, claim)
		} else {
			warned = append(warned, claim)
		}
	}
	p.addClaims(DenyName, admissionv1.Deny, set, denied)
	p.addClaims(WarnName, admissionv1.Warn, set, warned)
}

func (p *Plan) addClaims(name string, action admissionv1.ValidationAction, set *pool.Set, claims []pool.Claim) {
	if len(claims) == 0 {
		return
	}
	e := exclusion{set: set, variables: podVariables(), members: map[*pool.Policy]string{}, grants: map[pool.Reach]string{}}
	spec := newPolicySpec(rule([]string{"pods"}, admissionv1.Create, admissionv1.Update), probeRule())
	withoutSpared(spec.MatchConstraints.NamespaceSelector, set)
	spec.MatchConditions = []admissionv1.MatchCondition{notSpared(), gainsToleration()}
	for _, claim := range claims {
		spec.Validations = append(spec.Validations, admissionv1.Validation{
			Expression: fmt.Sprintf("!(%s && variables.added.exists(t, %s && !%s))", mayOverlap(claim.Reach), overlaps(claim.Reach), e.permitted(claim.Reach)),
			Message:    claim.Message(),
			Reason:     new(metav1.StatusReasonForbidden),
		})
	}
	spec.Variables = e.variables
	answer := token(name, spec)
	spec.Validations = append(spec.Validations, admissionv1.Validation{Expression: isPod, Message: answer})
	p.Tokens.Insert(answer)
	p.addPolicy(name, spec, action)
}

// gainsToleration lets ordinary pods, and updates that leave tolerations alone, pass without any claim being weighed.
func gainsToleration() admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "gains-toleration", Expression: fmt.Sprintf(
		"%s ? %s.exists(t, %s) && (request.operation == 'CREATE' || %[2]s != %[4]s) : %s",
		isPod, tolerationsOf("object"), mayBeExclusive(), tolerationsOf("oldObject"), isProbe)}
}

func tolerationsOf(pod string) string { return "dyn(" + pod + ").spec.?tolerations.orValue([])" }

func mayBeExclusive() string {
	var tests []string
	for _, prefix := range pool.KubernetesKeyPrefixes {
		tests = append(tests, "!t.?key.orValue('').startsWith("+literal(prefix)+")")
	}
	return allOf(tests...)
}

// podVariables defines added, the tolerations that the request brings. Seconds are left out: to edit them adds nothing.
func podVariables() []admissionv1.Variable {
	const fields = "{'key': t.?key.orValue(''), 'operator': t.?operator.orValue(''), 'value': t.?value.orValue(''), 'effect': t.?effect.orValue('')}"
	read := func(pod string) string {
		return fmt.Sprintf("%s.map(t, %s, %s)", tolerationsOf(pod), mayBeExclusive(), fields)
	}
	return []admissionv1.Variable{
		{Name: "before", Expression: "request.operation == 'CREATE' ? [] : " + read("oldObject")},
		{Name: "added", Expression: isPod + " ? " + read("object") + ".filter(t, !(t in variables.before)) : []"},
		{Name: "named", Expression: "variables.added.map(t, t.key + '=' + (" + isEqual + " ? t.value : '*'))"},
		{Name: "labels", Expression: "object.metadata.?labels.orValue({})"},
	}
}

const isEqual = "t.operator in ['', 'Equal']"

// mayOverlap is a quick test, with no loop, that spares a tenant's pod the full one for each of the other tenants.
func mayOverlap(reach pool.Reach) string {
	if reach.Value == pool.AnyValue {
		return "true"
	}
	return fmt.Sprintf("sets.intersects(variables.named, %s)", list(reach.Key+"="+reach.Value, reach.Key+"=*", "=*"))
}

// overlaps tests whether the toleration t matches a taint of the reach.
func overlaps(reach pool.Reach) string {
	keyAndEffect := allOf("t.key in "+list("", reach.Key), "t.effect in "+list("", string(reach.Effect)))
	if reach.Value == pool.AnyValue {
		return keyAndEffect
	}
	ways := []string{allOf("t.value == "+literal(reach.Value), isEqual), "t.operator == 'Exists'"}
	if number, err := strconv.ParseInt(reach.Value, 10, 64); err == nil && strconv.FormatInt(number, 10) == reach.Value {
		ways = append(ways,
			fmt.Sprintf("t.operator == 'Gt' && int(t.value) < %d", number),
			fmt.Sprintf("t.operator == 'Lt' && int(t.value) > %d", number))
	}
	return allOf(anyOf(ways...), keyAndEffect)
}

// exclusion collects a variable for each policy and each grant that a claim refers to. The API server evaluates
// a variable only when it is read, and each selector is written once however many claims there are.
type exclusion struct {
	set       *pool.Set
	variables []admissionv1.Variable
	members   map[*pool.Policy]string
	grants    map[pool.Reach]string
}

// permitted tests whether the pod has a right to the part of the claim that the toleration t matches.
func (e *exclusion) permitted(claim pool.Reach) string {
	ways := []string{e.granted(claim)}
	if every := claim.WithValue(pool.AnyValue); claim != every {
		if len(e.set.Grants[every]) > 0 {
			ways = append(ways, e.granted(every))
		}
		return anyOf(ways...)
	}
	var byValue []string
	for _, reach := range slices.SortedFunc(maps.Keys(e.set.Grants), pool.CompareReaches) {
		if reach != claim && reach.WithValue(pool.AnyValue) == claim {
			byValue = append(byValue, allOf("t.value == "+literal(reach.Value), e.granted(reach)))
		}
	}
	if len(byValue) > 0 {
		ways = append(ways, allOf(isEqual, anyOf(byValue...)))
	}
	return anyOf(ways...)
}

func (e *exclusion) granted(reach pool.Reach) string {
	if e.grants[reach] == "" {
		var members []string
		for _, policy := range e.set.Grants[reach] {
			members = append(members, e.admitted(policy))
		}
		e.grants[reach] = members[0]
		if len(members) > 1 {
			e.grants[reach] = e.define("granted", anyOf(members...))
		}
	}
	return e.grants[reach]
}

func (e *exclusion) admitted(policy *pool.Policy) string {
	if e.members[policy] == "" {
		spec := &policy.Spec
		tests := append(meets("dyn(namespaceObject).metadata.labels", &spec.NamespaceSelector), meets("variables.labels", spec.PodSelector)...)
		if len(spec.ServiceAccountNames) > 0 {
			tests = append(tests, runsAs(spec.ServiceAccountNames))
		}
		expression := allOf(tests...)
		if exempt := policy.Exemptions(); len(exempt) > 0 {
			expression = anyOf(expression, "request.namespace in "+list(exempt...))
		}
		e.members[policy] = e.define("admitted", expression)
	}
	return e.members[policy]
}

func (e *exclusion) define(stem, expression string) string {
	name := stem + strconv.Itoa(len(e.variables))
	e.variables = append(e.variables, admissionv1.Variable{Name: name, Expression: expression})
	return "variables." + name
}
