//! One attempt to open a place.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::net::IpAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::Location;
use crate::Error;

/// The system's certificates, which hold those of a company's proxy. A bare container has none, and gets Mozilla's.
static ROOTS: LazyLock<RootCerts> = LazyLock::new(|| {
    let found = rustls_native_certs::load_native_certs();
    for error in found.errors {
        log::warn!("cannot read the system's certificates: {error}");
    }
    match found.certs.is_empty() {
        true => RootCerts::WebPki,
        false => found
            .certs
            .iter()
            .map(|certificate| Certificate::from_der(certificate).to_owned())
            .into(),
    }
});

/// The bytes of a file from `start` on.
pub struct Body {
    pub reader: Box<dyn Read>,
    pub start: u64,
    /// The length of the whole file.
    pub total: Option<u64>,
}

/// Why an attempt failed, by what to do next.
pub enum Miss {
    /// Try again, after the pause that the server asked for.
    Passing(String, Option<Duration>),
    /// There is no such file.
    Absent(String),
    Lasting(String),
    /// The trouble is on this side.
    Local(Error),
}

/// Opens `place` at `offset` if its server can, and else at the start.
pub fn open(place: &Location, offset: u64, timeout: Duration) -> Result<Body, Miss> {
    let url = match place {
        Location::Url(url) => url,
        Location::File(path) => {
            let file = File::open(path).map_err(|error| match error.kind() {
                ErrorKind::NotFound => Miss::Absent(error.to_string()),
                _ => Miss::Lasting(error.to_string()),
            })?;
            let total = file.metadata().ok().map(|metadata| metadata.len());
            return Ok(Body {
                reader: Box::new(file),
                start: 0,
                total,
            });
        }
    };
    let uri: Uri = url
        .parse()
        .map_err(|error| Miss::Lasting(format!("the address is not valid ({error})")))?;
    let mut request = agent(&uri, timeout).get(uri);
    if offset > 0 {
        request = request.header("Range", format!("bytes={offset}-"));
    }
    let response = request.call().map_err(|error| match error {
        ureq::Error::Rustls(_) | ureq::Error::TooManyRedirects | ureq::Error::RequireHttpsOnly(_) => {
            Miss::Lasting(error.to_string())
        }
        ureq::Error::Timeout(_) => Miss::Passing(format!("no answer in {timeout:?}"), None),
        ureq::Error::Io(error) if error.get_ref().is_some_and(|cause| cause.is::<rustls::Error>()) => Miss::Lasting(
            format!("{error}; behind a proxy, add its certificate to the system's, or name it with SSL_CERT_FILE"),
        ),
        ureq::Error::Io(error) => Miss::Passing(error.to_string(), None),
        _ => Miss::Passing(error.to_string(), None),
    })?;
    let header = |name: &str| response.headers().get(name)?.to_str().ok();
    let resumes =
        header("content-range").is_some_and(|range| range.starts_with(&format!("bytes {offset}-")));
    let answer = format!("the server answered {}", response.status());
    let start = match response.status().as_u16() {
        200 => 0,
        206 if resumes => offset,
        206 | 416 if offset > 0 => return open(place, 0, timeout),
        403 | 404 | 410 => return Err(Miss::Absent(answer)),
        408 | 429 | 500.. => {
            let pause = header("retry-after")
                .and_then(|seconds| seconds.parse().ok())
                .map(Duration::from_secs);
            return Err(Miss::Passing(answer, pause));
        }
        _ => return Err(Miss::Lasting(answer)),
    };
    let total = response
        .body()
        .content_length()
        .map(|length| length.saturating_add(start));
    Ok(Body {
        reader: Box::new(response.into_body().into_reader()),
        start,
        total,
    })
}

fn agent(uri: &Uri, timeout: Duration) -> Agent {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    // A proxy would look for a loopback address on its own machine.
    let is_loopback = host.eq_ignore_ascii_case("localhost")
        || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    #[allow(
        deprecated,
        reason = "it lacks post-quantum key exchange, which public files do not need"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let is_secure = uri.scheme_str() == Some("https");
    Agent::config_builder()
        .proxy(if is_loopback {
            None
        } else {
            Proxy::try_from_env()
        })
        .tls_config(
            TlsConfig::builder()
                .unversioned_rustls_crypto_provider(provider)
                .root_certs(ROOTS.clone())
                .build(),
        )
        .https_only(is_secure)
        .http_status_as_error(false)
        .user_agent(concat!("neroli/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_recv_response(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout))
        .build()
        .new_agent()
}
