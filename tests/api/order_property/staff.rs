//! What staff do. A tap is made ready from the pages of one moment, and may be sent then or some steps later.

use fastrand::Rng;
use html_escape::decode_html_entities;

use super::{
    customers::{CHATS, conversation},
    ledger::Ledger,
    order::{Bill, Order, PICK_UP, Status},
    pages::{self, Pages},
    shop::{ADDRESSES, ITEMS, STAFF_FEE},
};
use crate::support::{Browser, between};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    DecideOrder { approves: bool },
    DecideChange { approves: bool },
    ConfirmDraft,
    MoveOrder,
    EditOrder,
    EnterOrder,
    SwitchSoldOut,
    Reply,
    TakeOver,
    HandBack,
    PauseShop(bool),
}

#[derive(Clone, Debug)]
pub struct Tap {
    pub form: Form,
    pub deed: Deed,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub path: String,
    fields: Vec<(String, String)>,
}

/// What a tap means to whoever saw its page. An `id` is that of a summary in the ledger, and `known` are the
/// numbers of the orders that there were then.
#[derive(Clone, Debug)]
pub enum Deed {
    SetStatus { number: String, shown: Order, status: Status },
    Edit { number: String, shown: Order, bill: Bill, address: String },
    Enter { order: Order, draft: Option<usize>, nonce: String, known: Vec<String> },
    DecideChange { id: usize, approves: bool, on_card: Option<Bill> },
    ConfirmDraft { id: usize, on_card: Option<Bill> },
    SoldOut(&'static str, bool),
    PauseShop(bool),
    LeavesOrdersAlone,
}

pub struct Staff<'a> {
    pub browser: &'a Browser,
    pub pages: &'a Pages,
    pub ledger: &'a Ledger,
    pub rng: &'a mut Rng,
}

