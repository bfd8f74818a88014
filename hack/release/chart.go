package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	corev1 "k8s.io/api/core/v1"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

//go:embed chart
var chartSources embed.FS

// chartChecks refuses what values.schema.json cannot see.
const chartChecks = `{{- if and .Values.work.enabled (eq .Values.work.namespace .Release.Namespace) }}
{{- fail "work.namespace is the operator's own, where any Job could run as the operator: choose another" }}
{{- end }}
`

// newChart turns config/ into a Helm chart. Names stay fixed: a cluster has one operator, and it knows them.
func newChart(s *source, r release) (files, error) {
	chart, err := chartMetadata(s, r)
	if err != nil {
		return nil, err
	}
	edits, err := render(s.root, "components/workload-edits")
	if err != nil {
		return nil, err
	}
	monitoring, err := render(s.root, "components/monitoring")
	if err != nil {
		return nil, err
	}
	isNamespace := func(o *kyaml.RNode) bool { return o.GetKind() == "Namespace" }
	pick := s.objects.where
	for _, part := range []chartPart{
		// Helm never upgrades what is in crds/, so they are templates.
		{"crds", ".Values.crds.enabled", pick(isCRD), keepCRDs},
		{"work-namespace", "and .Values.work.enabled .Values.work.createNamespace",
			pick(func(o *kyaml.RNode) bool { return isWork(o) && isNamespace(o) }), adaptWorkNamespace},
		{"work-role", ".Values.work.enabled", pick(func(o *kyaml.RNode) bool { return isWork(o) && !isNamespace(o) }), nil},
		{"operator", "", pick(func(o *kyaml.RNode) bool { return !isCRD(o) && !isWork(o) && !isNamespace(o) }), s.adaptDeployment},
		{"workload-edits", ".Values.workloadEdits", edits, nil},
		{"monitoring", ".Values.monitoring.enabled", monitoring, labelMonitoring},
	} {
		if chart["templates/"+part.name+".yaml"], err = part.template(); err != nil {
			return nil, fmt.Errorf("making the chart's %s: %w", part.name, err)
		}
	}
	chart["templates/checks.yaml"] = []byte(chartChecks)
	return chart, nil
}

// chartMetadata fills in the files under chart/, so that the chart's defaults are those of config/.
func chartMetadata(s *source, r release) (files, error) {
	templates, err := template.New("").Delims("[[", "]]").Funcs(template.FuncMap{"json": toJSON}).ParseFS(chartSources, "chart/*")
	if err != nil {
		return nil, err
	}
	data := struct {
		Header, Summary, Homepage, Version, Tag, Repository string
		Replicas                                            int32
		Pod                                                 corev1.PodSpec
	}{generatedHeader, summary, homepage, r.version.String(), r.tag(), r.repository(project),
		*s.deployment.Spec.Replicas, s.deployment.Spec.Template.Spec}
	chart := files{}
	for _, t := range templates.Templates() {
		var out bytes.Buffer
		if err := t.Execute(&out, data); err != nil {
			return nil, err
		}
		chart[t.Name()] = out.Bytes()
	}
	return chart, nil
}

func toJSON(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}

// chartPart is one file under templates/.
type chartPart struct {
	name, condition string
	objects         objects
	adapt           func(*holes, objects) error
}

func (p chartPart) template() ([]byte, error) {
	var h holes
	if p.adapt != nil {
		if err := p.adapt(&h, p.objects); err != nil {
			return nil, err
		}
	}
	for _, object := range p.objects {
		h.replaceScalars(object.YNode(), homeNamespace, ".Release.Namespace")
		h.replaceScalars(object.YNode(), workNamespace, ".Values.work.namespace")
	}
	text, err := p.objects.yaml()
	if text = h.fill(text); p.condition != "" {
		text = "{{- if " + p.condition + " }}\n" + text + "{{- end }}\n"
	}
	return []byte("{{/* " + strings.Trim(generatedHeader, "# \n") + " */}}\n" + text), err
}

// holes stands in for template expressions while an object is still YAML. Each value is rendered as JSON,
// which is YAML at any indentation, and in which a user's text stays text.
type holes struct{ replacements []string }

