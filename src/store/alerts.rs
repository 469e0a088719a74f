//! Alerts waiting to go out. A flag or a fault queues one for each sink, in the script that raises it.

use std::time::Duration;

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Store, StoreError,
    entry::Logged,
    script::shared::{ALERT_REMINDER, KEY_ALERTS, KEY_DEVICES},
};
use crate::domain::{
    ConversationNo, CustomerId, Fault, FlagReason, OrderNumber, Sink, audit::Event,
};

pub struct Alert {
    pub id: String,
    pub subject: AlertSubject,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AlertSubject {
    Flag {
        no: ConversationNo,
        reason: FlagReason,
    },
    /// Nobody has opened a flagged conversation for three minutes.
    Reminder {
        no: ConversationNo,
        reason: FlagReason,
    },
    Fault {
        fault: Fault,
    },
    /// Only for [`Sink::Url`], where the shop's own system may act on it.
    Approved(Approval),
    /// Tells people that an order was accepted automatically, or the URL that staff have entered or changed one.
    Order {
        number: OrderNumber,
    },
    /// For an order that has no conversation to flag.
    RefundDue {
        number: OrderNumber,
    },
    /// Customers now pay into another account.
    BankAccount,
    /// Comments are listed for staff.
    Comments,
    /// This build cannot read it.
    #[serde(skip)]
    Unreadable,
}

#[derive(Deserialize)]
pub struct Approval {
    pub no: ConversationNo,
    pub customer: CustomerId,
    made: Logged,
    decided: Logged,
}

impl Approval {
    /// The events that made and approved the request.
    pub fn events(&self) -> Option<(Event, Event)> {
        Some((self.made.record()?.event, self.decided.record()?.event))
    }
}

#[derive(Serialize)]
pub(super) struct AlertsArgs {
    sink: Sink,
    own_fault: Fault,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DueAlerts {
    #[serde(default)]
    alerts: Vec<Value>,
}

impl Store {
    /// The alerts that are due and still matter. No other process gets them for half a minute.
    pub async fn take_alerts(&self, sink: Sink) -> Result<Vec<Alert>, StoreError> {
        // Each is read by itself, so that a bad one does not hold up the rest.
        let read = |alert: Value| Alert {
            id: alert["id"].as_str().unwrap_or_default().to_owned(),
            subject: serde_json::from_value(alert).unwrap_or(AlertSubject::Unreadable),
        };
        let due = self.run(&AlertsArgs { sink, own_fault: sink.fault() }).await?;
        Ok(due.alerts.into_iter().map(read).collect())
    }

    /// Removes alerts that were sent, or with `retry_in` makes them due again.
    pub async fn settle_alerts(
        &self,
        sink: Sink,
        alerts: &[Alert],
        retry_in: Option<Duration>,
    ) -> Result<(), StoreError> {
        if alerts.is_empty() {
            return Ok(());
        }
        let (queue, mut writes) = (self.alert_queue(sink), redis::pipe());
        for Alert { id, .. } in alerts {
            match retry_in {
                // `XX`, so that the queue of a device that was removed meanwhile stays gone.
                Some(wait) => {
                    let due = (Timestamp::now() + wait).as_millisecond();
                    writes.cmd("ZADD").arg(&queue).arg("XX").arg(due).arg(id)
                }
                None => writes.zrem(&queue, id),
            };
        }
        Ok(writes.exec_async(&mut self.redis.clone()).await?)
    }

    pub async fn has_queued_alerts(&self, sink: Sink) -> Result<bool, StoreError> {
        Ok(redis::cmd("EXISTS")
            .arg(self.alert_queue(sink))
            .query_async(&mut self.redis.clone())
            .await?)
    }

    /// Staff have seen the conversation, so no reminder is sent.
    pub async fn note_opened(&self, no: ConversationNo) -> Result<(), StoreError> {
        let devices: Vec<String> = self.redis.clone().hkeys(self.key(KEY_DEVICES)).await?;
        let devices = devices.iter().filter_map(|id| id.parse().ok()).map(Sink::Push);
        let mut writes = redis::pipe();
        for sink in devices.chain(Sink::FROM_SETTINGS) {
            writes.zrem(self.alert_queue(sink), format!("{ALERT_REMINDER} {no}"));
        }
        Ok(writes.exec_async(&mut self.redis.clone()).await?)
    }

    fn alert_queue(&self, sink: Sink) -> String {
        self.key_of(KEY_ALERTS, sink.code())
    }
}
