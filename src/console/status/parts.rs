//! Each part of the set-up, with its fault if it has one. Nothing outside is called to find out.

use std::collections::HashMap;

use strum::VariantArray;

use crate::{
    console::Viewer,
    domain::{Channel, Device, Fault, FaultReport, Usd},
    model::Place,
    shop::Shop,
    store::{Replicas, StoreError},
};

pub struct Group {
    pub title: &'static str,
    pub parts: Vec<Part>,
}

pub struct Part {
    pub name: &'static str,
    /// `None` if it is not set up.
    pub summary: Option<String>,
    pub fault: Fault,
    pub report: Option<FaultReport>,
}

impl Part {
    fn is_set_up_or_failing(&self) -> bool {
        self.summary.is_some() || self.report.is_some()
    }
}

pub async fn groups(shop: &Shop, viewer: &Viewer) -> Result<[Group; 4], StoreError> {
    let today = [viewer.profile.today()];
    let (faults, figures) = tokio::try_join!(shop.faults.load(), shop.store.day_figures(&today))?;
    let parts = PartsBuilder { shop, viewer, faults };
    let group = |vi, en, parts| Group { title: viewer.t(vi, en), parts };
    Ok([
        group("Kênh", "Channels", parts.channels().await?),
        group("Trả lời", "Answering", parts.answering(figures[0].cost)),
        group("Cảnh báo cho nhân viên", "Alerts to staff", parts.alerts().await?),
        group("Máy chủ", "Server", parts.server().await?),
    ])
}

/// Lists the parts of each group.
struct PartsBuilder<'a> {
    shop: &'a Shop,
    viewer: &'a Viewer,
    faults: HashMap<Fault, FaultReport>,
}

