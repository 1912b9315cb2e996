//! Keeps the cookies and the tokens that sites have issued, for a process that resumes the crawl. They are
//! encrypted with a key that only the user's own credentials give.

use std::io;
use std::num::NonZeroU32;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use leanwarc_archive::{Journal, JournalFormat};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::pbkdf2;
use ring::rand::{SystemRandom, generate};
use serde::{Deserialize, Serialize};
use url::Url;

const FORMAT: JournalFormat = JournalFormat {
    name: "leanwarc-issued",
    version: 1,
};
/// They make it slow to guess a password from a stand-in or from the vault.
const ROUNDS: NonZeroU32 = NonZeroU32::MIN.saturating_add(99_999);

/// What follows from the user's credentials, and is the same in each process that has those.
#[derive(Clone, Copy, Default)]
pub(super) struct Keys {
    pub salt: [u8; 32],
    vault: [u8; 32],
}

impl Keys {
    pub fn of(credentials: &[u8]) -> Self {
        let mut both = [[0; 32]; 2];
        pbkdf2::derive(
            pbkdf2::PBKDF2_HMAC_SHA512,
            ROUNDS,
            b"leanwarc",
            credentials,
            both.as_flattened_mut(),
        );
        Self {
            salt: both[0],
            vault: both[1],
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Issued {
    /// A `Set-Cookie` header.
    Cookie { sender: Url, header: String },
    /// With the domain whose pages may send it.
    Token { text: String, holder: String },
}

pub(super) struct Vault {
    journal: Journal,
    key: LessSafeKey,
}

fn unseal(key: &LessSafeKey, line: &str) -> Option<Issued> {
    let mut bytes = STANDARD.decode(line).ok()?;
    let (nonce, sealed) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
    let plain = key.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), sealed);
    serde_json::from_slice(plain.ok()?).ok()
}

fn failed(_: ring::error::Unspecified) -> io::Error {
    io::Error::other("the site's cookies cannot be encrypted")
}

impl Vault {
    /// Gives `take` what it holds. What was issued for other credentials is passed over.
    pub fn open(path: &Path, keys: Keys, mut take: impl FnMut(Issued)) -> io::Result<Self> {
        let key =
            LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &keys.vault).map_err(failed)?);
        let journal = Journal::open(path, FORMAT, |line: String| {
            unseal(&key, &line).into_iter().for_each(&mut take);
            Ok(true)
        })?;
        Ok(Self { journal, key })
    }

    pub fn add(&mut self, issued: &Issued) -> io::Result<()> {
        let nonce: [u8; NONCE_LEN] = generate(&SystemRandom::new()).map_err(failed)?.expose();
        let mut sealed = serde_json::to_vec(issued)?;
        let unique = Nonce::assume_unique_for_key(nonce);
        self.key
            .seal_in_place_append_tag(unique, Aad::empty(), &mut sealed)
            .map_err(failed)?;
        self.journal
            .append(&STANDARD.encode([&nonce[..], &sealed].concat()))
    }
}
