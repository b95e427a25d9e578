//! Serving below a path, as behind a proxy.

use std::str::FromStr;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, Method, Uri};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Redirect, Response};

use crate::visitors::first_value;

/// Empty, or a path with a slash at its start and none at its end.
#[derive(Clone, Debug, Default)]
pub struct UrlPrefix(String);

impl FromStr for UrlPrefix {
    type Err = &'static str;

    fn from_str(path: &str) -> Result<Self, Self::Err> {
        let steps = || path.split('/').filter(|step| !step.is_empty());
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~%@+".contains(&byte);
        if !steps().all(|step| step.bytes().all(is_plain) && !matches!(step, "." | "..")) {
            return Err("give a path of letters, digits and hyphens, such as /translation");
        }
        Ok(Self(steps().map(|step| format!("/{step}")).collect()))
    }
}

impl UrlPrefix {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The routes answer with the prefix and without it, since a proxy may take it off.
    pub(crate) fn put_before(&self, routes: Router) -> Router {
        if self.0.is_empty() {
            return routes;
        }
        let prefix = self.clone();
        let take_off = move |request, next| prefix.clone().take_off(request, next);
        Router::new()
            .fallback_service(routes)
            .layer(from_fn(take_off))
    }

    async fn take_off(self, mut request: Request, next: Next) -> Response {
        if request.uri().path() == self.0 && request.method() == Method::GET {
            // The page's links are relative. So is this, for a proxy may add to the path.
            let last_step = self.0.rsplit('/').next().unwrap_or_default();
            return Redirect::temporary(&format!("{last_step}/")).into_response();
        }
        let rest = request
            .uri()
            .path_and_query()
            .and_then(|target| target.as_str().strip_prefix(&self.0));
        if let Some(Ok(uri)) = rest.filter(|rest| rest.starts_with('/')).map(Uri::from_str) {
            *request.uri_mut() = uri;
        }
        next.run(request).await
    }

    /// The server's address as the client knows it, without a final slash.
    pub(crate) fn public_address(&self, headers: &HeaderMap) -> String {
        let header = |name| first_value(headers, name);
        let scheme = if header("x-forwarded-proto") == Some("https") {
            "https"
        } else {
            "http"
        };
        let host = header("x-forwarded-host").or(header("host"));
        let origin = host
            .map(|host| format!("{scheme}://{host}"))
            .unwrap_or_default();
        let forwarded = header("x-forwarded-prefix").and_then(|path| path.parse::<Self>().ok());
        origin + forwarded.as_ref().unwrap_or(self).as_str()
    }
}
