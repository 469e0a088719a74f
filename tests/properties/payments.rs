use proptest::prelude::*;
use shopbot::{
    config::BankAccount,
    domain::{Dong, OrderNumber},
    payments::{memo, vietqr},
};

/// These were decoded by npm's vietnam-qr-pay 1.5.1. The second's checksum starts with zeros.
#[test]
fn a_payload_is_the_one_that_another_implementation_accepts() {
    for (bank, amount, memo, payload) in [
        (
            "VCB",
            185000,
            "DH482913",
            "00020101021238540010A00000072701240006970436011001234567890208QRIBFTTA530370454061850005802VN62120808DH48291363046D21",
        ),
        (
            "Ngân hàng VietinBank",
            28000,
            "SEVQR DH482913",
            "00020101021238540010A00000072701240006970415011001234567890208QRIBFTTA53037045405280005802VN62180814SEVQR DH482913630400D9",
        ),
    ] {
        let account: BankAccount =
            toml::from_str(&format!("bank = '{bank}'\naccount = '0123 456 789'\nholder = 'A'"))
                .unwrap();
        assert_eq!(vietqr::payload(&account, Dong(amount), memo), payload);
    }
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    #[test]
    fn a_number_is_found_whatever_a_bank_puts_around_and_inside_it(
        (serial, secret) in (1001..2_000_000, 100..1000),
        (before, after) in ("[A-Za-z0-9 .:]{0,30}", "[A-Za-z0-9 .:]{0,30}"),
        (place, gap, is_lower) in (0..9usize, "[ .\\-\n]{0,2}", any::<bool>()),
    ) {
        let number: OrderNumber = format!("SB{serial}-{secret}").parse().unwrap();
        let mut written = memo::for_order(&number);
        written.insert_str(place, &gap);
        let written = if is_lower { written.to_lowercase() } else { written };

        let found = memo::candidates(&[before, written, after].concat());

        prop_assert!(found.contains(&number));
    }
}
