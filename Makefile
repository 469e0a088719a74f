.PHONY: demo test lint redis

demo: redis
	cargo run --locked -- demo

test: redis
	cargo test --locked

lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings

redis:
	@deploy/install-redis.sh
