//! Who may ask: this machine's own pages and programs, and others only with the token.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

use crate::options::{Error, MIN_TOKEN_LENGTH, Options};
use crate::problem::{Answer, Problem};

/// Set on every response that lacks them.
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; \
         frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    is_loopback: bool,
    host_names: Vec<String>,
    token: Option<String>,
    /// Servers on one host share their cookies, so the name holds the port.
    cookie: String,
}

impl Guard {
    pub fn new(Options { address, host_names, mut token }: Options) -> Result<Self, Error> {
        let is_loopback = address.ip().is_loopback();
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if token.as_ref().is_some_and(|it| it.len() < MIN_TOKEN_LENGTH || !it.bytes().all(is_plain))
        {
            return Err(Error::WeakToken);
        }
        // People copy the name from the address bar, with the port of their proxy.
        let without_port =
            |name: String| name.parse::<Authority>().map_or(name, |it| it.host().into());
        let host_names = Vec::from_iter(host_names.into_iter().map(without_port));
        // A host name on loopback means a proxy, which brings other machines all the same.
        if token.is_none() && !(is_loopback && host_names.is_empty()) {
            let mut bytes = [0; 16];
            getrandom::fill(&mut bytes).map_err(Error::Random)?;
            token = Some(format!("{:032x}", u128::from_be_bytes(bytes)));
        }
        Ok(Self { is_loopback, host_names, token, cookie: format!("akin3d-{}", address.port()) })
    }

    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Any other name could be a foreign site's that has been pointed at this machine.
    fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) if address.is_loopback() || !self.is_loopback => true,
            _ => (self.host_names.iter().map(String::as_str).chain(["localhost"]))
                .any(|known| known.eq_ignore_ascii_case(name)),
        }
    }

    fn refuse_foreigners(&self, request: &Request) -> Answer<()> {
        let refuse = |reason| Err(Problem::new(StatusCode::FORBIDDEN, reason));
        let headers = request.headers();
        let Some(host) = text(headers, "host").filter(|host| self.answers_to(host)) else {
            return refuse("the server does not answer to this host name; see --allow-host");
        };
        let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, it)| it == host);
        let has_foreign_origin =
            headers.contains_key(header::ORIGIN) && !text(headers, "origin").is_some_and(is_own);
        // Images and links carry no Origin. A link to a view is harmless.
        let is_embedded = request.uri().path().starts_with("/api/")
            && matches!(text(headers, "sec-fetch-site"), Some("cross-site" | "same-site"));
        if has_foreign_origin || is_embedded {
            return refuse("requests from other sites' pages are refused");
        }
        Ok(())
    }

    /// A response here takes the token out of the address, and leaves it in a cookie.
    fn admit(&self, request: &Request) -> Answer<Option<Response>> {
        self.refuse_foreigners(request)?;
        let Some(token) = self.token() else { return Ok(None) };
        let is_token = |shown: &str| bool::from(shown.as_bytes().ct_eq(token.as_bytes()));
        let (in_address, rest) = split_token(request.uri());
        if request.method() == Method::GET && in_address.is_some_and(is_token) {
            let cookie = format!("{}={token}; Path=/; HttpOnly; SameSite=Lax", self.cookie);
            return Ok(Some(([(header::SET_COOKIE, cookie)], Redirect::to(&rest)).into_response()));
        }
        let headers = request.headers();
        let bearer = text(headers, "authorization").and_then(|it| it.split_once(' '));
        let bearer = bearer
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|it| it.1.trim());
        let cookies = text(headers, "cookie").unwrap_or_default().split(';');
        let cookies =
            cookies.filter_map(|it| it.trim().strip_prefix(&self.cookie)?.strip_prefix('='));
        if cookies.chain(bearer).any(is_token) {
            return Ok(None);
        }
        let advice = "this server needs its token; open the address that \"akin3d serve\" printed, \
                      or send \"Authorization: Bearer TOKEN\"";
        Err(Problem::new(StatusCode::UNAUTHORIZED, advice))
    }
}

/// The token in an address, and the address without it.
fn split_token(uri: &Uri) -> (Option<&str>, String) {
    let pairs = uri.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty());
    let (tokens, others): (Vec<_>, Vec<_>) = pairs.partition(|pair| pair.starts_with("token="));
    // A path that starts with two slashes would name another site.
    let path = format!("/{}", uri.path().trim_start_matches(['/', '\\']));
    let rest = if others.is_empty() { path } else { format!("{path}?{}", others.join("&")) };
    (tokens.last().and_then(|pair| pair.strip_prefix("token=")), rest)
}

/// What a person sees instead of a refusal in JSON. The page's own files need the token too.
fn refusal_page(status: StatusCode) -> Response {
    let body = match status {
        StatusCode::UNAUTHORIZED => include_str!("refusals/token.html"),
        _ => include_str!("refusals/host.html"),
    };
    let policy =
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
    let page = [include_str!("refusals/head.html"), body].concat();
    (status, [(header::CONTENT_SECURITY_POLICY, policy)], Html(page)).into_response()
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Whether a person has opened a view in a browser.
fn is_visit(request: &Request) -> bool {
    !request.uri().path().starts_with("/api/")
        && text(request.headers(), "accept").is_some_and(|kinds| kinds.contains("text/html"))
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admit(&request) {
        Ok(None) => next.run(request).await,
        Ok(Some(response)) => response,
        Err(problem) if is_visit(&request) => refusal_page(problem.status()),
        Err(problem) => problem.into_response(),
    };
    if response.status() == StatusCode::UNAUTHORIZED {
        let challenge = HeaderValue::from_static("Bearer realm=\"akin3d\"");
        response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
    }
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
