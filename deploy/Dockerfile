# Build with BuildKit, from the folder above: docker build -f deploy/Dockerfile .
# The image has no shell and no Redis, so it needs REDIS_URL.

# `make dist` turns this to "tarball", which takes the packed binary and compiles nothing.
ARG ORIGIN=source

FROM rust:1-bookworm AS source
WORKDIR /build
COPY . .
RUN cargo build --release --locked && cp target/release/shopbot /shopbot

FROM scratch AS tarball
COPY shopbot /shopbot

FROM ${ORIGIN} AS binary

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=binary /shopbot /usr/local/bin/shopbot
USER 65532:65532
WORKDIR /shop
ENV BIND=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/shopbot"]
CMD ["serve"]
