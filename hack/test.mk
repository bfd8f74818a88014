# Everything that runs on the local cluster.

# The suites mostly wait, so a few run side by side. Each has a cluster of its own.
TEST_JOBS ?= 3
TEST_FLAGS ?=
# The seed of property tests, of random pods and of the order of specs.
SEED ?= 1

# One build serves every suite.
run-on-cluster = TAINTKEEPER_BINARY=$(CURDIR)/bin/taintkeeper

# The pinned binaries that KUBEBUILDER_ASSETS does not replace.
cluster-tools = $(foreach tool,$(CLUSTER_TOOLS),$(if $(wildcard $(KUBEBUILDER_ASSETS:%=%/$(notdir $(tool)))),,$(tool)))

.PHONY: test
test: $(cluster-tools) build ## Run unit, envtest and whole-cluster tests, on PKGS if given.
	$(run-on-cluster) TAINTKEEPER_SEED=$(SEED) RAPID_SEED=$(SEED) go test -count=1 -p $(TEST_JOBS) -timeout 30m $(PKGS) $(TEST_FLAGS)

.PHONY: demo
demo: $(cluster-tools) build ## Tell the story on a local cluster, and fail if any of it does not happen.
	@$(run-on-cluster) go run ./test/demo $(DEMO_FLAGS)

.PHONY: cluster
cluster: $(cluster-tools) build ## Run a local cluster with the operator and sample apps, until Ctrl-C.
	@go build -o bin/sandbox ./test/sandbox
	@$(run-on-cluster) bin/sandbox

.PHONY: bench
bench: $(cluster-tools) build ## Measure against stock Kubernetes. BENCH_FLAGS=-help lists the options.
	@$(run-on-cluster) go run ./test/bench $(BENCH_FLAGS)

.PHONY: chaos
chaos: $(cluster-tools) build ## Hurt the operator at random and check its promises. CHAOS_FLAGS=-help lists the options.
	@$(run-on-cluster) go run ./test/chaos $(CHAOS_FLAGS)

# test/cluster runs `make which-etcd` and the like, so that only tools.mk knows where the binaries are.
define which-rule
.PHONY: which-$(notdir $(1))
which-$(notdir $(1)): $(1)
	@echo $(1)
endef
$(foreach tool,$(CLUSTER_TOOLS) $(HELM) $(PROMTOOL),$(eval $(call which-rule,$(tool))))