impl Staff<'_> {
    /// `None` if the pages offer no such tap for this chat.
    pub fn prepare(&mut self, action: Action, chat: usize) -> Option<Tap> {
        let page = &self.pages.conversation;
        let plain = |form| Some(Tap { form, deed: Deed::LeavesOrdersAlone });
        match action {
            Action::DecideOrder { approves } => self.decide_order(chat, approves),
            Action::DecideChange { approves } => self.decide_change(chat, approves),
            Action::ConfirmDraft => {
                let card = self.pages.cards().find(|card| card.is_draft())?;
                let id = self.ledger.drafts[chat].as_ref()?.id;
                let deed = Deed::ConfirmDraft { id, on_card: card.result() };
                Some(Tap { form: Form::in_html(card.0, "/confirm")?, deed })
            }
            Action::MoveOrder => self.move_order(chat),
            Action::EditOrder => self.edit_order(chat),
            Action::EnterOrder => self.enter_order(chat),
            Action::SwitchSoldOut => {
                let sold_out = self.ledger.shop.sold_out.first().copied();
                let item =
                    sold_out.or(self.ledger.item_in_draft(chat)).or(self.rng.choice(ITEMS))?;
                let is_out = sold_out.is_none();
                let form = Form::to("/console/menu").with("item", item).with("sold_out", is_out);
                Some(Tap { form, deed: Deed::SoldOut(item, is_out) })
            }
            Action::Reply => {
                plain(Form::in_html(page, &conversation(chat))?.with("text", "Anything else?"))
            }
            Action::TakeOver => plain(Form::in_html(page, "/take_over")?),
            Action::HandBack => plain(Form::in_html(page, "/hand_back")?),
            Action::PauseShop(paused) => Some(Tap {
                form: Form::to("/console/status/pause").with("paused", paused),
                deed: Deed::PauseShop(paused),
            }),
        }
    }

    /// Mostly the order that the chat wants changed. Otherwise one of its own, or one without a chat.
    fn order(&mut self, chat: usize, fits: impl Fn(Status) -> bool) -> Option<(String, Order)> {
        let mut changes = self.ledger.drafts[chat].iter().chain(self.ledger.waiting_in(chat));
        if let Some(number) = changes.find_map(|change| change.number())
            && fits(self.ledger.book[number].status)
            && self.rng.u8(..4) > 0
        {
            return Some((number.to_owned(), self.ledger.book[number].clone()));
        }
        let book = self.ledger.book.iter().rev();
        let fitting =
            book.filter(|(_, it)| it.chat.is_none_or(|own| own == chat) && fits(it.status));
        let (number, order) = self.rng.choice(Vec::from_iter(fitting.take(3)))?;
        Some((number.clone(), order.clone()))
    }

    fn decide_order(&mut self, chat: usize, approves: bool) -> Option<Tap> {
        let (number, shown) = self.order(chat, |status| status == Status::Placed)?;
        let is_its_card = |card: &pages::Card| {
            !card.is_draft() && !card.is_waiting_change() && card.number().as_ref() == Some(&number)
        };
        let card = match self.rng.bool() {
            true => self.pages.order_card(&number),
            false => self.pages.cards().find(is_its_card)?.0,
        };
        let status = if approves { Status::BeingMade } else { Status::Declined };
        Some(Tap {
            form: verdict(card, approves)?,
            deed: Deed::SetStatus { number, shown, status },
        })
    }

    fn decide_change(&mut self, chat: usize, approves: bool) -> Option<Tap> {
        let cards = self.pages.cards().filter(|card| card.is_waiting_change());
        let (card, change) =
            self.rng.choice(Vec::from_iter(cards.zip(self.ledger.waiting_in(chat))))?;
        let deed = Deed::DecideChange { id: change.id, approves, on_card: card.result() };
        Some(Tap { form: verdict(card.0, approves)?, deed })
    }

    fn move_order(&mut self, chat: usize) -> Option<Tap> {
        let reopens = self.rng.u8(..5) == 0;
        let (number, shown) = self.order(chat, |status| {
            !matches!(status, Status::Placed | Status::Declined) && (reopens || status.is_open())
        })?;
        let card = self.pages.order_card(&number);
        let stages =
            card.split("name=\"stage\" value=\"").skip(1).filter_map(|it| it.split('"').next());
        let others = stages.filter(|stage| Status::of(stage) != Some(shown.status));
        let stage = self.rng.choice(Vec::from_iter(others))?;
        let form = Form::in_html(card, &number)?.with("stage", stage);
        Some(Tap { form, deed: Deed::SetStatus { number, shown, status: Status::of(stage)? } })
    }

    fn edit_order(&mut self, chat: usize) -> Option<Tap> {
        let (number, shown) = self.order(chat, Status::is_open)?;
        let form = self.open(&format!("/console/orders/{number}/edit"));
        let form = match self.rng.u8(..6) {
            0 => form.with("discount", 5_000),
            1 if shown.address != PICK_UP => form.with("fee", STAFF_FEE),
            2 => form.with("quantity", 0),
            3 if shown.address != PICK_UP => form.with("address", "").with("fee", ""),
            3 | 4 => form.with("address", self.rng.choice(ADDRESSES)?),
            _ => self.with_new_line(form),
        };
        let (bill, address) = (self.preview(&form)?, form.address());
        Some(Tap {
            form: form.with("do", "save"),
            deed: Deed::Edit { number, shown, bill, address },
        })
    }

    fn enter_order(&mut self, chat: usize) -> Option<Tap> {
        let chat = Some(chat).filter(|_| self.rng.u8(..6) > 0);
        let form = match chat {
            Some(chat) => self
                .open(&format!("/console/orders/new?chat={}", chat + 2))
                .with("phone", CHATS[chat].phone),
            None => self.open("/console/orders/new"),
        };
        let form = self.with_new_line(form);
        let draft = chat.and_then(|chat| self.ledger.drafts[chat].as_ref());
        let draft = draft.filter(|draft| draft.subject.is_none()).map(|draft| draft.id);
        let (bill, address) = (self.preview(&form)?, form.address());
        let order = Order { bill, address, status: Status::BeingMade, chat };
        let known = self.ledger.book.keys().cloned().collect();
        let deed = Deed::Enter { order, draft, nonce: form.value("nonce").to_owned(), known };
        Some(Tap { form: form.with("do", "save"), deed })
    }

    fn open(&self, path: &str) -> Form {
        let page = self.browser.page(path);
        Form {
            path: path.to_owned(),
            fields: inputs(between(&page, "id=\"order-form\"", "</form>")),
        }
    }

    /// With its own price, so that the form means the same after the menu's has changed.
    fn with_new_line(&mut self, mut form: Form) -> Form {
        let item = self.rng.choice(ITEMS).unwrap();
        let line = [("item", item), ("quantity", "1"), ("price", "18k")];
        form.fields.extend(line.map(|(name, value)| (name.to_owned(), value.to_owned())));
        form
    }

    /// What "Work out total" shows. `None` if the form is not right.
    fn preview(&self, form: &Form) -> Option<Bill> {
        let page = self.browser.post(&form.path, &form.pairs()).body;
        pages::bill(page.split_once("id=\"preview\"")?.1)
    }
}

