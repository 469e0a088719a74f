//! Conversations and their events in staff's words.

use clap::ValueEnum;
use strum::VariantArray;

use crate::{
    console::Viewer,
    domain::{
        AttachmentKind, Content, ConversationState, EntryKind, Role, Stage,
        audit::{DeliveryOutcome, Event, ProofKind, Record, StaffAction},
    },
    store::Conversation,
};

/// More than a list's two lines can show.
const MAX_PREVIEW_CHARS: usize = 300;

impl Viewer {
    pub fn name_of(&self, conversation: &Conversation) -> String {
        let unnamed = || format!("{} {}", self.t("Khách", "Customer"), conversation.no);
        conversation.name.clone().unwrap_or_else(unnamed)
    }

    /// A message in a line, with who wrote it unless the customer did.
    pub fn preview(&self, record: &Record) -> String {
        let line = match &record.event {
            Event::MessageIn(content) | Event::Standby(content) => self.content(content),
            Event::Comment(content) => {
                format!("{}: {}", self.t("Bình luận", "Comment"), content.text)
            }
            Event::Reply { text, .. } => format!("Bot: {text}"),
            Event::StaffReply { staff, content } => {
                format!("{}: {}", self.author(staff), self.content(content))
            }
            Event::Echo(content) => format!("{}: {}", self.profile.name, self.content(content)),
            _ => String::new(),
        };
        line.chars().take(MAX_PREVIEW_CHARS).collect()
    }

