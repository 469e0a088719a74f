//! The devices that take push notifications, and the key that signs what is pushed to them.

use std::collections::HashMap;

use redis::AsyncCommands;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use super::{
    Store, StoreError,
    entry::Entry,
    script::{json_text, shared::KEY_DEVICES},
};
use crate::domain::{
    Account, Device, DeviceId, PushFailure,
    audit::{Event, StaffAction},
};

/// The most devices that one account may have.
pub const MAX_DEVICES: usize = 10;

#[derive(Serialize, Deserialize)]
struct StoredDevice {
    /// The account's key.
    name: String,
    /// The [`Account::password_stamp`] when the device was added.
    stamp: String,
    device: Device,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum DeviceArgs<'a> {
    Add { id: DeviceId, name: String, stored: String, most: usize, entry: Entry },
    NoteFailure { id: DeviceId, failure: Option<&'a PushFailure> },
    Remove { id: DeviceId, entry: Option<Entry> },
    RemoveStale { id: DeviceId, stamp: &'a str },
}

impl Store {
    /// Every device, oldest first. Those whose account is gone or has a new password are removed on the way.
    pub async fn devices(&self) -> Result<Vec<Device>, StoreError> {
        let all: HashMap<String, String> =
            self.redis.clone().hgetall(self.key(KEY_DEVICES)).await?;
        if all.is_empty() {
            return Ok(Vec::new());
        }
        // Read after the devices, so that none is judged by an older password than its own.
        let accounts = self.accounts().await?;
        let mut devices = Vec::new();
        // One that this build cannot read must not silence the rest.
        for stored in all.values().filter_map(|json| serde_json::from_str(json).ok()) {
            let StoredDevice { name, stamp, device } = stored;
            let is_its_account =
                |account: &Account| account.name.key() == name && account.password_stamp() == stamp;
            if accounts.iter().any(is_its_account) {
                devices.push(device);
            } else {
                self.run(&DeviceArgs::RemoveStale { id: device.id(), stamp: &stamp }).await?;
            }
        }
        devices.sort_by_key(|device| device.added_at);
        Ok(devices)
    }

    /// Replaces a device with the same endpoint, whoever's it was. False if the account has too many.
    pub async fn add_device(&self, account: &Account, device: Device) -> Result<bool, StoreError> {
        let (id, name, label) = (device.id(), account.name.key(), Some(device.label.clone()));
        let event = Event::by_staff(account.name.as_str(), StaffAction::NotificationsOn, label);
        let stamp = account.password_stamp();
        let stored = json_text(&StoredDevice { name: name.clone(), stamp, device });
        let args = DeviceArgs::Add { id, name, stored, most: MAX_DEVICES, entry: (&event).into() };
        Ok(self.run(&args).await?.changed())
    }

    /// Removes a device and its waiting alerts. It is logged if a member of staff did it.
    pub async fn remove_device(&self, id: DeviceId, by: Option<&str>) -> Result<(), StoreError> {
        let event = by.map(|staff| Event::by_staff(staff, StaffAction::NotificationsOff, None));
        self.run(&DeviceArgs::Remove { id, entry: event.as_ref().map(Entry::from) }).await.map(drop)
    }

    pub async fn note_push_failure(
        &self,
        id: DeviceId,
        failure: Option<&PushFailure>,
    ) -> Result<(), StoreError> {
        self.run(&DeviceArgs::NoteFailure { id, failure }).await.map(drop)
    }

    /// The VAPID key. The first `candidate` stays for good, since another would end every subscription.
    pub async fn vapid_key(&self, candidate: &str) -> Result<SecretString, StoreError> {
        self.get_or_set("vapid-key", || candidate.to_owned()).await
    }
}
