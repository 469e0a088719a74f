//! Every script, with its argument type, its reply type and the files that it is assembled from.

use std::sync::LazyLock;

use super::{Done, Script, Write, assemble::assemble};
use crate::{
    domain::{ActionOutcome, GuessVerdict},
    store::{
        account_changes, account_links, accounts, actions, alerts, audit, backup, book, cases,
        comments, commit, conversations, copies, devices, erasure, faults, guesses, health, inbox,
        migration, order_update, profile,
        queue::{self, Leased},
        search, secrets, staff_settings, stock, transfers, trial, unsend, upload, zalo_token,
    },
};

/// The text of `lua/NAME.lua`, after `base`, `backup` and the named files of `lua/lib`.
macro_rules! source {
    ($name:literal, $flags:literal, $($lib:literal),*) => {
        assemble(
            $flags,
            concat!(
                include_str!("../lua/lib/base.lua"),
                include_str!("../lua/lib/backup.lua"),
                $(include_str!(concat!("../lua/lib/", $lib, ".lua")),)*
            ),
            include_str!(concat!("../lua/", $name, ".lua")),
        )
    };
}

macro_rules! scripts {
    ($($name:literal: $args:ty => $reply:ty, flags $flags:literal, uses [$($lib:literal),*];)*) => {
        $(impl Script for $args {
            type Reply = $reply;

            fn code() -> &'static redis::Script {
                static CODE: LazyLock<redis::Script> =
                    LazyLock::new(|| redis::Script::new(&source!($name, $flags, $($lib),*)));
                &CODE
            }
        })*

        /// Each script's name and its text as Redis gets it.
        pub fn assembled_scripts() -> Vec<(&'static str, String)> {
            vec![$(($name, source!($name, $flags, $($lib),*))),*]
        }
    };
}

