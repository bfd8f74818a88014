SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

include hack/tools.mk

.PHONY: help
help: ## List every target.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: tools
tools: $(CONTROLLER_GEN) $(CLUSTER_TOOLS) $(GOLANGCI_LINT) $(KUBEBUILDER) ## Build every pinned tool.