fn verdict(card: &str, approves: bool) -> Option<Form> {
    Form::in_html(card, if approves { "/approve" } else { "/decline" })
}

fn inputs(html: &str) -> Vec<(String, String)> {
    let field = |tag: &str| {
        let attribute = |name| Some(between(tag.split_once(name)?.1, "\"", "\"").to_owned());
        Some((attribute(" name=")?, decode_html_entities(&attribute(" value=")?).into_owned()))
    };
    let tags = html.split("<input").skip(1).map(|rest| rest.split('>').next().unwrap());
    tags.filter_map(field).filter(|(name, _)| name != "csrf").collect()
}

impl Form {
    fn to(path: &str) -> Self {
        Self { path: path.to_owned(), fields: Vec::new() }
    }

    /// The first form whose address ends like this.
    fn in_html(html: &str, ending: &str) -> Option<Self> {
        html.split("method=\"post\" action=\"").skip(1).find_map(|rest| {
            let (path, form) = rest.split("</form>").next()?.split_once('"')?;
            path.ends_with(ending).then(|| Self { path: path.to_owned(), fields: inputs(form) })
        })
    }

    /// Sets the first field of this name.
    fn with(mut self, name: &str, value: impl ToString) -> Self {
        match self.fields.iter_mut().find(|(other, _)| other == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.fields.push((name.to_owned(), value.to_string())),
        }
        self
    }

    fn value(&self, name: &str) -> &str {
        self.fields.iter().find(|(other, _)| other == name).map_or("", |(_, value)| value)
    }

    fn address(&self) -> String {
        Some(self.value("address")).filter(|it| !it.is_empty()).unwrap_or(PICK_UP).to_owned()
    }

    fn pairs(&self) -> Vec<(&str, &str)> {
        self.fields.iter().map(|(name, value)| (&**name, &**value)).collect()
    }

    /// Gives the console's words for having done it, or `None` if it refused.
    pub fn submit(&self, browser: &Browser) -> Option<String> {
        let response = browser.post(&self.path, &self.pairs());
        assert!(matches!(response.status, 303 | 422), "{}: {}", self.path, response.body);
        let page = browser.page(response.header("location")?);
        let words = |class| Some(between(page.split_once(class)?.1, "</svg>", "</p>").to_owned());
        // An order that was saved with a warning, such as of a sold-out item, is reported in a banner.
        let is_saved =
            |words: &String| words.starts_with("Saved ") || words.starts_with("Entered ");
        words(r#"class="toast""#).or_else(|| words(r#"bad" role="alert""#).filter(is_saved))
    }
}
