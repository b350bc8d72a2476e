# Each target is a short go test or consolidate line. "make help" lists them.

FIXTURES ?=
FRAMEWORKS ?=
ARGS ?=
OUT ?= results
REPORT ?=
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# Some shells, such as sh and zsh, leave the ~ of OUT=~/results to make.
$(foreach v,FIXTURES OUT INPUTS OLD NEW,$(if $(filter ~/%,$(firstword $($v))),$(eval override $v := $$(HOME)$$(patsubst ~/%,/%,$$($v)))))
export FIXTURES FRAMEWORKS PIPELINES INPUTS OUT BASE OLD NEW SETUP A B
# The suite stops when this make has ended, as no signal would reach it.
export EXTRACTBENCH_OWNER := $(shell echo $$PPID)

CONSOLIDATE := bin/consolidate
CORPUS = $(if $(FIXTURES),-fixtures "$$FIXTURES")
QUICK = $(if $(FIXTURES),,-group quick)
NAMED = $(if $(FRAMEWORKS),-frameworks "$$FRAMEWORKS")
SUITE := go test ./bench -count=1 -timeout=0
STREAM := "$$OUT/stream.jsonl"
# With ARGS=-plan the suite prints the work, and there is no stream to save or report on.
PLAN = $(filter -plan --plan -plan=true,$(ARGS))
JSON = $(if $(PLAN),-v,-json)
WATCH = $(if $(PLAN),&& :,| $(CONSOLIDATE) watch --save)
REPORT_ON = $(if $(PLAN),:,$(CONSOLIDATE))
QUALITY = $(SUITE) $(JSON) -run '^TestQuality$$' $(CORPUS) $(NAMED) $(if $(PIPELINES),-pipelines "$$PIPELINES") -output "$$OUT"
VENDOR = $(SUITE) -run '^TestQuality$$' $(CORPUS) -guardrails none -save-vendored vendored $(ARGS)
ROUNDS_OF = go run ./bench/rounds $(CORPUS) $(if $(SETUP),-setup "$$SETUP")
# A bare name is a preset of FRAMEWORKS, or else of kreuzberg-python.
preset = "-frameworks=$(if $(findstring /,$($1)),,$${FRAMEWORKS:-kreuzberg-python}/)$$$1"

# No target is a file, though bench and dist are also folders.
MAKEFLAGS += --always-make

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z].*## / { printf "  %-25s %s\n", $$1, $$2 }' Makefile
	@echo 'Variables: FIXTURES (folder), FRAMEWORKS and PIPELINES (a,b), ARGS (suite flags), REPORT (consolidate flags), OUT (results)'

bench: $(CONSOLIDATE) ## Measure the installed extractors, and print the leaderboard
	@$(SUITE) $(JSON) -run '^$$' -bench '^Benchmark(Extract|ColdStart)$$' $(QUICK) $(CORPUS) $(NAMED) -output "$$OUT" $(ARGS) $(WATCH) $(STREAM)
	@$(REPORT_ON) --inputs $(STREAM) --output "$$OUT" $(REPORT)

run: bench ## The same as bench

choose: ## Say which extractor suits the documents in FIXTURES; ARGS=--install adds the light set first
	@go run ./tools/extractbench choose $(if $(FIXTURES),"$$FIXTURES") $(if $(FRAMEWORKS),-F "$$FRAMEWORKS") -o "$$OUT" $(ARGS) $(REPORT)

review: $(CONSOLIDATE) ## Decide among the best in OUT by answering questions in a browser
	@$(CONSOLIDATE) review "$$OUT" $(REPORT)

consolidate: $(CONSOLIDATE) ## Merge the streams in INPUTS (default OUT) into reports
	@$(CONSOLIDATE) --inputs "$${INPUTS:-$$OUT}" --output "$$OUT" $(REPORT)

setup: ## Install FRAMEWORKS, or a light default set
	@go run ./adapters/install $(ARGS) $(if $(FRAMEWORKS),"$$FRAMEWORKS")

frameworks: ## List every framework and its state
	@go run ./adapters/install -list $(ARGS)

measure-framework-sizes: ## Measure each installed framework on disk, into OUT/sizes.json
	@$(SUITE) -v -run '^TestFootprint$$' -sizes "$$OUT/sizes.json" $(NAMED) $(ARGS)

compare: $(CONSOLIDATE) ## Check quality against the guardrails; ARGS=-update sets them
	@$(QUALITY) $(ARGS) $(WATCH) "$$OUT/compare.jsonl"
	@$(REPORT_ON) triage --inputs "$$OUT/compare.jsonl" $(REPORT)

pipeline-benchmark: $(CONSOLIDATE) ## Set the six default paths, or PIPELINES, side by side
	@$(QUALITY) $(QUICK) $(if $(FRAMEWORKS)$(PIPELINES),,-pipelines default) -guardrails none $(ARGS) $(WATCH) "$$OUT/pipelines.jsonl"
	@$(REPORT_ON) triage --inputs "$$OUT/pipelines.jsonl" $(REPORT)

