//! The steps of a run, and how likely each is.

use fastrand::Rng;

use super::{
    consent::Meaning,
    model::{Call, Change, Proof},
    staff::Action,
};

#[derive(Clone, Debug)]
pub enum Step {
    /// One message, or a burst.
    Send(Vec<Message>),
    /// One of the chat's last webhooks comes again.
    Redeliver,
    Staff(Action),
    /// Staff open a page now, and tap on it in a later step.
    OpenPage(Action),
    /// That page may have been tapped on before.
    TapOnOldPage,
    /// Staff tap just as the customer says yes.
    Race(Message, Action),
    RaisePrice,
    PassHalfAnHour,
}

#[derive(Clone, Copy, Debug)]
pub enum Message {
    Typed(&'static str, Meaning),
    /// Words to which the model replies with this call.
    Ask(Call),
    /// On the newest summary, or an older one. Where there are no buttons, the customer types.
    Tap {
        confirms: bool,
        is_newest: bool,
    },
    Photo {
        caption: &'static str,
    },
    EditedYes,
    YesQuotingAnother,
    YesQuotingTheSummary,
    /// Written before the last request to the model, and delivered only now.
    DelayedYes,
}

/// When kill -9 comes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kill {
    BeforeTheStep,
    AtOnce,
    InTheModelCall,
    InTheSend { arrives: bool },
}

/// What makes some steps likelier than others.
pub struct Situation {
    /// One that has been talked past counts only now and then, or it would take up most of the run.
    pub has_draft: bool,
    pub has_waiting_change: bool,
    pub is_taken_over: bool,
    pub is_shop_paused: bool,
}

fn weighted<T: Clone>(rng: &mut Rng, choices: &[(usize, T)]) -> T {
    let all = choices.iter().flat_map(|(weight, choice)| std::iter::repeat_n(choice, *weight));
    rng.choice(Vec::from_iter(all)).unwrap().clone()
}

pub fn step(rng: &mut Rng, now: &Situation) -> Step {
    let if_draft = |with, without| if now.has_draft { with } else { without };
    let if_waiting = |weight| if now.has_waiting_change { weight } else { 0 };
    let (tap, burst) = (tap(rng), (0..rng.usize(2..=3)).map(|_| any_message(rng)).collect());
    let choices = [
        (if_draft(8, 55), Step::Send(vec![Message::Ask(call(rng, now))])),
        (if_draft(38, 2), Step::Send(vec![yes(rng)])),
        (if_draft(20, 3), Step::Send(vec![other_answer(rng)])),
        (if_draft(5, 0), Step::Send(vec![Message::Ask(Call::DropDraft)])),
        (if_draft(7, 2), Step::Send(burst)),
        (if_draft(3, 1), Step::Send(vec![tap, tap])),
        (3, Step::Redeliver),
        (if_draft(16, 30), Step::Staff(action(rng, now))),
        (6, Step::OpenPage(action(rng, now))),
        (6, Step::TapOnOldPage),
        (if_draft(12, 0), Step::Race(yes(rng), racing_action(rng, now))),
        (if_draft(4, 0), Step::RaisePrice),
        (if_draft(2, 0), Step::PassHalfAnHour),
        (if_draft(3, 1), Step::Staff(Action::SwitchSoldOut)),
        (if_draft(6, 0), Step::Staff(Action::EditOrder)),
        (if_waiting(16), Step::Staff(Action::EditOrder)),
        (if_waiting(12), Step::Staff(Action::DecideChange { approves: true })),
        (if now.is_taken_over { 40 } else { 0 }, Step::Staff(Action::HandBack)),
        (if now.is_shop_paused { 30 } else { 0 }, Step::Staff(Action::PauseShop(false))),
    ];
    weighted(rng, &choices)
}

pub fn kill(rng: &mut Rng) -> Option<Kill> {
    let in_send = Kill::InTheSend { arrives: rng.bool() };
    let moments = [Kill::BeforeTheStep, Kill::AtOnce, Kill::InTheModelCall, in_send, in_send];
    rng.choice(moments).filter(|_| rng.u8(..30) == 0)
}

fn tap(rng: &mut Rng) -> Message {
    Message::Tap { confirms: rng.u8(..4) > 0, is_newest: rng.u8(..3) > 0 }
}

fn yes(rng: &mut Rng) -> Message {
    let words = ["ok", "Dạ", "chốt", "đúng rồi", "được", "ừ", "yes", "👍", "ok cảm ơn shop"];
    let typed = Message::Typed(rng.choice(words).unwrap(), Meaning::Yes);
    let tap = Message::Tap { confirms: true, is_newest: true };
    weighted(rng, &[(6, typed), (3, tap), (1, Message::YesQuotingTheSummary)])
}

fn other_answer(rng: &mut Rng) -> Message {
    use Meaning::*;
    let words = [
        ("hủy", Cancel),
        ("cancel", Cancel),
        ("hủy đơn", CancelOrder),
        ("cancel my order", CancelOrder),
        ("giữ", Keep),
        ("keep", Keep),
        ("cảm ơn", Thanks),
        ("thanks", Thanks),
        ("Huy", Other),
        ("ko", Other),
        ("ok?", Other),
        ("ok but is it far", Other),
    ];
    let (text, meaning) = rng.choice(words).unwrap();
    let choices = [
        (12, Message::Typed(text, meaning)),
        (5, tap(rng)),
        (1, Message::Photo { caption: "" }),
        (1, Message::Photo { caption: "ok" }),
        (2, Message::EditedYes),
        (2, Message::YesQuotingAnother),
        (2, Message::DelayedYes),
    ];
    weighted(rng, &choices)
}

fn any_message(rng: &mut Rng) -> Message {
    let thanks = Message::Typed("cảm ơn", Meaning::Thanks);
    let choices =
        [(4, yes(rng)), (1, thanks), (3, other_answer(rng)), (1, Message::Ask(Call::NewOrder))];
    weighted(rng, &choices)
}

fn call(rng: &mut Rng, now: &Situation) -> Call {
    use Change::*;
    let take_back = if now.has_waiting_change { 5 } else { 0 };
    let change = weighted(
        rng,
        &[(3, Add), (3, WholeList), (3, Address), (4, Cancel), (take_back, TakeBack)],
    );
    let choices = [
        (6, Call::NewOrder),
        (1, Call::TwoInOneRound),
        (9, Call::Change(change, Proof::OwnChat)),
        (3, Call::Change(change, Proof::NumberAndPhone)),
        (2, Call::Change(Add, Proof::PhoneAlone)),
        (1, Call::Change(change, Proof::PhoneAlone)),
        (1, Call::LookUp),
        (1, Call::DropDraft),
    ];
    weighted(rng, &choices)
}

fn action(rng: &mut Rng, now: &Situation) -> Action {
    let choices = [(40, racing_action(rng, now)), (1, Action::PauseShop(true))];
    weighted(rng, &choices)
}

/// Any that does not set the model going.
fn racing_action(rng: &mut Rng, now: &Situation) -> Action {
    let approves = rng.u8(..5) > 0;
    let choices = [
        (7, Action::DecideOrder { approves }),
        (if now.has_waiting_change { 20 } else { 0 }, Action::DecideChange { approves }),
        (if now.has_draft { 6 } else { 0 }, Action::ConfirmDraft),
        (8, Action::MoveOrder),
        (6, Action::EditOrder),
        (2, Action::EnterOrder),
        (2, Action::SwitchSoldOut),
        (1, Action::Reply),
        (1, Action::TakeOver),
    ];
    weighted(rng, &choices)
}
