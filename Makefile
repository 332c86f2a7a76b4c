# make load [DUMP=path] [DIALECT=name] [SCHEMA=name,...] [SOURCE=name] [ALLOW_LOSS=1] [MAX_LOSS=percent]

BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
PAGE := driver/dwlineage/viewer/page
MAKEFLAGS += --no-print-directory
.SILENT:
.PHONY: help load refresh serve psql indicators mcp openlineage test lint bench accuracy docs postgres store compiled

ifneq ($(origin DUMP),undefined)
ifeq ($(value DUMP),)
# A script's unset variable must not replace the user's warehouse with the example.
$(error DUMP is empty; give a path, or leave DUMP out to load the example)
endif
endif

# These reach the shell through the environment, unexpanded, so that any path stays text.
override DUMP := $(value DUMP)
override DIALECT := $(value DIALECT)
override SCHEMA := $(value SCHEMA)
override SOURCE := $(value SOURCE)
override REPOS := $(value REPOS)
override ONLY := $(value ONLY)
override PORT := $(value PORT)
override ALLOW_LOSS := $(filter-out 0 no false,$(value ALLOW_LOSS))
override MAX_LOSS := $(value MAX_LOSS)
export DUMP DIALECT SCHEMA SOURCE REPOS ONLY PORT ALLOW_LOSS MAX_LOSS
MAKEOVERRIDES :=
GUARDS := $${ALLOW_LOSS:+--allow-loss} $${MAX_LOSS:+--max-loss "$$MAX_LOSS"}

help:
	echo 'make load        set up, then load the example, or DUMP=path [DIALECT=] [SCHEMA=] [SOURCE=]'
	echo 'make refresh     load every source again, or only SOURCE=name'
	echo '                 both also take [ALLOW_LOSS=1] [MAX_LOSS=percent]'
	echo 'make serve       start the viewer; [PORT=]'
	echo 'make psql        open a prompt on the store'
	echo 'make indicators  install the extra of that name; likewise mcp and openlineage'
	echo 'make test        run the tests'
	echo 'make lint        check style and types'
	echo 'make bench       run the benchmark'
	echo 'make accuracy    measure docs/accuracy.md again; [REPOS=folder of clones] [ONLY=part]'
	echo 'make docs        regenerate the reference pages'

load: store
	path="$${DUMP:-examples/shop}"; \
	case "$$path" in "~" | "~/"*) path="$$HOME$${path#?}" ;; esac; \
	if [ -z "$$SOURCE" ] && [ -e "$$path/dwlineage.toml" ]; then as=--replaces; else as=--source; fi; \
	$(BIN)/dwlineage load $$as "$${SOURCE:-main}" $(GUARDS) \
		$${DIALECT:+--dialect "$$DIALECT"} $${SCHEMA:+--schema "$$SCHEMA"} -- "$$path"

refresh: store
	$(BIN)/dwlineage refresh $(GUARDS) $${SOURCE:+-- "$$SOURCE"}

serve: store
	$(BIN)/dwlineage serve $${PORT:+--port "$$PORT"}

psql: store
	url="$$($(BIN)/dwlineage db url)" && psql="$$(.ci/setup psql)" && exec "$$psql" "$$url"

indicators mcp openlineage: %: .venv/.%

test: .venv/.dev postgres
	.ci/setup chromium
	.ci/setup pgbouncer
	.ci/setup nginx
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check --quiet .
	$(BIN)/ruff format --check --quiet .
	$(BIN)/mypy --no-error-summary
	$(DENO) lint --quiet --no-config $(PAGE)
	$(DENO) fmt --quiet --no-config --check --line-width 100 $(PAGE)/*.js $(PAGE)/*.css

bench: .venv/.bench postgres
	.ci/setup chromium
	$(BIN)/python benchmarks/run.py

accuracy: .venv/.dev .venv/.bench postgres
	$(BIN)/python benchmarks/run_accuracy.py --update $${REPOS:+--repos "$$REPOS"} \
		$${ONLY:+--only $$ONLY}

docs: postgres
	$(BIN)/python docs/generate.py

store: compiled
	[ -n "$$DWLINEAGE_DSN" ] || .ci/setup postgres

postgres: compiled
	.ci/setup postgres

# pip does not compile an editable install, and many containers forbid Python to keep bytecode.
compiled: .venv/.installed
	$(BIN)/python -m compileall -q driver

.venv/.installed: pyproject.toml
	.ci/setup python
	touch $@

.venv/.dev .venv/.bench .venv/.indicators .venv/.mcp .venv/.openlineage: .venv/.%: .venv/.installed
	.ci/setup python $*
	touch $@
