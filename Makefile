.PHONY: demo test test-cluster lint bench bench-growth bench-since bench-fidelity bench-replay bench-lookup bench-soak

# The recordings that the benchmark reduces, and further flags for it.
CORPUS ?= ../shared/corpus/pages
BENCH_FLAGS ?=

TOOLS = .venv/installed node_modules/.package-lock.json target/replaywebpage/package/sw.js

demo:
	.ci/setup run
	cargo run --release --locked -- demo

test:
	.ci/setup test
	$(MAKE) $(TOOLS)
	cargo test --workspace --locked

test-cluster:
	.ci/setup cluster
	cargo build --release --locked
	node tests/cluster/slurm.mjs

lint:
	.ci/setup lint
	$(MAKE) node_modules/.package-lock.json
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	npx eslint --max-warnings 0 .
	npx tsc --checkJs
	npx tsc --project eval/page

bench: SCRIPT = speed
bench-growth: SCRIPT = growth
bench-since: SCRIPT = since
bench-fidelity: SCRIPT = fidelity
bench-replay: SCRIPT = tools
bench-lookup: SCRIPT = lookup
bench-soak: SCRIPT = soak
bench bench-growth bench-since bench-fidelity bench-replay bench-lookup bench-soak:
	.ci/setup bench
	$(MAKE) $(TOOLS)
	cargo build --release --locked
	rm -rf target/bench
	node tests/bench/$(SCRIPT).mjs --corpus $(CORPUS) $(BENCH_FLAGS)

# Other people's readers and replay tools, which the tests run as separate programs.
.venv/installed: tests/requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --requirement $<
	touch $@

# Its package holds the two files that it runs from; installing it would fail.
target/replaywebpage/package/sw.js:
	mkdir -p target/replaywebpage
	cd target/replaywebpage && tar xzf "$$(npm pack --silent replaywebpage@2.4.6)" package/sw.js package/ui.js

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
