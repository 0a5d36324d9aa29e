# make               builds the C library and the npm package
# make demo          shows the demo; FILES="a.png photos/*.jpg" shows those instead
# make test          runs the tests
# make test-install  installs it in each way outside the checkout, and uses it there
# make bench         times Relume beside its peers
# make soak          animates under random faults; SECONDS=1200 says for how long, and SEED=1 which
# make lint          runs the formatters, linters and type checker
# make docs          writes the API pages from the headers and types
# make sanitize      runs the C tests under ASan with UBSan, and under TSan
#
# All but `make` and `make docs` install any missing system packages, on Debian and Ubuntu.

JOBS ?= $(shell nproc)
BIN := node_modules/.bin
MAKEFLAGS += --no-print-directory

# The names reach the demo through the environment, so the shell splits them and matches patterns, but runs nothing.
unexport FILES
export DEMO_FILES := $(value FILES)

.PHONY: all demo test test-install docs soak bench lint sanitize clean

all:
	@scripts/system-packages build
	@$(MAKE) -s node_modules/.package-lock.json
	@cmake -S . -B build --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF \
	    -DRELUME_NODE_HEADERS:PATH=node_modules/node-api-headers/include $(OPTIONS) >/dev/null
	cmake --build build --parallel $(JOBS)
	@$(MAKE) -s build/typescript.stamp

node_modules/.package-lock.json: package-lock.json
	npm ci --include=dev --ignore-scripts --no-audit --no-fund

build/typescript.stamp: $(wildcard node/*ts node/*/*.ts examples/*/*.ts bench/*.ts bench/*/*.ts scripts/*.ts scripts/bundle tsconfig*.json)
	npm run --silent prepare
	$(BIN)/tsc -p tsconfig.programs.json
	touch $@

demo:
	@scripts/system-packages --install build demo
	@$(MAKE) all
	@node build/programs/examples/demo/main.js -- $$DEMO_FILES

test:
	@scripts/system-packages --install build test
	@$(MAKE) all OPTIONS=-DRELUME_TESTS=ON
	tests/run

test-install:
	@scripts/system-packages --install build test install
	@$(MAKE) all OPTIONS=-DRELUME_TESTS=ON
	tests/run tests/install.js

docs: all
	node build/programs/scripts/api-pages.js

soak:
	@scripts/system-packages --install build test
	@$(MAKE) all OPTIONS=-DRELUME_TESTS=ON
	RELUME_SOAK_SECONDS=$(or $(SECONDS),1200) RELUME_SOAK_SEED=$(or $(SEED),1) tests/run tests/soak.js

bench:
	@scripts/system-packages --install build bench
	@$(MAKE) all OPTIONS=-DRELUME_BENCH=ON
	@status=0; for part in table issuing messages vulkan uses photograph recovery; do \
	    node build/programs/bench/$$part.js || status=1; done; exit $$status

lint:
	@scripts/system-packages --install build test bench lint
	@$(MAKE) all OPTIONS="-DRELUME_TESTS=ON -DRELUME_BENCH=ON"
	scripts/lint

sanitize:
	@scripts/system-packages --install build test
	scripts/sanitize address,undefined,float-cast-overflow
	scripts/sanitize thread

clean:
	rm -rf build dist