    pub fn state(&self, state: &ConversationState) -> &'static str {
        match state {
            ConversationState::Flagged => self.t("Cần xử lý", "Needs attention"),
            ConversationState::Paused => self.t("Nhân viên đang tiếp", "With staff"),
            ConversationState::Blocked => self.t("Đã chặn", "Blocked"),
            ConversationState::Bot => self.t("Bot đang trả lời", "With the bot"),
        }
    }

    pub(super) fn author<'a>(&self, staff: &'a Option<String>) -> &'a str {
        staff.as_deref().unwrap_or(self.t("Nhân viên", "Staff"))
    }

    pub fn attachment(&self, kind: &AttachmentKind) -> &'static str {
        match kind {
            AttachmentKind::Like => "👍",
            AttachmentKind::Sticker => self.t("Nhãn dán", "Sticker"),
            AttachmentKind::Image => self.t("Ảnh", "Photo"),
            AttachmentKind::Audio => self.t("Tin nhắn thoại", "Voice message"),
            AttachmentKind::Video => "Video",
            AttachmentKind::File => self.t("Tệp", "File"),
            AttachmentKind::Location => self.t("Vị trí", "Location"),
            AttachmentKind::Link => self.t("Liên kết", "Link"),
            AttachmentKind::Post => self.t("Bài viết", "Post"),
            AttachmentKind::Product => self.t("Sản phẩm", "Product"),
            AttachmentKind::Story => self.t("Trả lời tin của shop", "Reply to the shop's story"),
            AttachmentKind::StoryMention => {
                self.t("Nhắc đến shop trong tin", "Mention in their story")
            }
            AttachmentKind::Other => self.t("Tệp đính kèm", "Attachment"),
        }
    }

    pub fn proof_words(&self, proof: &ProofKind) -> &'static str {
        crate::alerts::proof_words(*proof, self.language)
    }

    pub fn delivery_words(&self, outcome: &DeliveryOutcome) -> &'static str {
        match outcome {
            DeliveryOutcome::Delivered => self.t("Đã gửi", "Delivered"),
            DeliveryOutcome::Retrying => self.t("Đang thử gửi lại", "Trying again"),
            DeliveryOutcome::Failed => self.t("Không gửi được", "Not delivered"),
            DeliveryOutcome::PictureFailed => {
                self.t("Không gửi được ảnh", "A picture was not delivered")
            }
            DeliveryOutcome::NotDue => self.t(
                "Không gửi thông tin chuyển khoản, vì số tiền đã thay đổi",
                "The payment details were not sent, as the amount had changed",
            ),
            DeliveryOutcome::Cancelled => self.t(
                "Không gửi, vì nhân viên đã tiếp hoặc khách đã sửa hay thu hồi tin",
                "Not sent, as staff took over or the customer took their message back",
            ),
            DeliveryOutcome::Stale => {
                self.t("Không gửi, vì đã cũ", "Not sent, as it was out of date")
            }
        }
    }

    /// An action in words, to follow the name of who did it. `None` for actions that a thread does not show.
    pub fn action_label(&self, action: StaffAction) -> Option<&'static str> {
        Some(match action {
            StaffAction::TakeOver => self.t("đã tiếp khách", "took over"),
            StaffAction::HandBack => self.t("đã giao lại cho bot", "handed back to the bot"),
            StaffAction::Resolve => self.t("đã xử lý xong", "resolved this"),
            StaffAction::Block => self.t("đã chặn khách", "blocked the customer"),
            StaffAction::Unblock => self.t("đã bỏ chặn", "unblocked the customer"),
            StaffAction::Link => self.t("đã gắn", "linked"),
            StaffAction::Unlink => self.t("đã bỏ gắn", "unlinked"),
            StaffAction::Unlock => self.t("đã mở khóa tra đơn", "lifted the lock on lookups"),
            StaffAction::ConfirmDraft => {
                self.t("đã xác nhận thay khách", "confirmed for the customer")
            }
            StaffAction::CreateOrder => self.t("đã lên đơn", "entered the order"),
            StaffAction::EditOrder => self.t("đã sửa đơn", "edited the order"),
            StaffAction::OrderStatus => self.t("đã đổi trạng thái đơn", "set the status of"),
            _ => return None,
        })
    }

    /// An action's detail in the viewer's language. An order's status and an account's role are logged in
    /// English, so they are translated here.
    pub fn action_detail(&self, action: StaffAction, detail: &str) -> String {
        let worded = match action {
            StaffAction::OrderStatus => self.order_and_stage(detail),
            StaffAction::AddAccount
            | StaffAction::ChangeRole
            | StaffAction::Invite
            | StaffAction::WithdrawLink => self.name_and_role(detail),
            _ => None,
        };
        worded.unwrap_or_else(|| detail.to_owned())
    }

    /// Translates a detail such as `S-1: delivered`.
    fn order_and_stage(&self, detail: &str) -> Option<String> {
        let (number, status) = detail.split_once(": ")?;
        let stage = Stage::VARIANTS.iter().find(|stage| stage.status() == status)?;
        Some(format!("{number}: {}", stage.words(false, self.language)))
    }

    /// Translates a detail such as `Lan (owner)`.
    fn name_and_role(&self, detail: &str) -> Option<String> {
        let (name, role) = detail.strip_suffix(')')?.split_once(" (")?;
        let vi = match Role::from_str(role, false).ok()? {
            Role::Owner => "chủ cửa hàng",
            Role::Staff => "nhân viên",
        };
        Some(format!("{name} ({})", self.t(vi, role)))
    }

    /// A payment, refund or correction in words. `None` unless the event is about money.
    pub fn money_event(&self, event: &Event) -> Option<String> {
        Some(match event {
            Event::Payment { amount, order_id: None, .. } => self.t(
                format!("Nhận {amount}, chưa gắn đơn"),
                format!("{amount} received, for no known order"),
            ),
            Event::Payment { amount, order_id: Some(order), staff, .. } => {
                let by = staff.as_deref().unwrap_or(self.t("Ngân hàng", "The bank"));
                self.t(
                    format!("{by} ghi nhận {amount} cho đơn {order}"),
                    format!("{by} recorded {amount} for order {order}"),
                )
            }
            Event::Refund { amount, order_id, staff } => self.t(
                format!("{staff} đã hoàn {amount} của đơn {order_id}"),
                format!("{staff} refunded {amount} of order {order_id}"),
            ),
            Event::Correction { undoes, amount, order_id, staff, .. } => {
                let what = match undoes {
                    EntryKind::Payment => self.t("khoản thu", "a payment"),
                    EntryKind::Refund => self.t("khoản hoàn", "a refund"),
                };
                self.t(
                    format!("{staff} đã gỡ {what} {amount} ghi nhầm cho đơn {order_id}"),
                    format!("{staff} undid {what} of {amount} for order {order_id}"),
                )
            }
            Event::TransferPutAside { amount, staff, .. } => self.t(
                format!("{staff} đã bỏ qua khoản chuyển {amount}"),
                format!("{staff} put aside a transfer of {amount}"),
            ),
            _ => return None,
        })
    }

    pub fn content(&self, content: &Content) -> String {
        let attachments =
            content.attachments.iter().map(|one| format!("[{}] ", self.attachment(&one.kind)));
        attachments.chain([content.words().into_owned()]).collect()
    }
}
