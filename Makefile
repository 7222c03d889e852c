LINT_VERSION := v2.15.0
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/carryover-dev
LINT := $(CACHE)/golangci-lint-$(LINT_VERSION)/golangci-lint
# ./... leaves out testdata/, which holds the tests' support code.
PACKAGES := ./... $(sort $(dir $(wildcard ./testdata/*/*.go)))

export CGO_ENABLED := 0

.PHONY: build test lint cross

build:
	go build -trimpath -o .bin/carryover ./cmd/carryover

test:
	go mod download
	testdata/sandbox/run go test ./...

lint: $(LINT)
	go build -trimpath $(PACKAGES)
	go vet -trimpath $(PACKAGES)
	$(LINT) run $(PACKAGES)

# Compiles everything, tests included, for the systems that are not run here.
cross:
	GOOS=darwin GOARCH=arm64 go vet -trimpath ./...
	GOOS=darwin GOARCH=arm64 go build -trimpath -o /dev/null ./cmd/carryover
	GOOS=windows GOARCH=amd64 go vet -trimpath ./...
	GOOS=windows GOARCH=amd64 go build -trimpath -o /dev/null ./cmd/carryover

$(LINT):
	GOBIN=$(dir $(LINT)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
