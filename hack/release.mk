# Everything that is shipped. hack/release, a module of its own, derives it from config/.

release = go run -C hack/release . $(1) -root $(CURDIR)

# By default, the placeholder registry and the version that config/manager names.
shipped-image := $(subst /taintkeeper:, ,$(shell awk '$$1 == "image:" { print $$2 }' config/manager/deployment.yaml))
REGISTRY     ?= $(word 1,$(shipped-image))
VERSION      ?= $(word 2,$(shipped-image))
DOWNLOAD_URL ?= https://downloads.example.com/taintkeeper/$(VERSION)
DIST         ?= dist

# Each platform compiles every dependency once more, which takes minutes the first time.
IMAGE_PLATFORMS  ?= linux/amd64 linux/arm64
PLUGIN_PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# $(call cross-build,PLATFORMS,PACKAGE,NAME) builds static programs into bin/OS/ARCH.
define cross-build
	for platform in $(1); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/} CGO_ENABLED=0; \
		go build -trimpath -buildvcs=false -o bin/$$platform/$(3)$$(go env GOEXE) \
			-ldflags '-s -w -X github.com/taintkeeper/taintkeeper/internal/version.Version=$(VERSION)' $(2); \
	done
endef

.PHONY: dist
dist: ## Build the images, install.yaml, the chart and the plugin's archives into DIST, for REGISTRY and VERSION.
	$(call release,check) -registry '$(REGISTRY)' -version '$(VERSION)'
	$(call cross-build,$(IMAGE_PLATFORMS),.,taintkeeper)
	$(call cross-build,$(PLUGIN_PLATFORMS),./cmd/kubectl-taintkeeper,kubectl-taintkeeper)
	$(call release,dist) -out '$(abspath $(DIST))' -binaries $(CURDIR)/bin \
		-registry '$(REGISTRY)' -version '$(VERSION)' -download-url '$(DOWNLOAD_URL)' \
		-image-platforms '$(IMAGE_PLATFORMS)' -plugin-platforms '$(PLUGIN_PLATFORMS)'

.PHONY: push
push: dist ## Build, then push the operator, bundle and catalog images to REGISTRY.
	$(call release,push) -out '$(abspath $(DIST))'

.PHONY: test-release
test-release: ## Test the generators, and validate the bundle.
	go test -C hack/release -count=1 ./...

.PHONY: lint-release
lint-release: $(GOLANGCI_LINT) ## Run go vet and golangci-lint on the generators.
	cd hack/release && go vet ./... && $(GOLANGCI_LINT) run --config ../../.golangci.yaml ./...

# Given PKGS, test and lint keep to those packages.
ifeq ($(origin PKGS),undefined)
test: test-release $(HELM) $(PROMTOOL)
lint: lint-release
endif
