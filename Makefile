VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags "-s -X main.version=$(VERSION)"
EXPERIMENTS = $(addprefix experiment-,all quick 1 2 3 4 5)
PLATFORMS = $(foreach os,linux darwin windows,$(os)-amd64 $(os)-arm64)
GENERATOR = internal/compute/kernel/generate
SEED ?= 3
FUZZTIME ?= 20s
RUNTIME ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/pinnoc-onnx

.PHONY: build test test-exports race lint generate test-arm64 fuzz accuracy problems sweep adversarial adversarial-time bench dist experiment-slurm $(EXPERIMENTS)

build:
	$(BUILD) -o pinnoc .

# The compiler and the tests spend much of their time collecting garbage, and make lint vets.
test:
	GOGC=400 go test -vet=off ./...

# Runs the exports in ONNX Runtime and Chromium, and installs those if need be.
test-exports:
	.ci/install-export-tools $(RUNTIME)
	PATH="$(RUNTIME)/bin:$$PATH" go test -tags exports -run '^TestExported' .

# The packages that share memory between goroutines.
race:
	go test -race -short ./graph ./internal/compute/parallel ./internal/train ./internal/task ./internal/problem/table ./internal/output/progress

lint:
	golangci-lint run ./...
	cd $(GENERATOR) && golangci-lint run ./...

generate:
	cd $(GENERATOR) && go run .

# Needs qemu-user.
test-arm64:
	GOARCH=arm64 go test -exec qemu-aarch64 ./internal/compute/kernel ./internal/compute/network ./internal/compute/dense

# Each target for FUZZTIME. ONLY picks targets by a word of their package or name: make fuzz FUZZTIME=5m ONLY=Walls.
fuzz:
	grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | sed 's|/[^/]*:func||' | grep -i '$(ONLY)' | \
		while read package target; do go test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) || exit; done

$(EXPERIMENTS): experiment-%:
	PINN_TASK=experiment PINN_EXPERIMENT=$* go run .

experiment-slurm:
	internal/task/experiment/slurm.sh

accuracy problems: build
	go run ./internal/trials $@ $(ONLY)

# PYTHON must have FEniCSx. ONLY picks a task, and problems by numbers or features: ONLY='solve zones time'. LIMIT=30s gives up sooner.
sweep: build
	go run ./internal/trials sweep $(SEED) '$(ONLY)'

# ONLY picks problems by their number, or by words of their kind, task and tolerance: ONLY=baseline, ONLY='solve 1e-02'.
adversarial adversarial-time: build
	go run ./internal/trials $@ $(SEED) '$(ONLY)'

# PYTHON must have the peers' packages: see docs/performance.md. ONLY=word picks rows.
bench: build
	go run ./internal/trials bench '$(ONLY)'
	$(if $(ONLY),,go test -run '^$$' -cpu 1 -bench 'Peak|Normal|StockGradient' ./internal/compute/kernel ./internal/compute/dense ./graph)

dist: $(addprefix dist/pinnoc-$(VERSION)-,$(PLATFORMS))

dist/pinnoc-$(VERSION)-%:
	mkdir -p $@
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) $(BUILD) -o $@/ .
	cp -r LICENSE README.md CHANGELOG.md CITATION.cff docs examples $@
	mkdir $@/results && cp results/*.md results/*.png $@/results
	cd dist && $(if $(findstring windows,$*),zip -qr $(@F).zip,tar -czf $(@F).tar.gz) $(@F)
	rm -r $@
