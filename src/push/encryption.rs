//! Encrypting a push so that only its browser can read it: RFC 8291, in one `aes128gcm` record.

use aws_lc_rs::{
    aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey},
    agreement::{self, ECDH_P256, PrivateKey, UnparsedPublicKey},
    error::Unspecified,
    hkdf::{HKDF_SHA256, KeyType, Salt},
    rand,
};

const RECORD_SIZE: u32 = 4096;
/// Ends the plain text of the last record.
const LAST_RECORD: u8 = 2;

/// A browser's public key, uncompressed, and its authentication secret.
pub struct BrowserKeys {
    pub p256dh: [u8; 65],
    pub auth: [u8; 16],
}

/// Encrypts a message with a fresh key and salt. Fails if `p256dh` is not a point of the curve.
pub fn encrypt(message: &[u8], browser: &BrowserKeys) -> Result<Vec<u8>, Unspecified> {
    let mut salt = [0; 16];
    rand::fill(&mut salt)?;
    encrypt_with(message, browser, &PrivateKey::generate(&ECDH_P256)?, salt)
}

fn encrypt_with(
    message: &[u8],
    browser: &BrowserKeys,
    private_key: &PrivateKey,
    salt: [u8; 16],
) -> Result<Vec<u8>, Unspecified> {
    let public_key = private_key.compute_public_key()?;
    let (ours, theirs) = (public_key.as_ref(), UnparsedPublicKey::new(&ECDH_P256, browser.p256dh));
    let secret: [u8; 32] = agreement::agree(private_key, theirs, Unspecified, |shared| {
        derive(&browser.auth, shared, &[b"WebPush: info\0", &browser.p256dh, ours])
    })?;
    let key: [u8; 16] = derive(&salt, &secret, &[b"Content-Encoding: aes128gcm\0"])?;
    let nonce = derive(&salt, &secret, &[b"Content-Encoding: nonce\0"])?;

    let mut record = [message, &[LAST_RECORD]].concat();
    LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &key)?).seal_in_place_append_tag(
        Nonce::assume_unique_for_key(nonce),
        Aad::empty(),
        &mut record,
    )?;
    Ok([&salt[..], &RECORD_SIZE.to_be_bytes(), &[ours.len() as u8], ours, &record].concat())
}

/// HKDF-SHA256.
fn derive<const N: usize>(
    salt: &[u8],
    secret: &[u8],
    info: &[&[u8]],
) -> Result<[u8; N], Unspecified> {
    struct Length(usize);
    impl KeyType for Length {
        fn len(&self) -> usize {
            self.0
        }
    }
    let mut bytes = [0; N];
    Salt::new(HKDF_SHA256, salt).extract(secret).expand(info, Length(N))?.fill(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::push::decode;

    #[test]
    fn the_example_of_rfc_8291_is_reproduced() {
        let browser = BrowserKeys {
            p256dh: decode("BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4").unwrap(),
            auth: decode("BTBZMqHH6r4Tts7J_aSIgg").unwrap(),
        };
        let ours: [u8; 32] = decode("yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw").unwrap();
        let ours = PrivateKey::from_private_key(&ECDH_P256, &ours).unwrap();
        let salt = decode("DGv6ra1nlYgDCS1FRnbzlw").unwrap();

        let body =
            encrypt_with(b"When I grow up, I want to be a watermelon", &browser, &ours, salt);

        let expected = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS\
            6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
        assert_eq!(body.unwrap(), decode::<144>(expected).unwrap());
    }
}
