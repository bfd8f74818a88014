SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

include hack/tools.mk
include hack/test.mk
include hack/release.mk

.PHONY: help
help: ## List every target.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: tools
tools: $(CONTROLLER_GEN) $(CLUSTER_TOOLS) $(GOLANGCI_LINT) $(KUBEBUILDER) ## Build every pinned tool.

.PHONY: build
build: ## Build the operator and the kubectl plugin into bin/.
	go build -o bin/taintkeeper .
	go build -o bin/kubectl-taintkeeper ./cmd/kubectl-taintkeeper

.PHONY: generate
generate: $(CONTROLLER_GEN) ## Regenerate deep copies, CRDs, the operator's role, install.yaml, the chart, the bundle and the references.
	$(CONTROLLER_GEN) object crd rbac:roleName=taintkeeper paths='{.,./api/...,./controllers/...}' \
		output:crd:dir=config/crd/bases output:rbac:dir=config/rbac
	go run ./hack/plugin-reference > docs/plugin.md
	$(call release,generate)

.PHONY: check-generated
check-generated: generate ## Fail if a generated file or go.mod is out of date. Needs a clean checkout.
	go mod tidy -diff
	go -C hack/release mod tidy -diff
	@test -z "$$(git status --porcelain)" || { git status --short; echo "Run make generate and commit the result."; exit 1; }

PKGS ?= ./...

.PHONY: lint
lint: $(GOLANGCI_LINT) ## Run go vet and golangci-lint, on PKGS if given.
	go vet $(PKGS)
	$(GOLANGCI_LINT) run $(PKGS)
