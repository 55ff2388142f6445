//! A `postgres://` address. Nothing that might be part of a password is ever shown.

use std::path::Path;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::Fault;

/// What stands in messages for an address that could not be understood.
pub const HIDDEN: &str = "the address";

/// The driver would pass over any other, such as a misspelt `sslmode`.
const PARAMETERS: [&str; 12] = [
    "application_name",
    "dbname",
    "host",
    "hostaddr",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "user",
];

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

pub struct Address {
    pub options: PgConnectOptions,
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
        if parameters.iter().any(|(name, _)| !PARAMETERS.contains(&name.as_str())) {
            return Err(Fault::Address(format!("its parameters may be {}", PARAMETERS.join(", "))));
        }
        let setting = |name: &str, variable| {
            let given = parameters.iter().rfind(|(given, _)| given == name);
            given.map(|(_, value)| value.clone()).or_else(|| std::env::var(variable).ok())
        };
        let has_authority = setting("sslrootcert", "PGSSLROOTCERT").is_some();
        let mode = ssl_mode(setting("sslmode", "PGSSLMODE").as_deref(), has_authority)?;
        let options = PgConnectOptions::from_url(&url)
            .map_err(|_| Fault::Address("its port, host or names cannot be read".into()))?;

        parameters.retain(|(name, _)| name != "password");
        url.set_password(None).ok();
        url.set_query(None);
        if !parameters.is_empty() {
            url.query_pairs_mut().extend_pairs(parameters);
        }
        Ok(Self { options: options.ssl_mode(mode).disable_statement_logging(), shown: url.into() })
    }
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
