# Pinned tools. Each has a module of its own under hack/tools, which fixes its version.
# They are built once and cached outside the checkout, in a folder named for that version.

CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/taintkeeper

# $(call pinned,TOOL,MODULE) is the version of MODULE that hack/tools/TOOL requires.
pinned = $(shell awk '{ sub(/^require /, "") } $$1 == "$(2)" { print $$2; exit }' hack/tools/$(1)/go.mod)

# $(call build-tool,TOOL,PACKAGE,LDFLAGS,TAGS) builds $@. The rename keeps an interrupted build out of the cache.
define build-tool
	@echo "Building $(@F) into $(@D). The first run takes minutes; later runs reuse it." >&2
	@mkdir -p $(@D)
	@go build -C hack/tools/$(1) -ldflags '-s -w $(3)' -tags '$(4)' -o $@.$$$$ $(2) && mv $@.$$$$ $@
endef

KUBERNETES_VERSION := $(call pinned,kubernetes,k8s.io/kubernetes)
KUBERNETES_DIR     := $(CACHE)/kubernetes-$(KUBERNETES_VERSION)
KUBECTL            := $(KUBERNETES_DIR)/kubectl
ETCD               := $(CACHE)/etcd-$(call pinned,etcd,go.etcd.io/etcd/server/v3)/etcd
KWOK               := $(CACHE)/kwok-$(call pinned,kwok,sigs.k8s.io/kwok)/kwok
CONTROLLER_GEN     := $(CACHE)/controller-gen-$(call pinned,controller-gen,sigs.k8s.io/controller-tools)/controller-gen
KUBEBUILDER        := $(CACHE)/kubebuilder-$(call pinned,kubebuilder,sigs.k8s.io/kubebuilder/v4)/kubebuilder
GOLANGCI_LINT      := $(CACHE)/golangci-lint-$(call pinned,golangci-lint,github.com/golangci/golangci-lint/v2)/golangci-lint
HELM               := $(CACHE)/helm-$(call pinned,helm,helm.sh/helm/v4)/helm
PROMTOOL           := $(CACHE)/promtool-$(call pinned,promtool,github.com/prometheus/prometheus)/promtool

CLUSTER_TOOLS := $(ETCD) $(KWOK) $(KUBECTL) \
	$(addprefix $(KUBERNETES_DIR)/,kube-apiserver kube-controller-manager kube-scheduler)

kubernetes-ldflags = -X k8s.io/component-base/version.gitVersion=$(KUBERNETES_VERSION) \
	-X k8s.io/component-base/version.gitMajor=1 \
	-X k8s.io/component-base/version.gitMinor=$(word 2,$(subst ., ,$(KUBERNETES_VERSION)))

$(KUBERNETES_DIR)/%:
	$(call build-tool,kubernetes,k8s.io/kubernetes/cmd/$*,$(kubernetes-ldflags))

$(ETCD):
	$(call build-tool,etcd,go.etcd.io/etcd/server/v3)

$(KWOK):
	$(call build-tool,kwok,sigs.k8s.io/kwok/cmd/kwok)

$(CONTROLLER_GEN):
	$(call build-tool,controller-gen,sigs.k8s.io/controller-tools/cmd/controller-gen)

$(KUBEBUILDER):
	$(call build-tool,kubebuilder,sigs.k8s.io/kubebuilder/v4)

$(GOLANGCI_LINT):
	$(call build-tool,golangci-lint,github.com/golangci/golangci-lint/v2/cmd/golangci-lint)

$(HELM):
	$(call build-tool,helm,helm.sh/helm/v4/cmd/helm)

# The tag leaves out service discovery, and with it the SDK of every cloud.
$(PROMTOOL):
	$(call build-tool,promtool,github.com/prometheus/prometheus/cmd/promtool,,remove_all_sd)
