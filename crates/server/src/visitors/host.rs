//! The names by which the server may be called.
//!
//! Whoever owns a name can point it at this machine, and a browser then takes the server for a part of their site.
//! Only the `Host` header gives that away.

use std::net::IpAddr;
use std::str::FromStr;

/// Nobody can register a name below these.
const PRIVATE_DOMAINS: [&str; 3] = [".local", ".internal", ".home.arpa"];

/// A name in lower case, or an address. It has no port, since tunnels and containers change that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host(AddressOrName);

#[derive(Clone, Debug, PartialEq, Eq)]
enum AddressOrName {
    Address(IpAddr),
    Name(String),
}

impl FromStr for Host {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(address) = text.parse::<IpAddr>() {
            return Ok(Self(AddressOrName::Address(address.to_canonical())));
        }
        let host = match text.rsplit_once(':') {
            Some((host, port)) if port.parse::<u16>().is_ok() => host,
            _ => text,
        };
        let in_brackets = host
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        if let Ok(address) = in_brackets.unwrap_or(host).parse::<IpAddr>() {
            return Ok(Self(AddressOrName::Address(address.to_canonical())));
        }
        let name = host.strip_suffix('.').unwrap_or(host);
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if name
            .split('.')
            .any(|label| label.is_empty() || !label.bytes().all(is_plain))
        {
            return Err(
                "give a name or an address, such as translate.example.org, without https:// or a path",
            );
        }
        Ok(Self(AddressOrName::Name(name.to_ascii_lowercase())))
    }
}

impl Host {
    pub(super) fn is_loopback(&self) -> bool {
        match &self.0 {
            AddressOrName::Address(address) => address.is_loopback(),
            AddressOrName::Name(name) => name == "localhost" || name.ends_with(".localhost"),
        }
    }

    /// Whether a stranger on the internet could own it.
    pub(super) fn is_public_name(&self) -> bool {
        match &self.0 {
            AddressOrName::Address(_) => false,
            AddressOrName::Name(name) => {
                name.contains('.') && !PRIVATE_DOMAINS.iter().any(|domain| name.ends_with(domain))
            }
        }
    }
}
