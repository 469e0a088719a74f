//! Prometheus metrics. Counters are this process's; gauges are the whole shop's, read from Redis.

use std::{sync::atomic::AtomicU64, time::Duration};

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::{ConstGauge, Gauge},
        histogram::Histogram,
    },
    registry::Registry,
};
use strum::VariantArray;

use crate::{
    domain::{Channel, Fault, audit::Event},
    store::Store,
};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const WAIT_BUCKETS: [f64; 10] = [0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 30.0, 60.0, 600.0];

type Labelled<M> = Family<[(&'static str, &'static str); 1], M>;

pub struct Metrics {
    messages: Labelled<Counter>,
    wait: Histogram,
    tokens: Labelled<Counter>,
    cost_usd: Counter<f64, AtomicU64>,
    failures: Labelled<Counter>,
}

impl Default for Metrics {
    fn default() -> Self {
        let (messages, tokens, cost_usd, failures) = Default::default();
        Self { messages, wait: Histogram::new(WAIT_BUCKETS), tokens, cost_usd, failures }
    }
}

impl Metrics {
    pub fn message(&self, channel: Channel) {
        self.messages.get_or_create(&[("channel", channel.into())]).inc();
    }

    pub fn waited(&self, wait: Duration) {
        self.wait.observe(wait.as_secs_f64());
    }

    pub fn failure(&self, kind: &'static str) {
        self.failures.get_or_create(&[("kind", kind)]).inc();
    }

    /// Counts the tokens, cost and failures of the model calls among `events`.
    pub fn model_calls(&self, events: &[Event]) {
        for event in events {
            let Event::ModelCall(call) = event else { continue };
            let tokens = call.tokens;
            let kinds = ["input", "output", "cache_write", "cache_read"];
            let counts = [tokens.input, tokens.output, tokens.cache_write, tokens.cache_read];
            for (kind, count) in kinds.into_iter().zip(counts) {
                self.tokens.get_or_create(&[("kind", kind)]).inc_by(count);
            }
            self.cost_usd.inc_by(call.cost_usd.0);
            if call.error.is_some() {
                self.failure("model");
            }
        }
    }

    /// With Redis away, the counters are still served.
    pub async fn render(&self, store: &Store) -> String {
        let mut registry = Registry::with_prefix("shopbot");
        registry.register("messages", "Customers' messages received", self.messages.clone());
        registry.register(
            "wait_seconds",
            "From a message to its reply's delivery",
            self.wait.clone(),
        );
        registry.register("tokens", "Model tokens", self.tokens.clone());
        registry.register("cost_usd", "Model spend", self.cost_usd.clone());
        registry.register("failures", "Failures, retried or not", self.failures.clone());
        let shared = tokio::try_join!(store.backlog(), store.faults());
        registry.register(
            "redis_up",
            "Whether Redis answered",
            ConstGauge::new(f64::from(shared.is_ok())),
        );
        if let Ok((backlog, active)) = shared {
            let faults = Labelled::<Gauge>::default();
            for fault in Fault::VARIANTS {
                faults
                    .get_or_create(&[("kind", fault.into())])
                    .set(active.contains_key(fault).into());
            }
            registry.register("fault", "1 while a part needs the owner", faults);
            let gauges = [
                ("backlog", "Conversations waiting for a worker", backlog.due as f64),
                (
                    "backlog_age_seconds",
                    "The longest that one has waited",
                    backlog.age.as_secs_f64(),
                ),
                (
                    "unfinished",
                    "Conversations with work waiting, under way or put off",
                    backlog.unfinished as f64,
                ),
                ("flagged", "Conversations waiting for staff", backlog.flagged as f64),
            ];
            for (name, help, value) in gauges {
                registry.register(name, help, ConstGauge::new(value));
            }
        }
        let mut text = String::new();
        encode(&mut text, &registry).expect("a string takes any write");
        text
    }
}