survey: $(CONSOLIDATE) ## Count what the extractors find in each document
	@$(QUALITY) -guardrails none -measure-quality=false $(ARGS) $(WATCH) "$$OUT/survey.jsonl"
	@$(REPORT_ON) survey --inputs "$$OUT/survey.jsonl" $(REPORT)

retrieval: $(CONSOLIDATE) ## Find the extractor that makes search work best; ARGS='-questions FILE', REPORT='--search hybrid'
	@$(QUALITY) -retrieval -resume -warmup 0 -guardrails none $(ARGS) $(WATCH) $(STREAM)
	@$(REPORT_ON) retrieval --inputs $(STREAM) --output "$$OUT" $(REPORT)

embed-benchmark: $(CONSOLIDATE) ## Measure the installed embedding models
	@$(SUITE) $(JSON) -run '^$$' -bench '^BenchmarkEmbed$$' $(CORPUS) $(NAMED) $(ARGS) $(WATCH) "$$OUT/embed.jsonl"
	@$(REPORT_ON) embed --inputs "$$OUT/embed.jsonl" $(REPORT)

vendor: ## Save the outputs of FRAMEWORKS in vendored/; by default Docling's, and two OCR tools' on the scans
	$(if $(FRAMEWORKS),$(VENDOR) $(NAMED),$(VENDOR) -frameworks docling; first=$$?; $(VENDOR) -frameworks rapidocr,paddleocr-python -group ocr-fallback && exit $$first)

list-fixtures: ## List the fixtures
	@$(SUITE) -v -run '^TestFixtures$$' -list-fixtures $(CORPUS) $(ARGS)

validate: ## Check the fixtures
	@$(SUITE) -v -run '^TestFixtures$$' $(CORPUS) $(ARGS)

validate-gt: ## Check the ground truth; ARGS=-fix rewrites HTML as GFM
	@$(SUITE) -v -run '^TestGroundTruth$$' $(CORPUS) $(ARGS)

search: $(CONSOLIDATE) ## Check a search service's latency against its targets
	@go test ./bench/search -count=1 -timeout=0 -json -run '^$$' -bench '^BenchmarkSearch$$' $(CORPUS) $(ARGS) | $(CONSOLIDATE) watch --save "$$OUT/search.jsonl"
	@$(CONSOLIDATE) search --inputs "$$OUT/search.jsonl" --output "$$OUT/search.json" $(REPORT)

diff: $(CONSOLIDATE) ## Fail if the working tree is worse than BASE (a git ref), or adapter folder NEW than OLD
	@$(ROUNDS_OF) -rounds $(or $(ROUNDS),20) -out "$$OUT/diff" -base "$$BASE" $(if $(OLD),-base-flag "-adapters=$$OLD") $(if $(NEW),-head-flag "-adapters=$$NEW") -- $(QUICK) $(NAMED) $(ARGS)
	@go tool benchstat "base=$$OUT/diff/base.txt" "head=$$OUT/diff/head.txt"
	@$(CONSOLIDATE) diff "$$OUT/diff/base.log" "$$OUT/diff/head.log" $(REPORT)

model-benchmark: $(CONSOLIDATE) ## Compare presets A and B (framework/preset) document by document
	@$(ROUNDS_OF) -rounds $(or $(ROUNDS),2) -warmup=false -out "$$OUT/models" -base-flag $(call preset,A) -head-flag $(call preset,B) -- $(QUICK) -mode single-file $(ARGS)
	@$(CONSOLIDATE) diff --by preset "$$OUT/models/base.log" "$$OUT/models/head.log" $(REPORT)

dist: ## Build extractbench and consolidate into dist/, and a binary and a wheel for each of PLATFORMS
	CGO_ENABLED=0 go build -o dist/ ./tools/consolidate ./tools/extractbench
	GOOS= GOARCH= go run ./tools/extractbench/dist dist $(PLATFORMS)

test: ## Run the tests; needs only Go
	go test -count=1 ./...

lint: ## Lint and type-check; needs golangci-lint, ruff, mypy, actionlint and npm
	go vet ./...
	golangci-lint run
	ruff check --config .ci/ruff.toml .
	ruff format --check --config .ci/ruff.toml .
	ls adapters/frameworks/*/driver.py | xargs -n 1 mypy --config-file .ci/mypy.ini
	MYPYPATH=docs/python-example/src mypy --config-file .ci/mypy.ini docs/python-example/adapters/plainpage/driver.py
	npm --prefix .ci install --silent --no-package-lock --omit=optional
	ls .ci/tsconfig*.json | xargs -n 1 .ci/node_modules/.bin/tsc -p
	actionlint
	actionlint docs/python-example/.github/workflows/*.yaml

$(CONSOLIDATE):
	@go build -o $@ ./tools/consolidate
