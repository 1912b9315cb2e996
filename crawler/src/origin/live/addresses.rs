//! Tells public hosts from private ones, and holds each host to the side that it was first found
//! on.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use parking_lot::Mutex;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use crate::origin::live::network::Resolver;

pub(crate) const PRIVATE: &str = "it has a private address, which a public page may not ask for";

/// Where the addresses of a host lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Zone {
    Public,
    Private,
    /// It counts as public, and its private addresses are not used.
    Mixed,
}

/// Whether an address is of this machine, of its network, or otherwise not on the internet.
fn is_private(address: IpAddr) -> bool {
    let embedded = |high: u16, low: u16| {
        is_private(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
    };
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let is_reserved = matches!(
                v4.octets(),
                [0 | 224.., ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
            );
            let is_shared = matches!(v4.octets(), [100, 64..128, ..]);
            v4.is_loopback() || v4.is_private() || v4.is_link_local() || is_reserved || is_shared
        }
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 and 6to4 lead to the IPv4 address within.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded(high, low),
            [first, ..] => !(0x2000..0x4000).contains(&first),
        },
    }
}

fn is_localhost(name: &str) -> bool {
    name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    url.domain().is_some_and(is_localhost)
        || literal(url).is_some_and(|address| address.is_loopback())
}

fn literal(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
    }
}

async fn lookup(resolver: &Resolver, name: &str) -> io::Result<Vec<IpAddr>> {
    match resolver(name) {
        Some(addresses) => Ok(addresses),
        None if is_localhost(name) => {
            Ok(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()])
        }
        None => Ok(tokio::net::lookup_host((name, 0))
            .await?
            .map(|socket| socket.ip())
            .collect()),
    }
}

/// The zone of each host that has been asked for.
pub(crate) struct Zones {
    resolver: Resolver,
    known: Mutex<HashMap<String, Zone>>,
}

impl Zones {
    pub fn new(resolver: Resolver) -> Self {
        Self {
            resolver,
            known: Mutex::default(),
        }
    }

    pub fn known(&self, url: &Url) -> Option<Zone> {
        let of_address = |address| {
            if is_private(address) {
                Zone::Private
            } else {
                Zone::Public
            }
        };
        literal(url)
            .map(of_address)
            .or_else(|| self.known.lock().get(url.domain()?).copied())
    }

    /// Behind a proxy, this machine may be unable to resolve public names.
    pub async fn find(&self, url: &Url, is_proxied: bool) -> io::Result<Zone> {
        if let Some(zone) = self.known(url) {
            return Ok(zone);
        }
        let name = url.domain().unwrap_or_default();
        let addresses = lookup(&self.resolver, name)
            .await
            .or_else(|fault| is_proxied.then(Vec::new).ok_or(fault))?;
        let zone = match addresses
            .iter()
            .filter(|address| is_private(**address))
            .count()
        {
            0 => Zone::Public,
            count if count == addresses.len() => Zone::Private,
            _ => Zone::Mixed,
        };
        Ok(*self.known.lock().entry(name.into()).or_insert(zone))
    }
}

/// Gives a client only the addresses of one side, so that a name which changes sides gets nowhere.
pub(crate) struct Fence {
    pub resolver: Resolver,
    /// Whether that side is the private one. `None` lets all through.
    pub is_private: Option<bool>,
}

/// Why a [`Fence`] gives no address.
#[derive(Debug, thiserror::Error)]
#[error("its name has changed between a public and a private address")]
pub(crate) struct Fenced;

impl Resolve for Fence {
    fn resolve(&self, name: Name) -> Resolving {
        let resolver = self.resolver.clone();
        let side = self.is_private;
        Box::pin(async move {
            let mut addresses = lookup(&resolver, name.as_str()).await?;
            addresses.retain(|address| side.is_none_or(|side| side == is_private(*address)));
            if addresses.is_empty() {
                return Err(Fenced.into());
            }
            Ok(Box::new(
                addresses
                    .into_iter()
                    .map(|address| SocketAddr::new(address, 0)),
            ) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_private_address_is_known() {
        let zone = |host: &&str| {
            Zones::new(crate::Network::default().resolver)
                .known(&format!("http://{host}/").parse().unwrap())
        };
        let private = "127.0.0.1 0x7f.1 2130706433 0.0.0.0 10.1.2.3 172.31.0.1 192.168.0.1 169.254.1.1 100.64.0.1 224.0.0.1 \
                       [::1] [::] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [64:ff9b::7f00:1] [2002:c0a8:1::]";
        for host in private.split(' ') {
            assert_eq!(zone(&host), Some(Zone::Private), "{host}");
        }
        for host in [
            "203.0.113.5",
            "172.32.0.1",
            "100.128.0.1",
            "[2001:db8::1]",
            "[::ffff:203.0.113.5]",
        ] {
            assert_eq!(zone(&host), Some(Zone::Public), "{host}");
        }
    }
}
