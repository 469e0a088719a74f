.PHONY: bench chaos demo soak test test-models test-system lint dist redis

demo: redis
	cargo run --locked --no-default-features -- demo

test: redis
	@tests/install.sh
	cargo test --locked

# Fewer tests at once than in `make test`, since most of them run a browser.
test-system: export PATH := $(CURDIR)/target/tools/bin:$(PATH):/usr/sbin$(addprefix :,$(lastword $(wildcard /usr/lib/postgresql/*/bin)))
test-system: redis
	@tests/system/install.sh
	PATH="$$PATH$$(printf :%s /usr/lib/postgresql/*/bin)" cargo test --locked --test system -- --test-threads 4

# One test at a time, since each runs a model.
test-models: redis
	@tests/install.sh
	@tests/models/install.sh
	cargo test --locked --test models -- --test-threads 1

# Takes CHAOS_SECONDS and CHAOS_SEED; the seed is new each time unless given.
chaos: redis
	@tests/install.sh
	CHAOS_SECONDS=$${CHAOS_SECONDS:-120} CHAOS_SEED=$${CHAOS_SEED:-$$(date +%s)} \
		cargo test --locked --test api chaos:: -- --nocapture

bench: redis
	cargo bench --locked --bench figures -- $(PARTS)

soak: redis
	cargo bench --locked --bench figures -- soak

lint:
	cargo fmt --check
	cargo clippy --locked --all-targets --test system --test models -- -D warnings
	.ci/lint-lua

dist:
	deploy/build.sh

redis:
	@deploy/install-redis.sh
