version: "2"
run:
  allow-serial-runners: true
linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - depguard
  - errorlint
  - ginkgolinter
  - gocognit
  - gocritic
  - intrange
  - misspell
  - modernize
  - nilerr
  - nolintlint
  - revive
  - unconvert
  - unparam
  - usestdlibvars
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        imports-point-one-way:
          files: ["**/internal/**", "**/api/**"]
          deny:
          - pkg: github.com/taintkeeper/taintkeeper/controllers
            desc: controllers call decisions, never the other way round
        the-checker-decides-for-itself:
          files: ["**/test/promises/**", "!$test"]
          deny:
          - pkg: github.com/taintkeeper/taintkeeper/internal
            desc: a mistake that the checker shared with the operator would pass
  exclusions:
    presets: [std-error-handling]
    rules:
    # Ginkgo and Gomega are made to be dot-imported, and a suite is one long function.
    - path: (^test/|_test\.go$)
      linters: [revive, staticcheck]
      text: dot.imports
    - path: _test\.go$
      linters: [gocognit]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/taintkeeper/taintkeeper]
