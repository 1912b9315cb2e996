.PHONY: demo test lint bench-fidelity

# The recordings that the benchmark reduces, and further flags for it.
CORPUS ?= ../shared/corpus/pages
BENCH_FLAGS ?=

demo:
	.ci/setup run
	cargo run --release --locked -- demo

test:
	.ci/setup test
	$(MAKE) .venv/installed node_modules/.package-lock.json
	cargo test --workspace --locked

lint:
	.ci/setup lint
	$(MAKE) node_modules/.package-lock.json
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	npx eslint --max-warnings 0 .
	npx tsc --checkJs

bench-fidelity:
	.ci/setup bench
	$(MAKE) node_modules/.package-lock.json
	cargo build --release --locked
	rm -rf target/bench
	node tests/bench/fidelity.mjs --corpus $(CORPUS) $(BENCH_FLAGS)

# Other people's readers and replay tools, which the tests run as separate programs.
.venv/installed: tests/requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --requirement $<
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
