//! `shopbot chat`: talk to the bot in the terminal, and see its tool calls.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    thread,
    time::Duration,
};

use anyhow::{Context, ensure};
use rustyline::{DefaultEditor, error::ReadlineError};
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};

use super::{
    data::{Data, env_with_stored_key},
    stop_signal,
};
use crate::{
    domain::{
        CustomerId, FlagReason,
        audit::{Event, Seq, ToolCall},
        text::for_terminal,
    },
    sandbox::{Bubble, Customers, Sandbox, Sender, ShopCopy, Text, sample},
};

const POLL: Duration = Duration::from_millis(15);
/// Longer than the bot takes to give up on a model that is down.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(180);

#[derive(clap::Args)]
pub struct Args {
    /// Send this one message, print the answer and end
    text: Option<Text>,
    /// Write as messenger:2002, whose chat the sample's order 1041 carries, and not as a stranger
    #[arg(long)]
    known: bool,
}

struct Chat<'a> {
    customers: &'a Customers,
    customer: CustomerId,
    unread: Seq,
    bubbles_read: usize,
    /// The day's budget is spent. The bot says so once, and then leaves messages to staff without a word.
    budget_spent: bool,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let env = env_with_stored_key().await?;
    let shop_file = sample::owners_shop_file(&env);
    let stop = stop_signal();
    let copy =
        Data::of(&env)?.peek(async |live| ShopCopy::of(live, shop_file.is_some()).await).await;
    let sandbox = Sandbox::start(&env, shop_file, copy.as_ref()).await?;
    let customers = &sandbox.customers;
    introduce(shop_file, copy.as_ref(), customers.claude.as_deref(), args.known);

    let customer = if args.known { Customers::known() } else { Customers::stranger() };
    let mut chat =
        Chat { customers, customer, unread: Seq(0), bubbles_read: 0, budget_spent: false };
    let talk = async {
        match &args.text {
            Some(text) => chat.exchange(text).await,
            None => chat.converse().await,
        }
    };
    let outcome = tokio::select! {
        outcome = talk => outcome,
        () = stop => Ok(()),
    };
    sandbox.stop().await;
    outcome
}

/// Names the shop, the model and the customer on standard error, which leaves standard output to the conversation.
fn introduce(shop_file: Option<&Path>, copy: Option<&ShopCopy>, claude: Option<&str>, known: bool) {
    match (copy, shop_file) {
        (Some(copy), _) => eprintln!("Shop:  a copy of {}", for_terminal(&copy.profile.name)),
        (None, Some(path)) => eprintln!("Shop:  {}", for_terminal(&path.to_string_lossy())),
        (None, None) => eprintln!("Shop:  Mộc, the sample shop (`shopbot init` starts your own)"),
    }
    match claude {
        Some(model) => eprintln!("Model: {}", for_terminal(model)),
        None => eprintln!("Model: scripted (set ANTHROPIC_API_KEY to use Claude)"),
    }
    match known {
        true => eprintln!("You:   the known customer, {}\n", Customers::known()),
        false => eprintln!("You:   a stranger (--known makes you {})\n", Customers::known()),
    }
}

impl Chat<'_> {
    async fn converse(&mut self) -> anyhow::Result<()> {
        let typed = io::stdin().is_terminal();
        if typed {
            eprintln!("Type a message. Ctrl-D ends the chat.");
        }
        let mut editor = DefaultEditor::new()?;
        loop {
            // Not on the runtime's blocking pool, which would wait for a line before the program ends.
            let (sender, receiver) = oneshot::channel();
            thread::spawn(move || {
                let line = editor.readline(if typed { "you> " } else { "" });
                drop(sender.send((editor, line)));
            });
            let line;
            (editor, line) = receiver.await?;
            match line {
                Ok(line) if line.trim().is_empty() => {}
                Ok(line) => {
                    editor.add_history_entry(&line)?;
                    if !typed {
                        print_lines("you> ", &line)?;
                    }
                    match line.parse() {
                        Ok(text) => self.exchange(&text).await?,
                        Err(error) => eprintln!("Not sent: {error}"),
                    }
                }
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(()),
                Err(error) => return Err(error).context("cannot read the message"),
            }
        }
    }

    async fn exchange(&mut self, text: &Text) -> anyhow::Result<()> {
        self.customers.say(&self.customer, text).await?;
        let follow = async {
            while !self.print_new_events().await? {
                sleep(POLL).await;
            }
            anyhow::Ok(())
        };
        timeout(ANSWER_TIMEOUT, follow).await.context("the bot did not answer")??;
        ensure!(!self.budget_spent, "this chat has spent DAILY_BUDGET_USD");
        Ok(())
    }

    /// Prints what has happened since the last call. True once the message has been dealt with.
    async fn print_new_events(&mut self) -> anyhow::Result<bool> {
        // First, so that the conversation then holds all that the bot did.
        let finished = self.customers.is_idle().await?;
        let conversation = self.customers.conversation(&self.customer, self.unread).await?;
        for record in conversation.records {
            self.unread = Seq(record.seq.0 + 1);
            self.budget_spent |=
                matches!(record.event, Event::Handover { reason: FlagReason::Budget, .. });
            for line in describe(&record.event) {
                writeln!(io::stdout(), "     {}", for_terminal(&line))?;
            }
        }
        if finished {
            let bubbles = &conversation.thread.bubbles[self.bubbles_read..];
            self.bubbles_read += bubbles.len();
            let replies: Vec<_> =
                bubbles.iter().filter(|bubble| bubble.from == Sender::Shop).collect();
            if replies.is_empty() {
                writeln!(io::stdout(), "     (no reply)")?;
            }
            for reply in replies {
                print_lines("bot> ", &in_words(reply))?;
            }
        }
        Ok(finished)
    }
}

fn in_words(bubble: &Bubble) -> String {
    let mut words = match &bubble.picture {
        Some(address) => format!("[picture: {address}]"),
        None => bubble.text.clone(),
    };
    if !bubble.buttons.is_empty() {
        let titles: Vec<_> = bubble.buttons.iter().map(|button| &*button.title).collect();
        words += &format!("\n[buttons: {}]", titles.join(" | "));
    }
    words
}

fn describe(event: &Event) -> Vec<String> {
    match event {
        Event::ToolCall(ToolCall { tool, input, result, is_error, proof, look_ahead }) => {
            let origin = if *look_ahead { " (look-ahead)" } else { "" };
            let outcome = if *is_error { "error" } else { "result" };
            let proof = proof.map(|proof| format!(" (proof: {proof})")).unwrap_or_default();
            vec![format!("tool: {tool} {input}{origin}"), format!("  {outcome}: {result}{proof}")]
        }
        Event::ModelCall(call) => {
            call.error.iter().map(|error| format!("model failed: {error}")).collect()
        }
        Event::Handover { reason, .. } => vec![format!("flagged for staff: {reason}")],
        Event::RequestConfirmed { order_id: Some(number), .. } => {
            vec![format!("request confirmed: order {number}")]
        }
        Event::RequestConfirmed { .. } => vec!["request confirmed".to_owned()],
        Event::RequestWithdrawn { .. } => vec!["request withdrawn".to_owned()],
        _ => Vec::new(),
    }
}

/// Later lines are indented, so that a message cannot pass for another speaker's.
fn print_lines(speaker: &str, text: &str) -> io::Result<()> {
    let lines: Vec<_> = text.lines().map(for_terminal).collect();
    writeln!(io::stdout(), "{speaker}{}", lines.join("\n     "))
}
