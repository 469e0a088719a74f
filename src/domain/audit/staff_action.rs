//! The things that staff do, as the audit log names them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StaffAction {
    TakeOver,
    HandBack,
    Resolve,
    Block,
    Unblock,
    Link,
    Unlink,
    Unlock,
    /// Its detail is the reply's seq.
    MarkWrong,
    /// Its detail is the reply's seq.
    Resend,
    /// Its detail is the saved reply's title.
    SaveReply,
    /// Its detail is the saved reply's title.
    RemoveReply,
    /// Sent a message in a trial chat. That turn's calls follow in the shop's log.
    TryBot,
    Teach,
    Unteach,
    Dismiss,
    SaveCase,
    RemoveCase,
    /// The run's calls follow in the shop's log.
    RunCases,
    StopCases,
    ExportCases,
    /// Took one or more comments off staff's list.
    ClearComments,
    RetryComment,
    Note,
    PauseShop,
    ResumeShop,
    SignIn,
    SignOut,
    NotificationsOn,
    NotificationsOff,
    Export,
    ExportOrders,
    UploadOrders,
    RemoveUpload,
    UploadProducts,
    RemoveProductsUpload,
    /// Had the model read a photo or a PDF. Its detail is the file's name.
    ReadFile,
    ConnectZalo,
    /// Its detail is the service's name.
    SetSecret,
    /// Its detail is the service's name.
    RemoveSecret,
    OrderStatus,
    /// Confirmed a summary for the customer.
    ConfirmDraft,
    /// Its detail is the order's number.
    CreateOrder,
    /// Its detail is the order's number.
    EditOrder,
    SoldOut,
    BackInStock,
    AddAccount,
    RemoveAccount,
    ChangeRole,
    Invite,
    MakeResetLink,
    WithdrawLink,
    ChangePassword,
    /// Set a password through a reset link.
    ResetPassword,
    MakeRecoveryCode,
    UseRecoveryCode,
}
