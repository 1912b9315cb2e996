//! The certificate authority that lets the proxy answer for HTTPS hosts. Only a browser profile
//! that is told to trust it does.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa,
    KeyPair, KeyUsagePurpose, PublicKeyData, date_time_ymd,
};
use rustls::ServerConfig;
use sha2::{Digest, Sha256};

/// Why there is no certificate.
#[derive(Debug, thiserror::Error)]
pub enum CertificateError {
    /// The file of the key could not be written or read, or holds no key.
    #[error("cannot use {path}: {cause}")]
    KeyFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A key or a certificate could not be made.
    #[error("cannot make a certificate: {0}")]
    Signing(#[from] rcgen::Error),
    /// TLS cannot be set up with one that was made.
    #[error("cannot serve TLS with the certificate: {0}")]
    Tls(#[from] rustls::Error),
}

/// Signs a certificate for each host that a browser asks for.
pub struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    hosts: Mutex<HashMap<String, Arc<ServerConfig>>>,
}

/// The text of `path`. If that is absent, it is first created with `new`, for its owner alone.
fn read_or_create(path: &Path, new: &str) -> io::Result<String> {
    if !path.exists() {
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(new.as_bytes())?;
        // Of two servers that start at once, both use the key that is there first.
        let _ = file.persist_noclobber(path);
    }
    std::fs::read_to_string(path)
}

impl Authority {
    /// One whose key is never written down.
    pub fn temporary() -> Result<Self, CertificateError> {
        Self::with_key(KeyPair::generate()?)
    }

    /// The one whose key is in `path`, so that a browser needs to be told only once. The file is
    /// created if it is absent.
    pub fn kept_in(path: &Path) -> Result<Self, CertificateError> {
        let unusable = |cause| CertificateError::KeyFile {
            path: path.into(),
            cause,
        };
        let new = KeyPair::generate()?.serialize_pem();
        let pem = read_or_create(path, &new).map_err(|cause| unusable(cause.into()))?;
        Self::with_key(KeyPair::from_pem(&pem).map_err(|cause| unusable(cause.into()))?)
    }

    fn with_key(key: KeyPair) -> Result<Self, CertificateError> {
        let mut params = CertificateParams::default();
        params
            .distinguished_name
            .push(DnType::CommonName, "leanwarc replay");
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let issuer = CertifiedIssuer::self_signed(params, key)?;
        Ok(Self {
            issuer,
            hosts: Mutex::default(),
        })
    }

    /// Its certificate, in PEM.
    pub(crate) fn certificate(&self) -> String {
        self.issuer.pem()
    }

    /// The SHA-256 of its public key in Base64, as Chromium's flag for trusting a key takes it.
    pub fn key_digest(&self) -> String {
        STANDARD.encode(Sha256::digest(self.issuer.key().subject_public_key_info()))
    }

    pub(crate) fn config_for(&self, host: &str) -> Result<Arc<ServerConfig>, CertificateError> {
        if let Some(config) = self.hosts.lock().get(host) {
            return Ok(Arc::clone(config));
        }
        let key = KeyPair::generate()?;
        let mut params = CertificateParams::new([host.trim_matches(['[', ']']).into()])?;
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
        let certificate = params.signed_by(&key, &self.issuer)?;
        let chain = vec![certificate.der().clone(), self.issuer.der().clone()];
        #[allow(
            deprecated,
            reason = "the other provider adds minutes of C to each build"
        )]
        let builder =
            ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let config = builder
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key.into())?;
        let mut hosts = self.hosts.lock();
        Ok(Arc::clone(
            hosts.entry(host.into()).or_insert(config.into()),
        ))
    }
}
