//! The order form's fields, as staff typed them, and the order that they make.

use serde::{Deserialize, Serialize};

use super::refusals::refusal_words;
use crate::{
    console::Viewer,
    domain::{Dong, Item, OrderDetails, When},
    ordering::{
        UnpricedItem,
        pricing::{Pricing, delivery_address, one_line, wanted_time},
    },
    table::typed_dong,
};

/// Empty lines that the form always offers.
const SPARE_LINES: usize = 2;
/// Ten billion đồng. More is a slip of the finger.
const MAX_AMOUNT: Dong = Dong(10_000_000_000);

/// The order form's text. An empty price or fee means the one that the order has, or else the shop's.
#[derive(Default, Serialize, Deserialize)]
pub struct Fields {
    pub lines: Vec<Line>,
    pub fee: String,
    pub discount: String,
    pub zone: String,
    pub promotion: String,
    pub name: String,
    pub phone: String,
    pub address: String,
    /// The exact time that the order is wanted, as a `datetime-local` input has it.
    pub time: String,
    /// The customer's words for the time. An exact `time` replaces them.
    pub when: String,
    pub pay_by: String,
    pub tracking_code: String,
    pub staff_note: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The product with its variant, or a code.
    pub item: String,
    /// The options' names, with commas between them.
    pub options: String,
    pub quantity: String,
    pub price: String,
    /// Hidden: the price that the line had when the form was opened.
    pub old_price: String,
    pub note: String,
}

impl Fields {
    pub fn of(order: &OrderDetails) -> Self {
        let text = |value: &Option<String>| value.clone().unwrap_or_default();
        let amount =
            |amount: Option<Dong>| amount.map(|amount| amount.to_string()).unwrap_or_default();
        let line = |item: &Item| Line {
            item: item.name_with_variant(),
            options: item.options.join(", "),
            quantity: item.quantity.to_string(),
            price: String::new(),
            old_price: item.price.0.to_string(),
            note: text(&item.note),
        };
        let (time, when) = match order.wanted() {
            When::At(time) => (time.strftime("%FT%R").to_string(), String::new()),
            _ => (String::new(), text(&order.when)),
        };
        Self {
            lines: order.items.iter().map(line).collect(),
            fee: amount(order.delivery_fee.filter(|_| order.fee_set_by_staff)),
            discount: amount(Some(order.discount).filter(|&discount| discount > Dong(0))),
            zone: text(&order.zone),
            promotion: order.promotion.as_ref().map(|it| it.code.clone()).unwrap_or_default(),
            name: text(&order.name),
            phone: order.phone.as_ref().map(ToString::to_string).unwrap_or_default(),
            address: text(&order.address),
            time,
            when,
            pay_by: order.pay_by.map(|way| way.to_string()).unwrap_or_default(),
            tracking_code: text(&order.tracking_code),
            staff_note: text(&order.staff_note),
        }
    }

    /// Reads a form's pairs, in which each `item` starts a line.
    pub fn read(pairs: &[(String, String)]) -> Self {
        let mut fields = Self::default();
        for (name, value) in pairs {
            if name == "item" {
                fields.lines.push(Line::default());
            }
            let field = match (name.as_str(), fields.lines.last_mut()) {
                ("item", Some(line)) => &mut line.item,
                ("options", Some(line)) => &mut line.options,
                ("quantity", Some(line)) => &mut line.quantity,
                ("price", Some(line)) => &mut line.price,
                ("old_price", Some(line)) => &mut line.old_price,
                ("note", Some(line)) => &mut line.note,
                ("fee", _) => &mut fields.fee,
                ("discount", _) => &mut fields.discount,
                ("zone", _) => &mut fields.zone,
                ("promotion", _) => &mut fields.promotion,
                ("name", _) => &mut fields.name,
                ("phone", _) => &mut fields.phone,
                ("address", _) => &mut fields.address,
                ("time", _) => &mut fields.time,
                ("when", _) => &mut fields.when,
                ("pay_by", _) => &mut fields.pay_by,
                ("tracking_code", _) => &mut fields.tracking_code,
                ("staff_note", _) => &mut fields.staff_note,
                _ => continue,
            };
            value.trim().clone_into(field);
        }
        fields.lines.retain(|line| {
            [&line.item, &line.options, &line.price, &line.note].iter().any(|text| !text.is_empty())
        });
        fields
    }

    /// Merges a form with an order that has changed under it. A field that differs from `opened` keeps what
    /// staff typed, and the others take their `current` value.
    pub fn rebase(self, opened: &Self, current: Self) -> Self {
        fn pick<T: PartialEq>(typed: T, opened: &T, current: T) -> T {
            if typed == *opened { current } else { typed }
        }
        Self {
            lines: merge_lines(self.lines, &opened.lines, current.lines),
            fee: pick(self.fee, &opened.fee, current.fee),
            discount: pick(self.discount, &opened.discount, current.discount),
            zone: pick(self.zone, &opened.zone, current.zone),
            promotion: pick(self.promotion, &opened.promotion, current.promotion),
            name: pick(self.name, &opened.name, current.name),
            phone: pick(self.phone, &opened.phone, current.phone),
            address: pick(self.address, &opened.address, current.address),
            time: pick(self.time, &opened.time, current.time),
            when: pick(self.when, &opened.when, current.when),
            pay_by: pick(self.pay_by, &opened.pay_by, current.pay_by),
            tracking_code: pick(self.tracking_code, &opened.tracking_code, current.tracking_code),
            staff_note: pick(self.staff_note, &opened.staff_note, current.staff_note),
        }
    }

    pub fn lines_to_show(&self) -> impl Iterator<Item = Line> {
        self.lines.iter().cloned().chain(vec![Line::default(); SPARE_LINES])
    }

