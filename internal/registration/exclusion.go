package registration

import (
	"fmt"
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
		if claim.Denied() {
			denied = append(denied, claim)
		} else {
			warned = append(warned, claim)
		}
	}
	p.addClaims(DenyName, admissionv1.Deny, set, denied)
	p.addClaims(WarnName, admissionv1.Warn, set, warned)
}

// addClaims writes claims and policies as tables, under one validation. The API server runs every validation and sets up
// every variable for each request, so their number must not follow that of the claims.
func (p *Plan) addClaims(name string, action admissionv1.ValidationAction, set *pool.Set, claims []pool.Claim) {
	if len(claims) == 0 {
		return
	}
	spec := newPolicySpec(rule([]string{"pods"}, admissionv1.Create, admissionv1.Update), probeRule())
	withoutSpared(spec.MatchConstraints.NamespaceSelector, set)
	spec.MatchConditions = []admissionv1.MatchCondition{notSpared(), gainsToleration()}
	taints, rights := newClaimTables(claims), newRights(set, claims)
	spec.Variables = slices.Concat(podVariables(), rights.variables(), taints.variables(rights))
	spec.Validations = []admissionv1.Validation{{
		Expression:        "size(variables.trespasses) == 0",
		MessageExpression: "size(variables.trespasses) == 0 ? '' : " + taints.messages.at("variables.trespasses[0][0].id"),
		Message:           "the pod tolerates a taint that a TolerationPolicy reserves",
		Reason:            new(metav1.StatusReasonForbidden),
	}}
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
	}
}

// claimTables lead from a toleration to the claims that it can match. Claims go by numbers.
type claimTables struct {
	// matching lists claims under "key=value", under "key", and under "" for a toleration with no key.
	matching         table
	claims, messages table
}

func newClaimTables(claims []pool.Claim) claimTables {
	matching, described, messages := map[string][]string{}, map[string]record{}, map[string]string{}
	for i, claim := range claims {
		id := strconv.Itoa(i)
		for _, name := range []string{claim.Key + "=" + claim.Value, claim.Key, ""} {
			matching[name] = append(matching[name], id)
		}
		number, err := strconv.ParseInt(claim.Value, 10, 64)
		numeric := err == nil && strconv.FormatInt(number, 10) == claim.Value
		described[id] = record{"id": id, "key": claim.Key, "value": claim.Value, "effect": string(claim.Effect), "numeric": strconv.FormatBool(numeric)}
		messages[id] = claim.Message()
	}
	return claimTables{newTable("matching", matching, list), newTable("claims", described, record.render), newTable("messages", messages, literal)}
}

// variables defines trespasses: for each added toleration that has any, the claims that it matches with no right to.
func (c claimTables) variables(rights rights) []admissionv1.Variable {
	const (
		isEqual  = "t.operator in ['', 'Equal']"
		overlaps = "(t.effect == '' || t.effect == c.effect) && (!(t.operator in ['Gt', 'Lt']) || c.value == '*' ||" +
			" c.numeric == 'true' && (t.operator == 'Gt' ? int(t.value) < int(c.value) : int(t.value) > int(c.value)))"
		// covering names the reaches that each hold all that the toleration matches of the claim.
		covering = "[c.key + '=' + (" + isEqual + " ? t.value : c.value) + ':' + c.effect, c.key + '=*:' + c.effect]"
	)
	candidates := fmt.Sprintf("(%s ? %s + %s : %s).map(id, %s)", isEqual,
		c.matching.at("t.key + '=*'"), c.matching.at("t.key + '=' + t.value"), c.matching.at("t.key"), c.claims.at("id"))
	trespasses := fmt.Sprintf("variables.added.map(t, %s.filter(c, %s && !%s.exists(name, %s))).filter(claims, size(claims) > 0)",
		candidates, overlaps, covering, rights.granted("name"))
	return append(slices.Concat(c.matching.shards, c.claims.shards, c.messages.shards), admissionv1.Variable{Name: "trespasses", Expression: trespasses})
}
