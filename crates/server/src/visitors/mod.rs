//! Tells the server's own clients from the pages of other sites, which any browser nearby may be showing.

mod host;

use std::net::IpAddr;

use axum::http::{HeaderMap, StatusCode, Uri, header};

pub use self::host::Host;
use crate::refusal::{Refusal, start_of};

#[derive(Clone)]
pub enum Visitor {
    /// A program, or the server's own page.
    Own,
    OtherOrigin,
    /// It calls the server by this name, which is not known to be the server's.
    UnknownHost(String),
}

pub struct Visitors {
    listening_on: IpAddr,
    allowed: Vec<Host>,
}

impl Visitor {
    /// `what` is something that no key protects, such as "the metrics".
    pub fn check_may_use(&self, what: &str) -> Result<(), Refusal> {
        let cause = match self {
            Self::Own => return Ok(()),
            Self::OtherOrigin => format!(
                "A page of another origin may not use {what}. If the page is the server's own, give --allow-host its name"
            ),
            Self::UnknownHost(host) => {
                format!(
                    "A request for the host {host:?} may not use {what}. If the name is yours, give it to --allow-host"
                )
            }
        };
        Err(Refusal(StatusCode::FORBIDDEN, cause))
    }
}

impl Visitors {
    pub fn new(listening_on: IpAddr, allowed: Vec<Host>) -> Self {
        Self {
            listening_on,
            allowed,
        }
    }

    pub fn is_on_loopback(&self) -> bool {
        self.listening_on.to_canonical().is_loopback()
    }

    pub fn recognise(&self, uri: &Uri, headers: &HeaderMap) -> Visitor {
        // A request that names no host does not come from a browser.
        let in_headers = headers
            .get_all(header::HOST)
            .iter()
            .map(|value| value.to_str().unwrap_or_default());
        let mut hosts = in_headers.chain(uri.authority().map(|authority| authority.as_str()));
        if let Some(unknown) = hosts.find(|host| !self.is_known(host)) {
            return Visitor::UnknownHost(start_of(unknown).to_owned());
        }
        if self.is_from_other_origin(headers) {
            Visitor::OtherOrigin
        } else {
            Visitor::Own
        }
    }

    fn is_known(&self, host: &str) -> bool {
        let Ok(host) = host.parse::<Host>() else {
            return false;
        };
        if host.is_loopback() || self.allowed.contains(&host) {
            return true;
        }
        !self.is_on_loopback() && !host.is_public_name()
    }

    fn is_from_other_origin(&self, headers: &HeaderMap) -> bool {
        let text = |name: &str| {
            headers
                .get(name)
                .map(|value| value.to_str().unwrap_or_default())
        };
        // Browsers send `Sec-Fetch-Site` only over HTTPS and to loopback. No page can set it.
        match (text("sec-fetch-site"), text("origin")) {
            (_, Some("null")) => true,
            (Some(site), _) => !matches!(site, "same-origin" | "none"),
            (None, Some(origin)) => !self.is_own_origin(origin, headers),
            (None, None) => false,
        }
    }

    fn is_own_origin(&self, origin: &str, headers: &HeaderMap) -> bool {
        let Some((scheme @ ("http" | "https"), authority)) = origin.split_once("://") else {
            return false;
        };
        if scheme == "http" && first_value(headers, "x-forwarded-proto") == Some("https") {
            return false;
        }
        let is_named_by = |name| {
            first_value(headers, name).is_some_and(|host| host.eq_ignore_ascii_case(authority))
        };
        self.is_known(authority) && (is_named_by("host") || is_named_by("x-forwarded-host"))
    }
}

/// Each proxy on the way may add a value to a header, and the first is the client's.
pub fn first_value<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.split(',').next()?.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visitors(listening_on: &str) -> Visitors {
        Visitors::new(
            listening_on.parse().unwrap(),
            vec!["Mine.example.org:443".parse().unwrap()],
        )
    }

    #[test]
    fn on_loopback_only_its_own_names_are_known() {
        let own = "localhost LocalHost:80 localhost.:1 a.localhost 127.0.0.1:5000 127.1.2.3 [::1] [::1]:5000 \
                   [::ffff:127.0.0.1] mine.example.org MINE.example.org.:8443";
        let foreign = "other.example localhost.other.example 127.0.0.1.other.example xlocalhost 10.0.0.1 neroli \
                       other.example@localhost localhost:1.other.example other.example/.localhost a.mine.example.org";
        for listening_on in ["127.0.0.1", "::1"] {
            own.split(' ')
                .for_each(|host| assert!(visitors(listening_on).is_known(host), "{host}"));
            foreign
                .split(' ')
                .for_each(|host| assert!(!visitors(listening_on).is_known(host), "{host}"));
        }
    }

    #[test]
    fn on_a_network_the_names_that_no_stranger_can_own_are_known_too() {
        for host in [
            "10.0.0.1:5000",
            "[fd00::1]",
            "neroli:5000",
            "nas.local",
            "a.localhost",
            "mine.example.org",
        ] {
            assert!(visitors("0.0.0.0").is_known(host), "{host}");
        }
        for host in ["other.example", "local.other.example", ""] {
            assert!(!visitors("0.0.0.0").is_known(host), "{host}");
        }
    }
}
