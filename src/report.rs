//! Audit records as people read them: a line of text, or a row for a spreadsheet.

use std::fmt::Display;

use crate::{
    config::Profile,
    domain::{
        Language,
        audit::{Event, ModelCall, Record},
        text::{for_spreadsheet, for_terminal},
    },
    ordering,
};

/// Starts with a byte order mark, without which Excel misreads Vietnamese.
pub const CSV_HEADER: &str =
    "\u{feff}time,customer,event,text,tool,input,result,is_error,proof,cost_usd\r\n";

pub fn text_line(record: &Record, profile: &Profile) -> String {
    let line = format!(
        "{}  {}  {:<11} {}",
        time(record, profile),
        customer(record),
        record.event.name(),
        summary(&record.event)
    );
    for_terminal(&line)
}

pub fn csv_rows<'a>(records: impl IntoIterator<Item = &'a Record>, profile: &Profile) -> Vec<u8> {
    csv(records.into_iter().map(|record| {
        let event = &record.event;
        let [text, tool, input, result, proof, cost] = match event {
            Event::ToolCall(call) => {
                let proof = call.proof.map(|proof| proof.to_string()).unwrap_or_default();
                [
                    String::new(),
                    call.tool.clone(),
                    call.input.to_string(),
                    call.result.clone(),
                    proof,
                    String::new(),
                ]
            }
            _ => {
                let cost = if let Event::ModelCall(call) = event {
                    call.cost_usd.0.to_string()
                } else {
                    String::new()
                };
                [summary(event), String::new(), String::new(), String::new(), String::new(), cost]
            }
        };
        let (name, is_error) = (event.name().to_owned(), event.is_error().to_string());
        [
            time(record, profile),
            customer(record),
            name,
            text,
            tool,
            input,
            result,
            is_error,
            proof,
            cost,
        ]
    }))
}

/// Rows whose text stays text in a spreadsheet.
pub fn csv<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<u8> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for cells in rows {
        // Line breaks stay; other control codes would reach a terminal that the rows are printed to.
        let cells = cells.map(|cell| {
            for_spreadsheet(&cell).split('\n').map(for_terminal).collect::<Vec<_>>().join("\n")
        });
        writer.write_record(cells).expect("memory takes any write");
    }
    writer.into_inner().expect("memory takes any write")
}

/// What happened, without the event's name.
pub fn summary(event: &Event) -> String {
    match event {
        Event::MessageIn(content)
        | Event::Standby(content)
        | Event::Comment(content)
        | Event::Echo(content) => content.describe(),
        Event::Activity { what } => what.to_string(),
        Event::Referral(referral) => referral.words(Language::En),
        Event::ModelCall(call) => model_call(call),
        Event::ToolCall(call) => {
            let proof = call.proof.map(|proof| format!(" (proof: {proof})")).unwrap_or_default();
            let arrow = if call.is_error { "-> error:" } else { "->" };
            format!("{} {} {arrow} {}{proof}", call.tool, call.input, call.result)
        }
        Event::Reply { text, pictures } => {
            pictures.iter().fold(text.clone(), |text, name| format!("{text} [picture: {name}]"))
        }
        Event::RequestMade { request } => ordering::describe(request, Language::En),
        Event::RequestConfirmed { request, .. } | Event::RequestWithdrawn { request } => {
            format!("request {}", request.0)
        }
        Event::RequestApproved { request, staff, order_id, .. } => {
            format!("{staff}: request {}, order {order_id}", request.0)
        }
        Event::RequestDeclined { request, staff } => format!("{staff}: request {}", request.0),
        Event::DraftDiscarded => "the customer or staff wrote meanwhile".to_owned(),
        Event::Delivery { outcome, cause, .. } => with_detail(outcome.to_string(), cause),
        Event::Handover { reason, .. } => {
            with_detail(reason.to_string(), &event.note(Language::En))
        }
        Event::StaffReply { staff, content } => {
            format!("{}: {}", staff.as_deref().unwrap_or("inbox"), content.describe())
        }
        Event::StaffNote { staff, text } => format!("{staff}: {text}"),
        Event::StaffAction { staff, action, detail } => {
            with_detail(format!("{staff}: {action}"), detail)
        }
        Event::Payment { amount, order_id, transfer, staff } => {
            let order = order_id.as_ref().map_or("no order".to_owned(), |id| format!("order {id}"));
            let sources = staff.iter().chain(transfer.iter().map(|id| &id.0));
            sources
                .fold(format!("{amount} for {order}"), |text, source| format!("{text}, {source}"))
        }
        Event::Refund { amount, order_id, staff } => {
            format!("{amount} of order {order_id}, {staff}")
        }
        Event::Correction { undoes, amount, order_id, transfer, staff } => {
            let text = format!("{undoes} of {amount} for order {order_id} undone, {staff}");
            transfer.iter().fold(text, |text, transfer| format!("{text}, {}", transfer.0))
        }
        Event::TransferPutAside { amount, transfer, staff } => {
            format!("{amount}, {staff}, {}", transfer.0)
        }
        Event::BankAccountChanged { account } => account.clone(),
        Event::ShopEdited { by, changes } => {
            format!("{by}: {}", Vec::from_iter(changes.iter().map(ToString::to_string)).join("; "))
        }
        Event::Erased { by } => format!("by {by}"),
        Event::Fault { fault, cause } => format!("{fault}: {cause}"),
        Event::Recovered { fault } => fault.to_string(),
    }
}

fn with_detail(head: String, tail: &Option<impl Display>) -> String {
    tail.iter().fold(head, |head, tail| format!("{head}: {tail}"))
}

fn model_call(call: &ModelCall) -> String {
    let ModelCall { tokens, cost_usd, ms, .. } = call;
    let model = call.model_words(Language::En);
    let error = call.error.as_ref().map(ToString::to_string);
    let ending = error.as_deref().or(call.stop_reason.as_deref()).unwrap_or("no stop reason");
    let input = tokens.input + tokens.cache_write + tokens.cache_read;
    let id = call.request_id.as_deref().unwrap_or("no request id");
    format!(
        "{model}: {ending}, {input} tokens in, {} out, ${:.4}, {ms} ms, {id}",
        tokens.output, cost_usd.0
    )
}

fn time(record: &Record, profile: &Profile) -> String {
    profile.time_zone.to_datetime(record.time).strftime("%F %T").to_string()
}

fn customer(record: &Record) -> String {
    record.customer.as_ref().map_or("shop".to_owned(), ToString::to_string)
}
