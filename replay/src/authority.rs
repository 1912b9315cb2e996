//! The certificate authority that lets the proxy answer for HTTPS hosts. Only a browser profile
//! that is told to trust it does.

use rcgen::PublicKeyData;
use sha2::Digest;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa,
    KeyPair, KeyUsagePurpose, date_time_ymd,
};
use rustls::ServerConfig;
use sha2::Sha256;

/// Signs a certificate for each host that a browser asks for.
pub struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    hosts: Mutex<HashMap<String, Arc<ServerConfig>>>,
}

impl Authority {
    /// One whose key is never written down.
    pub fn temporary() -> io::Result<Self> {
        Self::with_key(KeyPair::generate().map_err(io::Error::other)?)
    }

    /// The one whose key is in `path`, so that a browser needs to be told only once. The file is
    /// created, for its owner alone, if it is absent.
    pub fn kept_in(path: &Path) -> io::Result<Self> {
        if !path.exists() {
            let folder = path.parent().unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(
                KeyPair::generate()
                    .map_err(io::Error::other)?
                    .serialize_pem()
                    .as_bytes(),
            )?;
            // Of two servers that start at once, both use the key that is there first.
            let _ = file.persist_noclobber(path);
        }
        Self::with_key(
            KeyPair::from_pem(&std::fs::read_to_string(path)?).map_err(io::Error::other)?,
        )
    }

    fn with_key(key: KeyPair) -> io::Result<Self> {
        let mut params = CertificateParams::default();
        params
            .distinguished_name
            .push(DnType::CommonName, "leanwarc replay");
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let issuer = CertifiedIssuer::self_signed(params, key).map_err(io::Error::other)?;
        Ok(Self {
            issuer,
            hosts: Mutex::default(),
        })
    }

    /// Its certificate, in PEM.
    pub fn certificate(&self) -> String {
        self.issuer.pem()
    }

    /// The SHA-256 of its public key in Base64, as Chromium's flag for trusting a key takes it.
    pub fn key_digest(&self) -> String {
        STANDARD.encode(Sha256::digest(self.issuer.key().subject_public_key_info()))
    }

    pub(crate) fn config_for(&self, host: &str) -> io::Result<Arc<ServerConfig>> {
        if let Some(config) = self.hosts.lock().get(host) {
            return Ok(Arc::clone(config));
        }
        let key = KeyPair::generate().map_err(io::Error::other)?;
        let mut params = CertificateParams::new([host.trim_matches(['[', ']']).into()])
            .map_err(io::Error::other)?;
        params
            .distinguished_name
            .push(DnType::CommonName, "archived host");
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        params.use_authority_key_identifier_extension = true;
        // Browsers refuse a certificate that lasts much more than a year.
        [params.not_before, params.not_after] = [-2, 360].map(|days| {
            let day = jiff::tz::Offset::UTC
                .to_datetime(Timestamp::now() + SignedDuration::from_hours(24 * days));
            date_time_ymd(day.year().into(), day.month() as u8, day.day() as u8)
        });
        let certificate = params
            .signed_by(&key, &self.issuer)
            .map_err(io::Error::other)?;
        let chain = vec![certificate.der().clone(), self.issuer.der().clone()];
        #[allow(
            deprecated,
            reason = "the other provider adds minutes of C to each build"
        )]
        let builder =
            ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let config = builder
            .with_safe_default_protocol_versions()
            .and_then(|builder| {
                builder
                    .with_no_client_auth()
                    .with_single_cert(chain, key.into())
            });
        Ok(Arc::clone(
            self.hosts
                .lock()
                .entry(host.into())
                .or_insert(config.map_err(io::Error::other)?.into()),
        ))
    }
}
