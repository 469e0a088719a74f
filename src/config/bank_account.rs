//! The shop file's `[payment]`: the account that customers transfer to.

use serde::Deserialize;

use crate::domain::text::{clean, fold_words};

/// VietQR's limit.
const MAX_ACCOUNT_CHARS: usize = 19;
/// No bank's numbers are shorter, so fewer is a slip.
const MIN_ACCOUNT_CHARS: usize = 4;

/// Each bank's BIN, by which VietQR knows it, and its names. The first is shown.
#[rustfmt::skip]
const BANKS: [(&str, &str); 30] = [
    ("970436", "Vietcombank|VCB"), ("970415", "VietinBank|CTG"), ("970418", "BIDV"), ("970405", "Agribank"),
    ("970422", "MB"), ("970407", "Techcombank|TCB"), ("970416", "ACB"), ("970432", "VPBank"), ("970423", "TPBank"),
    ("970403", "Sacombank|STB"), ("970441", "VIB"), ("970437", "HDBank"), ("970443", "SHB"), ("970426", "MSB"),
    ("970448", "OCB"), ("970440", "SeABank"), ("970431", "Eximbank"), ("970449", "LPBank|LienVietPostBank"),
    ("970428", "Nam A Bank"), ("970425", "ABBank"), ("970409", "Bac A Bank"), ("970412", "PVcomBank"),
    ("970419", "NCB"), ("970452", "KienlongBank"), ("970454", "BVBank"), ("970424", "Shinhan"),
    ("970406", "Vikki|DongA"), ("546034", "Cake"), ("963388", "Timo"), ("971025", "MoMo"),
];

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BankAccount {
    pub bank: Bank,
    pub account: AccountNumber,
    pub holder: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Bank {
    pub bin: String,
    pub name: String,
}

/// Letters and digits, in capitals.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct AccountNumber(String);

impl BankAccount {
    /// `Vietcombank 0123456789 (NGUYEN VAN A)`.
    pub fn describe(&self) -> String {
        format!("{} {} ({})", self.bank.name, self.account.as_str(), self.holder)
    }
}

impl Bank {
    pub fn names() -> impl Iterator<Item = &'static str> {
        BANKS.iter().filter_map(|(_, names)| names.split('|').next())
    }

    /// A personal VietinBank account reports a transfer to SePay only if its memo holds this word.
    pub fn sepay_keyword(&self) -> Option<&'static str> {
        (self.name == "VietinBank").then_some("SEVQR")
    }
}

impl AccountNumber {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Bank {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        let plain = |name: &str| {
            fold_words(name).replace("ngan hang", "").replace(' ', "").replace("bank", "")
        };
        let bank = |&(bin, names): &(&str, &str)| Self {
            bin: bin.to_owned(),
            name: names.split('|').take(1).collect(),
        };
        let is_it =
            |(_, names): &&(&str, &str)| names.split('|').any(|name| plain(name) == plain(&typed));
        BANKS.iter().find(is_it).map(bank).ok_or_else(|| {
            let names: Vec<_> = Self::names().collect();
            format!("unknown bank {typed:?}; write one of {}", names.join(", "))
        })
    }
}

impl TryFrom<toml::Value> for AccountNumber {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let typed = value
            .as_str()
            .ok_or("put the account number in quotes, so that no leading zero is lost")?;
        let number = clean(typed).replace([' ', '.', '-'], "").to_uppercase();
        let fits = (MIN_ACCOUNT_CHARS..=MAX_ACCOUNT_CHARS).contains(&number.len())
            && number.bytes().all(|byte| byte.is_ascii_alphanumeric());
        fits.then_some(Self(number)).ok_or_else(|| {
            format!(
                "an account number has {MIN_ACCOUNT_CHARS} to {MAX_ACCOUNT_CHARS} digits or letters"
            )
        })
    }
}
