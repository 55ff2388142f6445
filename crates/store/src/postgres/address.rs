//! A `postgres://` address. Nothing that might be part of a password is ever shown.

use std::path::Path;
use std::time::Duration;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::Fault;

/// What stands in messages for an address that could not be understood.
pub const HIDDEN: &str = "the address";

/// The driver would pass over any other, such as a misspelt `sslmode`.
const PARAMETERS: [&str; 16] = [
    "application_name",
    "channel_binding",
    "connect_timeout",
    "dbname",
    "gssencmode",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "target_session_attrs",
    "user",
];
/// These tune how a lost server is noticed or TLS begins, which akin3d does in its own way.
const IGNORED: [&str; 6] = [
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "sslnegotiation",
    "tcp_user_timeout",
];
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// Whether `location` is meant for a database server, rightly written or not, and so is no file.
pub fn is_address(location: &Path) -> bool {
    let text = location.to_string_lossy().trim_start().to_lowercase();
    let has_scheme = text.split_once(':').is_some_and(|(scheme, rest)| {
        let is_word = scheme.chars().all(|it| it.is_ascii_alphanumeric() || it == '+');
        is_word && (scheme.starts_with("postgres") || scheme.len() > 1 && rest.starts_with("//"))
    });
    let holds_one = ["postgres://", "postgresql://"].iter().any(|scheme| text.contains(scheme));
    has_scheme || holds_one || text.split([' ', ';']).any(|word| word.starts_with("password="))
}

#[derive(Clone)]
pub struct Address {
    pub options: PgConnectOptions,
    pub connect_timeout: Duration,
    /// Without its password.
    pub shown: String,
}

impl Address {
    pub fn parse(location: &Path) -> Result<Self, Fault> {
        let url = location.to_str().and_then(|text| Url::parse(text).ok());
        // An unescaped sign in a password pushes the rest of it into the path or beyond.
        let mut url = url
            .filter(|url| matches!(url.scheme(), "postgres" | "postgresql") && url.has_authority())
            .filter(|url| !url.path().contains('@') && url.fragment().is_none())
            .ok_or_else(|| {
                Fault::Address(
                    "write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any of / ? # @ & + \
                     in the password percent-encoded"
                        .into(),
                )
            })?;
        let mut parameters = Vec::from_iter(url.query_pairs().into_owned());
        let is_known = |name: &str| PARAMETERS.contains(&name) || IGNORED.contains(&name);
        if !parameters.iter().all(|(name, _)| is_known(name)) {
            return Err(Fault::Address(format!("its parameters may be {}", PARAMETERS.join(", "))));
        }
        let setting = |name: &str, variable| {
            let given = parameters.iter().rfind(|(given, _)| given == name);
            given.map(|(_, value)| value.clone()).or_else(|| std::env::var(variable).ok())
        };
        let authority = setting("sslrootcert", "PGSSLROOTCERT");
        let mut mode = ssl_mode(setting("sslmode", "PGSSLMODE").as_deref(), authority.is_some())?;
        let uses_system = authority.as_deref() == Some("system");
        // The driver cannot bind the channel. A verified certificate keeps out the same impostors.
        let binds = match setting("channel_binding", "PGCHANNELBINDING").as_deref() {
            None | Some("disable" | "prefer") => false,
            Some("require") if !matches!(mode, PgSslMode::Disable) => true,
            Some(_) => {
                return refuse("channel_binding may be disable, prefer or, with TLS, require");
            }
        };
        if binds || uses_system && !matches!(mode, PgSslMode::Disable) {
            mode = PgSslMode::VerifyFull;
        }
        if setting("gssencmode", "PGGSSENCMODE").is_some_and(|it| it != "disable" && it != "prefer")
        {
            return refuse("gssencmode may be disable or prefer; encrypt with sslmode instead");
        }
        let connect_timeout =
            match setting("connect_timeout", "PGCONNECT_TIMEOUT").map(|it| it.parse::<i32>()) {
                None | Some(Ok(..=0)) => CONNECT_TIMEOUT,
                Some(Ok(seconds)) => Duration::from_secs(seconds.unsigned_abs().into()),
                Some(Err(_)) => return refuse("connect_timeout is a whole number of seconds"),
            };
        let Ok(mut options) = PgConnectOptions::from_url(&url) else {
            return refuse("its port, host or names cannot be read");
        };
        if uses_system {
            // The driver always trusts the system, and would take the word for a file's name.
            options = options.ssl_root_cert_from_pem(Vec::new());
        }
        // PgBouncer refuses this setting, and numbers travel in binary anyway.
        let options = options.extra_float_digits(None).ssl_mode(mode).disable_statement_logging();

        parameters.retain(|(name, _)| name != "password");
        url.set_password(None).ok();
        url.set_query(None);
        if !parameters.is_empty() {
            url.query_pairs_mut().extend_pairs(parameters);
        }
        Ok(Self { options, connect_timeout, shown: url.into() })
    }
}

fn refuse<T>(advice: &str) -> Result<T, Fault> {
    Err(Fault::Address(advice.into()))
}

/// The driver's mode that is at least as safe as libpq's of this name.
fn ssl_mode(name: Option<&str>, has_authority: bool) -> Result<PgSslMode, Fault> {
    Ok(match name.unwrap_or("prefer") {
        "disable" => PgSslMode::Disable,
        "allow" | "prefer" => PgSslMode::Prefer,
        "require" if !has_authority => PgSslMode::Require,
        // The driver trusts the system's authorities too, so without the name any site would pass.
        "require" | "verify-ca" | "verify-full" => PgSslMode::VerifyFull,
        _ => {
            let modes = "disable, allow, prefer, require, verify-ca or verify-full";
            return Err(Fault::Address(format!("sslmode may be {modes}")));
        }
    })
}