impl PartsBuilder<'_> {
    async fn channels(&self) -> Result<Vec<Part>, StoreError> {
        let Self { shop, viewer, .. } = self;
        let mut channels = Vec::new();
        for &channel in Channel::VARIANTS {
            let account = match shop.channels.get(channel) {
                Some(adapter) => adapter.account(viewer.language).await?,
                None => None,
            };
            channels.push(self.part(viewer.channel(channel), channel.into(), account));
        }
        let comments = &viewer.profile.comments;
        let replies = self
            .say("Nhắn riêng cho người bình luận", "Answered in private")
            .filter(|_| comments.reply);
        let hiding = self
            .say("Ẩn bình luận có số điện thoại", "Those with a phone are hidden")
            .filter(|_| comments.hide_phones);
        let only_when_on_or_faulty = [
            self.part(viewer.t("Bình luận", "Comments"), Fault::Comments, replies),
            self.part(
                viewer.t("Ẩn và trả lời công khai", "Hiding and public replies"),
                Fault::CommentModeration,
                hiding,
            ),
            self.part(viewer.t("Tin nhắn đến", "Incoming messages"), Fault::Signature, None),
            self.part(viewer.t("Trang bị chặn", "Page blocked"), Fault::PageBlocked, None),
            self.part(viewer.t("Chính sách của Meta", "Meta's policies"), Fault::PageWarning, None),
            self.part(viewer.t("Ảnh", "Pictures"), Fault::Pictures, None),
        ];
        channels.extend(only_when_on_or_faulty.into_iter().filter(Part::is_set_up_or_failing));
        Ok(channels)
    }

    fn answering(&self, spent_today: Usd) -> Vec<Part> {
        let Self { shop, viewer, .. } = self;
        let settings = &shop.settings;
        let (spent, budget) = (viewer.usd(spent_today), viewer.usd(shop.daily_budget()));
        let spending = viewer.t(
            format!("Hôm nay đã dùng {spent} trên {budget}"),
            format!("{spent} of {budget} spent today"),
        );
        let orders = shop.orders.count().map(|count| {
            format!("{}: {}", viewer.t("Số đơn đã đọc", "Orders read"), viewer.number(count as u64))
        });
        let orders = orders
            .or_else(|| shop.profile.load().orders.as_ref().and(self.say("Đã cài đặt", "Set up")));
        let catalogue = &viewer.profile.catalogue;
        let products = catalogue.has_products().then(|| {
            let count = viewer.number(catalogue.products().len() as u64);
            let variants = catalogue.imports().iter().flat_map(|product| &product.variants);
            let unpriced = match variants.filter(|variant| variant.price.is_none()).count() {
                0 => String::new(),
                unpriced => {
                    format!(" · {}: {unpriced}", viewer.t("chưa có giá", "without a price"))
                }
            };
            format!("{}: {count}{unpriced}", viewer.t("Số sản phẩm", "Products on file"))
        });
        let (model, first) = (shop.agent.model(), &settings.model.first);
        let name = if first.is_claude() { "Claude" } else { viewer.t("Mô hình AI", "AI model") };
        let mut answering = vec![self.part(
            name,
            Fault::Model,
            model.is_set_up(Place::First).then(|| first.name.clone()),
        )];
        answering.extend(settings.model.fallback.as_ref().map(|fallback| {
            let is_needed =
                model.in_use() == Place::Fallback || self.faults.contains_key(&Fault::Model);
            let state = match is_needed {
                _ if self.faults.contains_key(&Fault::FallbackModel) => {
                    viewer.t("không trả lời", "not answering")
                }
                true => viewer.t("đang trả lời thay", "answering in the first's place"),
                false => viewer.t("đang chờ sẵn", "standing by"),
            };
            let summary =
                model.is_set_up(Place::Fallback).then(|| format!("{} · {state}", fallback.name));
            self.part(viewer.t("Mô hình dự phòng", "Fallback model"), Fault::FallbackModel, summary)
        }));
        answering.extend([
            self.part(viewer.t("Ngân sách AI", "AI budget"), Fault::Budget, Some(spending)),
            self.part(
                viewer.t("Tin nhắn thoại", "Voice notes"),
                Fault::Transcription,
                settings.transcription.as_ref().map(|it| it.model.clone()),
            ),
            self.part(viewer.t("Đơn hàng", "Orders"), Fault::Orders, orders),
            self.part(viewer.t("Sản phẩm", "Products"), Fault::Products, products),
            self.part(
                viewer.t("Thông tin cửa hàng", "Shop file"),
                Fault::ShopFile,
                Some(viewer.profile.name.clone()),
            ),
        ]);
        answering
    }

    async fn alerts(&self) -> Result<Vec<Part>, StoreError> {
        let Self { shop, viewer, .. } = self;
        let settings = &shop.settings;
        let chat =
            settings.alerts.chat.as_ref().and(self.say("Gửi qua Zalo Bot", "Sent by the Zalo Bot"));
        let url =
            settings.alerts.url.as_ref().and(self.say("Gửi tới ALERT_URL", "Posted to ALERT_URL"));
        let telegram = settings
            .alerts
            .telegram
            .as_ref()
            .and(self.say("Gửi qua bot Telegram", "Sent by a Telegram bot"));
        let devices = describe_devices(&shop.store.devices().await?, viewer);
        Ok(vec![
            self.part(
                viewer.t("Thông báo trên thiết bị", "Push notifications"),
                Fault::AlertPush,
                devices,
            ),
            self.part(viewer.t("Tin nhắn Zalo", "Zalo chat"), Fault::AlertChat, chat),
            self.part("Telegram", Fault::AlertTelegram, telegram),
            self.part("Webhook", Fault::AlertUrl, url),
        ])
    }

    async fn server(&self) -> Result<Vec<Part>, StoreError> {
        let Self { shop, viewer, .. } = self;
        let free = shop.disk().map(|disk| {
            format!("{}: {} MiB", viewer.t("Còn trống", "Free"), viewer.number(disk.free >> 20))
        });
        let replicas = match shop.store.check_replicas().await? {
            Replicas::Following(count) => {
                Some(format!("{}: {count}", viewer.t("Đang kết nối", "Connected")))
            }
            Replicas::Missing(_) => None,
        };
        let backup = shop.nightly_backups().map(|backups| match backups.last() {
            Some(time) => {
                format!(
                    "{}: {}",
                    viewer.t("Lần gần nhất", "Last made"),
                    viewer.profile.local_time(time)
                )
            }
            None => viewer.t("Chưa có bản nào", "None yet").to_owned(),
        });
        let mut server = vec![
            self.part(
                viewer.t("Lưu tin nhắn", "Storing messages"),
                Fault::Storage,
                Some("Redis".to_owned()),
            ),
            self.part(viewer.t("Ổ đĩa", "Disk"), Fault::Disk, free),
            self.part(
                viewer.t("Bộ nhớ", "Memory"),
                Fault::Memory,
                self.say("Bộ nhớ dành cho Redis", "Available to Redis"),
            ),
            self.part(viewer.t("Bản sao Redis", "Redis replicas"), Fault::Replica, replicas),
            self.part(viewer.t("Sao lưu hằng đêm", "Nightly backup"), Fault::Backup, backup),
        ];
        // The disk of a Redis on another machine cannot be seen, and most have no replicas.
        server.retain(Part::is_set_up_or_failing);
        Ok(server)
    }

    fn part(&self, name: &'static str, fault: Fault, summary: Option<String>) -> Part {
        Part { name, summary, fault, report: self.faults.get(&fault).cloned() }
    }

    /// A summary in the viewer's language.
    fn say(&self, vi: &str, en: &str) -> Option<String> {
        Some(self.viewer.t(vi, en).to_owned())
    }
}

/// Whose the devices are, and which are failing. `None` if there are none.
fn describe_devices(devices: &[Device], viewer: &Viewer) -> Option<String> {
    let describe = |device: &Device| {
        let failing = device.failure.as_ref().map(|_| viewer.t(", đang lỗi", ", failing"));
        format!("{} ({}{})", device.account, device.label, failing.unwrap_or_default())
    };
    (!devices.is_empty()).then(|| devices.iter().map(describe).collect::<Vec<_>>().join(", "))
}
