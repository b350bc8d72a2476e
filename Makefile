# Each target is a short go test or consolidate line. "make help" lists them.

FIXTURES ?=
FRAMEWORKS ?=
ARGS ?=
OUT ?= results
REPORT ?=
export FIXTURES FRAMEWORKS OUT BASE OLD NEW SETUP A B

CONSOLIDATE := bin/consolidate
CORPUS = $(if $(FIXTURES),-fixtures "$$FIXTURES")
QUICK = $(if $(FIXTURES),,-group quick)
NAMED = $(if $(FRAMEWORKS),-frameworks "$$FRAMEWORKS")
SUITE := go test ./bench -count=1 -timeout=0
STREAM := "$$OUT/stream.jsonl"
WATCH := $(CONSOLIDATE) watch --save $(STREAM)
ROUNDS_OF = go run ./bench/rounds $(CORPUS) $(if $(SETUP),-setup "$$SETUP")
# A bare name is a preset of FRAMEWORKS, or else of kreuzberg-python.
preset = "-frameworks=$(if $(findstring /,$($1)),,$${FRAMEWORKS:-kreuzberg-python}/)$$$1"

# No target is a file, though bench and dist are also folders.
MAKEFLAGS += --always-make

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z].*## / { printf "  %-25s %s\n", $$1, $$2 }' Makefile
	@echo 'Variables: FIXTURES (folder), FRAMEWORKS (a,b), ARGS (suite flags), REPORT (consolidate flags), OUT (results)'

bench: $(CONSOLIDATE) ## Measure the installed extractors, and print the leaderboard
	@$(SUITE) -json -run '^$$' -bench '^Benchmark(Extract|ColdStart)$$' $(QUICK) $(CORPUS) $(NAMED) -dump-outputs "$$OUT/outputs" $(ARGS) | $(WATCH)
	@$(CONSOLIDATE) --inputs $(STREAM) --output "$$OUT" $(REPORT)

run: bench ## The same as bench

consolidate: $(CONSOLIDATE) ## Merge the streams in INPUTS (default OUT) into reports
	@$(CONSOLIDATE) --inputs "$${INPUTS:-$$OUT}" --output "$$OUT" $(REPORT)

setup: ## Install FRAMEWORKS, or a light default set
	@go run ./adapters/install $(ARGS) $(if $(FRAMEWORKS),"$$FRAMEWORKS")

frameworks: ## List every framework and its state
	@go run ./adapters/install -list $(ARGS)

measure-framework-sizes: ## Measure each installed framework on disk, into OUT/sizes.json
	@$(SUITE) -v -run '^TestFootprint$$' -sizes "$$OUT/sizes.json" $(NAMED) $(ARGS)

list-fixtures: ## List the fixtures
	@$(SUITE) -v -run '^TestFixtures$$' -list-fixtures $(CORPUS) $(ARGS)

validate: ## Check the fixtures
	@$(SUITE) -v -run '^TestFixtures$$' $(CORPUS) $(ARGS)

validate-gt: ## Check the ground truth; ARGS=-fix rewrites HTML as GFM
	@$(SUITE) -v -run '^TestGroundTruth$$' $(CORPUS) $(ARGS)

search: $(CONSOLIDATE) ## Check a search service's latency against its targets
	@go test ./bench/search -count=1 -json -run '^$$' -bench '^BenchmarkSearch$$' $(ARGS) | $(CONSOLIDATE) watch --save "$$OUT/search.jsonl"
	@$(CONSOLIDATE) search --inputs "$$OUT/search.jsonl" --output "$$OUT/search.json" $(REPORT)

diff: $(CONSOLIDATE) ## Fail if the working tree is worse than BASE (a git ref), or adapter folder NEW than OLD
	@$(ROUNDS_OF) -rounds $(or $(ROUNDS),20) -out "$$OUT/diff" -base "$$BASE" $(if $(OLD),-base-flag "-adapters=$$OLD") $(if $(NEW),-head-flag "-adapters=$$NEW") -- $(QUICK) $(NAMED) $(ARGS)
	@go tool benchstat "base=$$OUT/diff/base.txt" "head=$$OUT/diff/head.txt"
	@$(CONSOLIDATE) diff "$$OUT/diff/base.log" "$$OUT/diff/head.log" $(REPORT)

model-benchmark: $(CONSOLIDATE) ## Compare presets A and B (framework/preset) document by document
	@$(ROUNDS_OF) -rounds $(or $(ROUNDS),2) -warmup=false -out "$$OUT/models" -base-flag $(call preset,A) -head-flag $(call preset,B) -- $(QUICK) -mode single-file $(ARGS)
	@$(CONSOLIDATE) diff --by preset "$$OUT/models/base.log" "$$OUT/models/head.log" $(REPORT)

dist: ## Build the suite and consolidate as two binaries that run anywhere
	CGO_ENABLED=0 go build -o dist/ ./tools/consolidate
	CGO_ENABLED=0 go test -c -o "dist/extractbench$$(go env GOEXE)" ./bench

test: ## Run the tests; needs only Go
	go test -count=1 ./...

lint: ## Lint and type-check; needs golangci-lint, ruff, mypy, actionlint and npm
	go vet ./...
	golangci-lint run
	ruff check --config .ci/ruff.toml .
	ruff format --check --config .ci/ruff.toml .
	ls adapters/frameworks/*/driver.py | xargs -n 1 mypy --config-file .ci/mypy.ini
	npm --prefix .ci install --silent --no-package-lock --omit=optional
	.ci/node_modules/.bin/tsc -p .ci
	actionlint

$(CONSOLIDATE):
	@go build -o $@ ./tools/consolidate
