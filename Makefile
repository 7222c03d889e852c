LINT_VERSION := v2.15.0
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/carryover-dev
LINT := $(CACHE)/golangci-lint-$(LINT_VERSION)/golangci-lint
APIDIFF_VERSION := v0.0.0-20261211212107-2c960c75c82f
APIDIFF := $(CACHE)/apidiff-$(APIDIFF_VERSION)/apidiff
# ./... leaves out testdata/, which holds the tests' support code.
PACKAGES := ./... $(sort $(dir $(wildcard ./testdata/*/*.go)))

# The nearest tag, or else the commit. Outside a clone it is "devel".
VERSION ?= $(or $(shell test -e .git && git describe --tags --always --dirty 2>/dev/null),devel)
BUILD := -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

export CGO_ENABLED := 0

.PHONY: build install test race lint api e2e bench fuzz cross dist

build:
	go build $(BUILD) -o .bin/carryover ./cmd/carryover

install:
	go install $(BUILD) ./cmd/carryover
	@binary=$$(go list -f '{{.Target}}' ./cmd/carryover); echo "Installed $$binary"; echo "With its folder on your PATH, try: carryover retro"

test:
	go mod download
	testdata/sandbox/run go test ./...

# The race detector needs a C compiler. bench/faults runs a binary that is built
# without it, so it would only repeat the slowest part of `make test`.
race:
	go mod download
	testdata/sandbox/run env CGO_ENABLED=1 go test -race -timeout 30m $$(go list ./... | grep -v '/bench/faults$$')

lint: $(LINT)
	go build -trimpath $(PACKAGES)
	go vet -trimpath -tags e2e $(PACKAGES)
	$(LINT) run $(PACKAGES)

# apidiff exits 0 whatever it finds.
api: $(APIDIFF)
	@broken=$$(GOFLAGS=-trimpath $(APIDIFF) -m -incompatible testdata/release/api.zip $$(go list -m) 2>&1 || echo "apidiff failed"); \
	if echo "$$broken" | grep -v -e '^Ignoring internal package' -e '^$$'; then exit 1; fi; echo "The released Go API is kept."

# CLIENT is a version of Claude Code, RUN a pattern of tests, and BINARY a
# carryover to test in place of a new build.
e2e:
	go test -trimpath -tags e2e -count 1 -timeout 30m -v -run '$(RUN)' ./bench/e2e -args -cache '$(CACHE)' \
		$(if $(CLIENT),-client '$(CLIENT)') $(if $(BINARY),-binary '$(abspath $(BINARY))')

# ROWS is a pattern of rows, FROM a folder of real transcripts, PEER another
# tool's SessionStart hook, and ARGS more flags; ARGS=-h lists them.
bench: build
	go build -trimpath -o .bin/speed ./bench/speed
	.bin/speed -rows "$$ROWS" -from "$$FROM" -peer "$$PEER" $(ARGS)

# Go fuzzes one target at a time. A finding lands in its package's testdata/fuzz.
FUZZTIME ?= 1m
fuzz:
	go mod download
	set -e; grep -rHo --include '*_test.go' '^func Fuzz[A-Za-z0-9_]*' bench cmd digest hooks install transcript | \
	while IFS=': ' read -r file _ name; do \
		testdata/sandbox/run go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) ./$$(dirname $$file); \
	done

# Compiles everything, tests included, for the systems that are not run here.
cross:
	GOOS=darwin GOARCH=arm64 go vet -trimpath ./...
	GOOS=darwin GOARCH=arm64 go build -trimpath -o /dev/null ./cmd/carryover
	GOOS=windows GOARCH=amd64 go vet -trimpath ./...
	GOOS=windows GOARCH=amd64 go build -trimpath -o /dev/null ./cmd/carryover

dist:
	rm -rf .dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=carryover_$(VERSION)_$${os}_$$arch; \
		GOOS=$$os GOARCH=$$arch go build $(BUILD) -o .dist/$$name/ ./cmd/carryover; \
		GOOS=$$os GOARCH=$$arch .ci/notices >.dist/$$name/THIRD-PARTY-NOTICES.txt; \
		cp -R $(wildcard README.md LICENSE*) docs .dist/$$name/; \
		if [ $$os = windows ]; then (cd .dist && zip -qrX $$name.zip $$name); else tar -C .dist -czf .dist/$$name.tar.gz $$name; fi; \
		rm -r .dist/$$name; \
	done
	cd .dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) carryover_* >SHA256SUMS

$(LINT):
	GOBIN=$(dir $(LINT)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(APIDIFF):
	GOBIN=$(dir $(APIDIFF)) go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
