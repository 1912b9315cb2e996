//! Single requests that the user has asked for by name, outside any crawl.

use leanwarc_archive::{Record, Store};
use leanwarc_determinism::ClientProfile;
use url::Url;

use crate::error::ClientError;
use crate::origin::live::client::{Client, Download, Stall};
use crate::origin::live::network::Network;
use crate::origin::live::outgoing::{Outgoing, Urgency};
use crate::origin::request::{MAX_REDIRECTS, redirect_of};

async fn get(url: &Url, store: &Store) -> Result<Record, ClientError> {
    let client = Client::new(
        &ClientProfile::for_browser(""),
        Network {
            allows_private: true,
            ..Network::default()
        },
    )?;
    let head = client.head(url, "GET", &[]);
    let stalls = Stall::default();
    let outgoing = Outgoing {
        frames: &[],
        headers: &[],
        body: &[],
        page: url,
        urgency: Urgency::Foreign,
        as_linked: None,
    };
    let download = Download {
        url,
        head: &head,
        outgoing,
        is_trusted: true,
        retries: 1,
        stalls: &stalls,
    };
    client
        .fetch(download, store)
        .await?
        .map(|[response, _]| response)
        .map_err(ClientError::Download)
}

/// The body at `url`, after any redirects, or why it cannot be had. `store` is scratch space.
pub async fn download(url: &Url, store: &Store) -> Result<Vec<u8>, ClientError> {
    let mut url = url.clone();
    for _ in 0..=MAX_REDIRECTS {
        let response = get(&url, store).await?;
        let is_whole = !response.is_truncated() && !response.is_coded();
        match (
            redirect_of(&response, &url),
            response.status().unwrap_or_default(),
        ) {
            (Some(next), _) => url = next,
            (None, 200) if is_whole => return Ok(store.get(response.payload)?),
            (None, 200) => return Err(ClientError::Download("the download broke off".into())),
            (None, status) => {
                return Err(ClientError::Download(format!(
                    "the server answers {status}"
                )));
            }
        }
    }
    Err(ClientError::Download(format!(
        "it redirects more than {MAX_REDIRECTS} times"
    )))
}

/// The `Server` header that `url` answers with, or why it does not answer. `store` is scratch
/// space.
pub async fn server_name(url: &Url, store: &Store) -> Result<String, ClientError> {
    Ok(get(url, store)
        .await?
        .header("server")
        .unwrap_or_default()
        .into())
}