func (h *holes) open(expression string) *kyaml.RNode {
	mark := fmt.Sprintf("HOLE%dELOH", len(h.replacements))
	h.replacements = append(h.replacements, mark, "{{ "+expression+" | toJson }}")
	return kyaml.NewScalarRNode(mark)
}

// set makes the field at the path the value of an expression.
func (h *holes) set(object *kyaml.RNode, expression string, path ...string) error {
	last := len(path) - 1
	return object.PipeE(kyaml.LookupCreate(kyaml.MappingNode, path[:last]...),
		kyaml.FieldSetter{Name: path[last], Value: h.open(expression), OverrideStyle: true})
}

func (h *holes) replaceScalars(node *kyaml.Node, value, expression string) {
	if node.Kind == kyaml.ScalarNode && node.Value == value {
		*node = *h.open(expression).YNode()
	}
	for _, child := range node.Content {
		h.replaceScalars(child, value, expression)
	}
}

// fill puts the expressions in, and hides from Helm the braces that alerts and the dashboard have of their own.
func (h *holes) fill(text string) string {
	return strings.NewReplacer(append([]string{"{{", `{{ "{{" }}`}, h.replacements...)...).Replace(text)
}

// keepCRDs has an uninstall leave the CRDs, and so every lease, window and policy, as OLM does.
func keepCRDs(_ *holes, crds objects) error {
	var errs []error
	for _, crd := range crds {
		errs = append(errs, keep(crd))
	}
	return errors.Join(errs...)
}

func keep(object *kyaml.RNode) error {
	return object.PipeE(kyaml.SetAnnotation("helm.sh/resource-policy", "keep"))
}

// adaptWorkNamespace also keeps it at an uninstall, since it holds the user's CronJobs.
func adaptWorkNamespace(h *holes, namespaces objects) error {
	return errors.Join(keep(namespaces[0]),
		h.set(namespaces[0], ".Values.work.podSecurity", "metadata", "labels", "pod-security.kubernetes.io/enforce"))
}

func labelMonitoring(h *holes, all objects) error {
	var errs []error
	for _, object := range all {
		if strings.HasPrefix(object.GetApiVersion(), "monitoring.coreos.com/") {
			errs = append(errs, h.set(object, ".Values.monitoring.labels", "metadata", "labels"))
		}
	}
	return errors.Join(errs...)
}

func (s *source) adaptDeployment(h *holes, all objects) error {
	deployment, err := all.own("Deployment")
	if err != nil {
		return err
	}
	var args []string
	for _, arg := range s.deployment.Spec.Template.Spec.Containers[0].Args {
		args = append(args, strconv.Quote(arg))
	}
	pod := func(field string) []string { return []string{"spec", "template", "spec", field} }
	container := func(path ...string) []string { return slices.Concat(containerPath, path) }
	env := func(name string) []string { return container("env", "[name="+name+"]", "value") }
	var errs []error
	for _, setting := range []struct {
		expression string
		path       []string
	}{
		{".Values.replicas", []string{"spec", "replicas"}},
		{".Values.podAnnotations", []string{"spec", "template", "metadata", "annotations"}},
		{".Values.nodeSelector", pod("nodeSelector")},
		{".Values.affinity", pod("affinity")},
		{".Values.tolerations", pod("tolerations")},
		{".Values.priorityClassName", pod("priorityClassName")},
		{".Values.imagePullSecrets", pod("imagePullSecrets")},
		{".Values.volumes", pod("volumes")},
		{".Values.volumeMounts", container("volumeMounts")},
		{".Values.resources", container("resources")},
		{`print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) ` +
			`(and .Values.image.digest (print "@" .Values.image.digest))`, container("image")},
		{"concat (list " + strings.Join(args, " ") + ") .Values.extraArgs", container("args")},
		{".Values.prometheus.url", env("PROMETHEUS_URL")},
		{".Values.prometheus.tokenFile", env("PROMETHEUS_TOKEN_FILE")},
		{".Values.prometheus.caFile", env("PROMETHEUS_CA_FILE")},
	} {
		errs = append(errs, h.set(deployment, setting.expression, setting.path...))
	}
	return errors.Join(errs...)
}
