# Each target is a short go test or consolidate line. "make help" lists them.

FIXTURES ?=
FRAMEWORKS ?=
ARGS ?=
OUT ?= results
REPORT ?=
export FIXTURES FRAMEWORKS OUT

CONSOLIDATE := bin/consolidate
CORPUS = $(if $(FIXTURES),-fixtures "$$FIXTURES")
SELECT = $(CORPUS) $(if $(FRAMEWORKS),-frameworks "$$FRAMEWORKS")
SUITE := go test ./bench -count=1 -timeout=0
STREAM := "$$OUT/stream.jsonl"
WATCH := $(CONSOLIDATE) watch --save $(STREAM)

.PHONY: help bench run consolidate setup frameworks list-fixtures validate validate-gt search test lint $(CONSOLIDATE)

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z].*## / { printf "  %-25s %s\n", $$1, $$2 }' Makefile
	@echo 'Variables: FIXTURES (folder), FRAMEWORKS (a,b), ARGS (suite flags), REPORT (consolidate flags), OUT (results)'

bench: $(CONSOLIDATE) ## Measure the installed extractors, and print the leaderboard
	@$(SUITE) -json -run '^$$' -bench '^Benchmark(Extract|ColdStart)$$' $(if $(FIXTURES),,-group quick) $(SELECT) -dump-outputs "$$OUT/outputs" $(ARGS) | $(WATCH)
	@$(CONSOLIDATE) --inputs $(STREAM) --output "$$OUT" $(REPORT)

run: bench ## The same as bench

consolidate: $(CONSOLIDATE) ## Merge the streams in INPUTS (default OUT) into reports
	@$(CONSOLIDATE) --inputs "$${INPUTS:-$$OUT}" --output "$$OUT" $(REPORT)

setup: ## Install FRAMEWORKS, or a light default set
	@go run ./adapters/install $(ARGS) $(if $(FRAMEWORKS),"$$FRAMEWORKS")

frameworks: ## List every framework and its state
	@go run ./adapters/install -list $(ARGS)

list-fixtures: ## List the fixtures
	@$(SUITE) -v -run '^TestFixtures$$' -list-fixtures $(CORPUS) $(ARGS)

validate: ## Check the fixtures
	@$(SUITE) -v -run '^TestFixtures$$' $(CORPUS) $(ARGS)

validate-gt: ## Check the ground truth; ARGS=-fix rewrites HTML as GFM
	@$(SUITE) -v -run '^TestGroundTruth$$' $(CORPUS) $(ARGS)

search: $(CONSOLIDATE) ## Check a search service's latency against its targets
	@go test ./bench/search -count=1 -json -run '^$$' -bench '^BenchmarkSearch$$' $(ARGS) | $(CONSOLIDATE) watch --save "$$OUT/search.jsonl"
	@$(CONSOLIDATE) search --inputs "$$OUT/search.jsonl" --output "$$OUT/search.json" $(REPORT)

test: ## Run the tests; needs only Go
	go test -count=1 ./...

lint: ## Lint and type-check; needs golangci-lint, ruff, mypy, tsc and actionlint
	go vet ./...
	golangci-lint run

$(CONSOLIDATE):
	@go build -o $@ ./tools/consolidate
