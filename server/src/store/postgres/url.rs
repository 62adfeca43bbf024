//! Reading `--database`. No message from here quotes the URL, which may hold a password.

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{SslMode, TargetSessionAttrs};

use super::pools::describe;

/// What must be true of the database's certificate.
#[derive(Debug, PartialEq)]
pub(super) enum Trust {
    Anything,
    /// It is signed by a root in this file, or by one of the system's.
    Signed {
        roots: Option<String>,
        for_this_host: bool,
    },
}

/// tokio-postgres lacks `sslrootcert` and the modes that verify, so those are read here.
pub(super) fn read(url: &str) -> Result<(Config, Trust), String> {
    let url = url.trim();
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        return Err("its URL must begin with postgres://".into());
    }
    let (login, rest) = url.split_at(url.find('@').unwrap_or(0));
    if rest.matches('@').count() > 1 || login.contains("password=") {
        return Err("an @ in its password must be written %40".into());
    }
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (mut mode, mut roots, mut others) = (None, None, Vec::new());
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some(("sslmode", value)) => mode = Some(value),
            Some(("sslrootcert", path)) => {
                roots = Some(percent_decode_str(path).decode_utf8_lossy().into_owned());
            }
            _ => others.push(pair),
        }
    }
    let mut config: Config =
        format!("{login}{place}?{}", others.join("&")).parse().map_err(|e| describe(&e))?;
    let (mode, trust) = tls(mode, roots)?;
    config.ssl_mode(mode).target_session_attrs(TargetSessionAttrs::ReadWrite);
    if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
        config.password(password);
    }
    if config.get_application_name().is_none() {
        config.application_name("rollbook");
    }
    if config.get_connect_timeout().is_none() {
        // So that a second host gets its turn.
        config.connect_timeout(std::time::Duration::from_secs(1));
    }
    Ok((config, trust))
}

/// A root certificate that is given is always checked against.
fn tls(mode: Option<&str>, roots: Option<String>) -> Result<(SslMode, Trust), String> {
    let (has_roots, is_system) = (roots.is_some(), roots.as_deref() == Some("system"));
    let roots = roots.filter(|_| !is_system);
    let signed = |for_this_host| Trust::Signed { roots, for_this_host: for_this_host || is_system };
    Ok(match (mode.unwrap_or("prefer"), has_roots) {
        ("disable", _) => (SslMode::Disable, Trust::Anything),
        ("allow" | "prefer", false) => (SslMode::Prefer, Trust::Anything),
        ("require", false) => (SslMode::Require, Trust::Anything),
        ("allow" | "prefer" | "require" | "verify-ca", true) => (SslMode::Require, signed(false)),
        ("verify-full", _) => (SslMode::Require, signed(true)),
        ("verify-ca", false) => return Err("sslmode=verify-ca needs sslrootcert=FILE".into()),
        _ => {
            return Err("sslmode must be disable, prefer, require, verify-ca or verify-full".into());
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tls_settings_are_taken_out_and_the_rest_is_kept() {
        let url = " postgres://ann:a?b%40c@one,two:6432/games?sslmode=verify-full\
            &connect_timeout=7&sslrootcert=/my%20ca.pem\n";
        let (config, trust) = read(url).unwrap();
        assert_eq!(trust, Trust::Signed { roots: Some("/my ca.pem".into()), for_this_host: true });
        assert_eq!(config.get_ssl_mode(), SslMode::Require);
        assert_eq!(config.get_password(), Some(b"a?b@c".as_slice()));
        assert_eq!((config.get_ports(), config.get_dbname()), (&[5432, 6432][..], Some("games")));
        assert_eq!(config.get_connect_timeout().unwrap().as_secs(), 7);
    }

    #[test]
    fn a_bad_url_is_refused_without_its_password() {
        for (url, why) in [
            ("mysql://ann:sesame@db", "postgres://"),
            ("postgres://ann:open@db?sesame=1@db", "%40"),
            ("postgres://db?password=sesame@1", "%40"),
            ("postgres://ann:sesame/games", "port"),
            ("postgres://ann:sesame@db?sslmode=sure", "verify-full"),
            ("postgres://ann:sesame@db?colour=red", "colour"),
        ] {
            let refusal = read(url).unwrap_err();
            assert!(refusal.contains(why) && !refusal.contains("sesame"), "{url}: {refusal}");
        }
    }
}
