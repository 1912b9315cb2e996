.PHONY: demo tools dist test test-cluster test-install fuzz lint bench-all bench bench-growth bench-footprint bench-since bench-fidelity bench-replay bench-lookup bench-limits bench-soak bench-adopting bench-store bench-timing bench-guards bench-markers bench-busy

# The recordings and the recorded mirrors that the benchmarks reduce, and further flags for them.
CORPUS ?= ../shared/corpus/pages
MIRRORS ?=
SERIES ?=
BENCH_FLAGS ?=

TOOLS = .venv/installed node_modules/.package-lock.json target/replaywebpage/package/sw.js

demo:
	.ci/setup run
	cargo run --release --locked -- demo

# The unit tests, the seeded tests of each parser, and the end-to-end tests.
test:
	.ci/setup test
	$(MAKE) $(TOOLS)
	cargo test --workspace --locked

DIST = leanwarc-$(shell cargo pkgid leanwarc | sed 's/.*[#@]//')-$(shell rustc --print host-tuple)

dist:
	.ci/setup build
	cargo build --release --locked
	rm -rf target/dist && mkdir -p target/dist/$(DIST)
	cd target/dist/$(DIST) && mkdir -p bin share/doc/leanwarc share/bash-completion/completions share/zsh/site-functions share/fish/vendor_completions.d && \
		cp ../../release/leanwarc bin/ && strip bin/leanwarc && \
		bin/leanwarc man -o share/man/man1 && \
		bin/leanwarc completions bash > share/bash-completion/completions/leanwarc && \
		bin/leanwarc completions zsh > share/zsh/site-functions/_leanwarc && \
		bin/leanwarc completions fish > share/fish/vendor_completions.d/leanwarc.fish
	cp -R README.md LICENSE-* docs target/dist/$(DIST)/share/doc/leanwarc/
	cd target/dist && tar czf $(DIST).tar.gz $(DIST) && rm -r $(DIST) && shasum -a 256 $(DIST).tar.gz > $(DIST).tar.gz.sha256
	@echo target/dist/$(DIST).tar.gz

# Installs leanwarc in both ways, and runs the demo as a user who is not root.
test-install: dist
	.ci/setup run
	tests/install.sh target/dist/$(DIST).tar.gz

FUZZ_TARGETS ?= $(basename $(notdir $(wildcard tests/fuzz/targets/*.rs)))
FUZZ_SECONDS ?= 600

# Gives each parser FUZZ_SECONDS of libFuzzer. With -j, several targets run side by side. The code has no `unsafe` for a sanitizer to watch. Overflows are checked, but
# debug assertions are off: we have none, and those of swc fail on bad code that it otherwise refuses.
fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-%: fuzz-samples
	CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS=true cargo fuzz run --release --fuzz-dir tests/fuzz --features libfuzzer --sanitizer none --no-cfg-fuzzing --codegen-units 16 --target-dir target/fuzz $* target/fuzz/corpus/$* \
		-- -max_total_time=$(FUZZ_SECONDS) -timeout=20 -artifact_prefix=target/fuzz/$*-
fuzz-samples:
	cargo fuzz --version || cargo install cargo-fuzz --locked
	cargo run --locked --package leanwarc-fuzz --example samples -- target/fuzz/corpus

# Runs shards on a real Slurm on this machine.
test-cluster:
	.ci/setup cluster
	cargo build --release --locked
	node tests/cluster/slurm.mjs

# structure.mjs refuses folders that import each other, and any import circle of more than three files.
lint:
	.ci/setup lint
	$(MAKE) node_modules/.package-lock.json .venv/installed
	.venv/bin/ruff check --no-cache --line-length 120 tests/e2e
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
	node tests/structure.mjs
	npx eslint --max-warnings 0 .
	npx tsc --checkJs
	npx tsc --project eval/page

bench-all: SCRIPT = all
bench: SCRIPT = speed
bench-growth: SCRIPT = growth
bench-footprint: SCRIPT = footprint
bench-since: SCRIPT = since
bench-fidelity: SCRIPT = fidelity
bench-replay: SCRIPT = tools
bench-lookup: SCRIPT = lookup
bench-limits: SCRIPT = limits
bench-soak: SCRIPT = soak
bench-adopting: SCRIPT = adopting
bench-store: SCRIPT = store
bench-timing: SCRIPT = timing
bench-guards: SCRIPT = guards
bench-markers: SCRIPT = markers
bench-busy: SCRIPT = busy
bench-all bench bench-growth bench-footprint bench-since bench-fidelity bench-replay bench-lookup bench-limits bench-soak bench-adopting bench-store bench-timing bench-guards bench-markers bench-busy:
	.ci/setup bench
	$(MAKE) $(TOOLS)
	cargo build --release --locked
	rm -rf target/bench
	node tests/bench/$(SCRIPT).mjs --corpus $(CORPUS) --mirrors=$(MIRRORS) --series=$(SERIES) $(BENCH_FLAGS)

tools: $(TOOLS)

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
