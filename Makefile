.PHONY: demo test test-system lint dist redis

demo: redis
	cargo run --locked -- demo

test: redis
	cargo test --locked

test-system: export PATH := $(CURDIR)/target/tools/bin:$(PATH):/usr/sbin
test-system: redis
	@tests/system/install.sh
	cargo test --locked --test system

lint:
	cargo fmt --check
	cargo clippy --locked --all-targets --test system -- -D warnings

dist:
	cargo build --release --locked
	deploy/pack.sh target/release/shopbot dist

redis:
	@deploy/install-redis.sh