// With no flag, a full Redis refuses the script whole. With `allow-oom` it runs, so that the queue drains.
scripts! {
    "accept": inbox::AcceptArgs<'_> => queue::ClaimReply,
        flags "", uses ["conversation", "outbox", "orders", "queue", "staff", "unmarked", "allowance"];
    "accept": inbox::AcceptWhenFull<'_> => queue::ClaimReply,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue", "staff", "unmarked", "allowance"];
    "accept_comments": comments::inbox::AcceptArgs<'_> => Done,
        flags "", uses ["conversation", "comments"];
    "account": accounts::AccountArgs => Write,
        flags "allow-oom", uses ["conversation", "accounts"];
    "account_change": account_changes::ChangeArgs<'_> => account_changes::AccountOutcome,
        flags "allow-oom", uses ["conversation", "accounts"];
    "account_link": account_links::LinkArgs<'_> => account_changes::AccountOutcome,
        flags "allow-oom", uses ["conversation", "accounts"];
    "act": actions::ActArgs<'_> => ActionOutcome,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "files", "queue", "staff"];
    "act": actions::ActUnlessFull<'_> => ActionOutcome,
        flags "", uses ["conversation", "outbox", "orders", "files", "queue", "staff"];
    "act_on_comments": comments::CommentAction => Write,
        flags "allow-oom", uses ["conversation", "files", "removal", "comments"];
    "alerts": alerts::AlertsArgs => alerts::DueAlerts,
        flags "allow-oom", uses ["conversation", "summary"];
    "attempt": accounts::AttemptArgs<'_> => accounts::AttemptReply,
        flags "allow-oom", uses [];
    "backup": backup::BackupArgs<'_> => backup::BackupStep,
        flags "allow-oom", uses [];
    "bank_account": transfers::BankAccountArgs => Write,
        flags "allow-oom", uses ["conversation"];
    "cases": cases::CasesArgs<'_> => cases::CaseWrite,
        flags "allow-oom", uses ["conversation"];
    "claim": queue::ClaimArgs<'_> => queue::ClaimReply,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue"];
    "claim_comment": comments::queue::ClaimArgs<'_> => comments::CommentClaim,
        flags "allow-oom", uses ["conversation", "comments"];
    "comment_echoes": comments::inbox::EchoesArgs<'_> => Vec<bool>,
        flags "allow-oom", uses ["conversation", "outbox", "files", "removal", "comments", "comment_chat"];
    "comment_step": comments::steps::StepArgs<'_> => Write,
        flags "allow-oom", uses ["conversation", "outbox", "files", "removal", "comments", "comment_chat"];
    "commit": Leased<'_, commit::CommitArgs> => queue::NextReply,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue", "files", "removal", "order_update"];
    "device": devices::DeviceArgs<'_> => Write,
        flags "allow-oom", uses ["conversation"];
    "erase": erasure::EraseArgs<'_> => Write,
        flags "allow-oom", uses ["conversation", "files", "removal", "comments"];
    "expire": erasure::ExpireArgs => erasure::ExpireReply,
        flags "allow-oom", uses ["conversation", "files", "removal", "comments"];
    "fault": faults::FaultArgs<'_> => Write,
        flags "allow-oom", uses ["conversation"];
    "fetched": Leased<'_, copies::FetchedArgs> => queue::NextReply,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue"];
    "guess": guesses::GuessArgs<'_> => GuessVerdict,
        flags "allow-oom", uses [];
    "import_stock": stock::ImportStockArgs<'_> => Done,
        flags "allow-oom", uses [];
    "keep_copy": copies::KeepCopyArgs<'_> => Write,
        flags "", uses ["conversation", "files"];
    "list": conversations::ListArgs<'_> => conversations::Found,
        flags "no-writes", uses ["conversation", "summary"];
    "list_comments": comments::list::ListArgs => comments::CommentList,
        flags "no-writes", uses ["conversation", "comments"];
    "look_up": conversations::LookUpArgs<'_> => conversations::Found,
        flags "no-writes", uses ["conversation", "summary"];
    "migrate": migration::MigrateArgs<'_> => Done,
        flags "allow-oom", uses ["conversation"];
    "name": conversations::NameArgs<'_> => Done,
        flags "", uses ["conversation"];
    "profile": profile::ProfileArgs<'_> => profile::ProfileWrite,
        flags "allow-oom", uses ["conversation"];
    "read_audit": audit::ReadAuditArgs => audit::Runs,
        flags "no-writes", uses ["conversation"];
    "read_book": book::ReadBookArgs<'_> => book::StoredOrders,
        flags "no-writes", uses ["orders"];
    "read_changes": book::ReadChangesArgs => book::StoredChanges,
        flags "no-writes", uses [];
    "read_log": audit::ReadLogArgs<'_> => audit::Run,
        flags "no-writes", uses ["conversation"];
    "record": Leased<'_, queue::RecordArgs<'_>> => queue::RecordReply,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue"];
    "release": Leased<'_, queue::ReleaseArgs> => Done,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue"];
    "renew": queue::RenewArgs<'_> => queue::RenewReply,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue"];
    "review": staff_settings::ReviewArgs => staff_settings::ReviewPage,
        flags "allow-oom", uses ["conversation", "summary"];
    "search": search::SearchArgs<'_> => search::Batch,
        flags "no-writes", uses [];
    "secrets": secrets::SecretsArgs<'_> => Done,
        flags "allow-oom", uses ["conversation"];
    "sent": Leased<'_, queue::SentArgs<'_>> => queue::NextReply,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue", "unmarked"];
    "session": accounts::SessionArgs => Done,
        flags "allow-oom", uses ["conversation"];
    "settle": Leased<'_, commit::SettleArgs> => queue::NextReply,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue", "files", "removal", "order_update"];
    "shop": staff_settings::ShopArgs => Write,
        flags "allow-oom", uses ["conversation"];
    "test_write": health::TestWriteArgs => Done,
        flags "", uses [];
    "trial": trial::TrialArgs<'_> => Write,
        flags "allow-oom", uses ["conversation"];
    "unsend": unsend::UnsendArgs<'_> => Write,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue", "files", "removal", "allowance"];
    "unsent": health::UnsentArgs => bool,
        flags "no-writes", uses ["conversation"];
    "update_order": order_update::UpdateArgs => order_update::UpdateOutcome,
        flags "allow-oom", uses ["conversation", "outbox", "orders", "queue", "files", "removal", "order_update"];
    "upload": upload::UploadArgs<'_> => Write,
        flags "allow-oom", uses ["conversation"];
    "token": zalo_token::TokenArgs => Write,
        flags "allow-oom", uses [];
}