    /// The order that these fields make of `base`, or in staff's words what is wrong with them.
    pub fn order(&self, base: &OrderDetails, page: &Viewer) -> Result<OrderDetails, String> {
        let (pricing, refused) =
            (Pricing::for_staff(&page.profile), |refusal| refusal_words(&refusal, page));
        let text = |value: &String| one_line(Some(value.clone())).map_err(refused);
        let mut asked = Vec::new();
        for line in &self.lines {
            asked.extend(line.unpriced(page)?);
        }
        let phone = text(&self.phone)?.map(|typed| typed.parse()).transpose();
        let fee = amount(&self.fee, page)?;
        // An anonymised order keeps only whether it had an address and a time.
        let unless_erased = |typed: Option<String>, had: &Option<String>| {
            typed.or(had.clone().filter(String::is_empty))
        };
        let when = if self.time.is_empty() { &self.when } else { &self.time };
        let items = pricing.items(asked, &base.items).map_err(refused)?;
        let address = unless_erased(
            delivery_address(Some(self.address.clone())).map_err(refused)?,
            &base.address,
        );
        let zone = match text(&self.zone)? {
            // The order keeps a zone that the shop no longer has, and needs none while it has a fee.
            zone if zone.is_some() && zone == base.zone => zone,
            None if fee.is_some()
                || base.zone.is_none() && base.address.is_some() && !base.fee_set_by_staff =>
            {
                None
            }
            zone => pricing.zone(zone.as_deref(), address.is_some()).map_err(refused)?,
        };
        let promotion = match text(&self.promotion)? {
            Some(code) => {
                pricing.promotion(Some(&code), &items, base.promotion.as_ref()).map_err(refused)?
            }
            None => None,
        };
        let order = OrderDetails {
            items,
            address,
            zone,
            promotion,
            phone: phone
                .map_err(|_| page.t("Số điện thoại chưa đúng.", "That is not a phone number."))?,
            when: unless_erased(wanted_time(Some(when.clone())).map_err(refused)?, &base.when),
            delivery_fee: fee,
            fee_set_by_staff: fee.is_some(),
            discount: amount(&self.discount, page)?.unwrap_or_default(),
            name: text(&self.name)?,
            pay_by: self.pay_by.parse().ok(),
            tracking_code: text(&self.tracking_code)?,
            staff_note: text(&self.staff_note)?,
            remarks: base.remarks.clone(),
            contact_by: base.contact_by.clone(),
        };
        if order.discount > order.goods_after_promotion() && order.discount != base.discount {
            return Err(page
                .t("Số tiền giảm lớn hơn tiền hàng.", "The discount is more than the items cost.")
                .into());
        }
        if order.address.is_none() && fee.is_some_and(|fee| fee > Dong(0)) {
            return Err(page.t(
                "Có phí giao nhưng chưa có địa chỉ. Hãy ghi địa chỉ, hoặc xóa phí nếu khách tới lấy.",
                "There is a delivery fee but no address. Give the address, or clear the fee for pick-up.",
            ).into());
        }
        Ok(pricing.with_fee(order, Some(base)))
    }
}

impl Line {
    /// The line as an item to price. `None` for a quantity of 0, which removes the line.
    fn unpriced(&self, page: &Viewer) -> Result<Option<UnpricedItem>, String> {
        if self.item.is_empty() {
            return Err(page.t("Có một dòng chưa ghi tên món.", "A line has no item.").into());
        }
        let quantity =
            if self.quantity.is_empty() { 1 } else { self.quantity.parse().unwrap_or(-1) };
        let (name, note) = (self.item.clone(), Some(self.note.clone()));
        let item = UnpricedItem {
            name,
            quantity,
            note,
            price: amount(&self.price, page)?,
            old_price: self.old_price.parse().ok().map(Dong),
            options: options_in(&self.options),
            ..UnpricedItem::default()
        };
        Ok((quantity != 0).then_some(item))
    }
}

/// The lines that staff have altered or added, with the others as they are now.
fn merge_lines(typed: Vec<Line>, opened: &[Line], mut current: Vec<Line>) -> Vec<Line> {
    let is_alike =
        |one: &Line, other: &Line| (&one.item, &one.options) == (&other.item, &other.options);
    let mut claim = |line: &Line| {
        let alike = current.iter().enumerate().filter(|(_, it)| is_alike(it, line));
        let place = alike.min_by_key(|(_, it)| it.note != line.note)?.0;
        Some(current.remove(place))
    };
    let mut lines = Vec::new();
    for line in &typed {
        let now = claim(line);
        lines.extend(if opened.contains(line) { now } else { Some(line.clone()) });
    }
    for replaced in opened.iter().filter(|&line| !typed.iter().any(|it| is_alike(it, line))) {
        claim(replaced);
    }
    lines.into_iter().chain(current).collect()
}

/// Splits `pudding, trân châu` or, as a card writes them, `pudding + trân châu`.
fn options_in(typed: &str) -> Vec<String> {
    typed.split(',').flat_map(|part| part.split(" + ")).map(str::to_owned).collect()
}

fn amount(typed: &str, page: &Viewer) -> Result<Option<Dong>, String> {
    let unclear = || {
        page.t(
            format!("Không rõ số tiền “{typed}”. Hãy ghi như 15000, 15.000 hoặc 15k."),
            format!("The amount “{typed}” is not clear. Write it as 15000, 15.000 or 15k."),
        )
    };
    let read = |typed| typed_dong(typed).filter(|&amount| amount <= MAX_AMOUNT).ok_or_else(unclear);
    Some(typed).filter(|typed| !typed.is_empty()).map(read).transpose()
}
