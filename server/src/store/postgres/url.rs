//! Reading `--database`. No message from here quotes the URL, which may hold a password.

use std::path::Path;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};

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

#[derive(Debug)]
pub(super) struct Target {
    /// One for each host.
    pub configs: Vec<Config>,
    /// The mode for a second try, after a host has turned down the first.
    pub fallback: Option<SslMode>,
    pub trust: Trust,
}

/// libpq's variables, for what the URL leaves out.
const VARIABLES: [(&str, &str); 4] = [
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
];
/// Those that make libpq stricter, and do nothing here.
const UNSUPPORTED: [&str; 6] = [
    "PGSSLCRL",
    "PGSSLCRLDIR",
    "PGSSLCERT",
    "PGSSLMINPROTOCOLVERSION",
    "PGREQUIREAUTH",
    "PGREQUIREPEER",
];

/// tokio-postgres lacks variables, `sslrootcert` and half the modes, so those are read here.
pub(super) fn read(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Target, String> {
    let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
    let url = url.trim();
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        return Err("its URL must begin with postgres://".into());
    }
    let (login, rest) = url.split_at(url.find('@').unwrap_or(0));
    if rest.matches('@').count() > 1 || login.contains("password=") {
        return Err("an @ in its password must be written %40".into());
    }
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let mut others: Vec<String> =
        query.split('&').filter(|pair| !pair.is_empty()).map(String::from).collect();
    let [mode, roots, binding, timeout] = VARIABLES.map(|(key, name)| {
        let start = format!("{key}=");
        let given = others.iter().rev().find_map(|pair| pair.strip_prefix(&start));
        let given = given.map(|value| percent_decode_str(value).decode_utf8_lossy().into_owned());
        others.retain(|pair| !pair.starts_with(&start));
        given.filter(|value| !value.is_empty()).or_else(|| variable(name))
    });
    others.extend(binding.map(|binding| format!("channel_binding={binding}")));
    // So that a name's second address gets its turn.
    others.push(format!("connect_timeout={}", timeout.as_deref().unwrap_or("1")));
    let mut config: Config =
        format!("{login}{place}?{}", others.join("&")).parse().map_err(|e| describe(&e))?;
    if let (None, Some(password)) = (config.get_password(), variable("PGPASSWORD")) {
        config.password(password);
    }

    let in_home = |name: &str| {
        let path = format!("{}/.postgresql/{name}", variable("HOME")?);
        Path::new(&path).exists().then_some(path)
    };
    let unsupported = UNSUPPORTED.into_iter().filter(|name| variable(name).is_some());
    for setting in unsupported.map(String::from).chain(in_home("root.crl")) {
        tracing::warn!(setting, "libpq would use this, but Rollbook does not");
    }
    let is_required = variable("PGREQUIRESSL").is_some_and(|value| value.starts_with('1'));
    let mode = mode.as_deref().map_or(if is_required { "require" } else { "prefer" }, str::trim);
    let (first, fallback, trust) = tls(mode, roots.or_else(|| in_home("root.crt")))?;
    Ok(Target { configs: by_host(config.ssl_mode(first))?, fallback, trust })
}

/// The mode to try first, the one to fall back on, and what a certificate must show.
fn tls(mode: &str, roots: Option<String>) -> Result<(SslMode, Option<SslMode>, Trust), String> {
    use SslMode::{Disable, Prefer, Require};
    let is_system = roots.as_deref() == Some("system");
    let trust = match (roots, mode == "verify-full") {
        _ if is_system => Trust::Signed { roots: None, for_this_host: true },
        (None, false) => Trust::Anything,
        (roots, for_this_host) => Trust::Signed { roots, for_this_host },
    };
    Ok(match mode {
        "disable" => (Disable, None, Trust::Anything),
        // Anybody can get a certificate from one of the system's roots, so only its name counts.
        "allow" | "prefer" if is_system => (Require, None, trust),
        "allow" => (Disable, Some(Prefer), trust),
        "prefer" => (Prefer, Some(Disable), trust),
        "verify-ca" if trust == Trust::Anything => {
            return Err("sslmode=verify-ca needs a root certificate: sslrootcert=FILE".into());
        }
        "require" | "verify-ca" | "verify-full" => (Require, None, trust),
        _ => {
            return Err("sslmode, or PGSSLMODE, must be disable, allow, prefer, require, \
                verify-ca or verify-full"
                .into());
        }
    })
}

/// tokio-postgres would try the hosts in turn, and wait for ever on one that accepts and hangs.
fn by_host(all: &Config) -> Result<Vec<Config>, String> {
    let (hosts, addresses, ports) = (all.get_hosts(), all.get_hostaddrs(), all.get_ports());
    let count = hosts.len().max(addresses.len());
    if count == 0 {
        return Err("its URL names no host".into());
    }
    let fits = |length: usize| length == 0 || length == count;
    if !fits(hosts.len()) || !fits(addresses.len()) || !(fits(ports.len()) || ports.len() == 1) {
        return Err("its URL has unequal numbers of hosts, addresses and ports".into());
    }
    let one = |index: usize| {
        let mut config = without_hosts(all);
        config.port(*ports.get(index).or(ports.first()).unwrap_or(&5432));
        match hosts.get(index) {
            Some(Host::Tcp(name)) => config.host(name),
            Some(Host::Unix(path)) if addresses.is_empty() => {
                config.host_path(path).ssl_mode(SslMode::Disable)
            }
            _ => config.host(addresses[index].to_string()),
        };
        addresses.get(index).map(|&address| config.hostaddr(address));
        config
    };
    Ok((0..count).map(one).collect())
}

fn without_hosts(all: &Config) -> Config {
    let mut config = Config::new();
    config
        .application_name(all.get_application_name().unwrap_or("rollbook"))
        .target_session_attrs(TargetSessionAttrs::ReadWrite)
        .ssl_mode(all.get_ssl_mode())
        .ssl_negotiation(all.get_ssl_negotiation())
        .channel_binding(all.get_channel_binding())
        .keepalives(all.get_keepalives())
        .keepalives_idle(all.get_keepalives_idle());
    all.get_user().map(|user| config.user(user));
    all.get_password().map(|password| config.password(password));
    all.get_dbname().map(|name| config.dbname(name));
    all.get_options().map(|options| config.options(options));
    all.get_connect_timeout().map(|&time| config.connect_timeout(time));
    all.get_tcp_user_timeout().map(|&time| config.tcp_user_timeout(time));
    all.get_keepalives_interval().map(|time| config.keepalives_interval(time));
    all.get_keepalives_retries().map(|count| config.keepalives_retries(count));
    config
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tls_settings_are_taken_out_and_the_rest_is_kept() {
        let url = " postgres://ann:a?b%40c@one,two:6432/games?sslmode=verify-full\
            &connect_timeout=7&sslrootcert=/my%20ca.pem\n";
        let Target { configs, trust, .. } = read(url, |_| None).unwrap();
        assert_eq!(trust, Trust::Signed { roots: Some("/my ca.pem".into()), for_this_host: true });
        assert_eq!(configs.len(), 2);
        for (config, (host, port)) in configs.iter().zip([("one", 5432), ("two", 6432)]) {
            assert_eq!(config.get_hosts(), [Host::Tcp(host.into())]);
            assert_eq!(config.get_ssl_mode(), SslMode::Require);
            assert_eq!(config.get_password(), Some(b"a?b@c".as_slice()));
            assert_eq!((config.get_ports(), config.get_dbname()), (&[port][..], Some("games")));
            assert_eq!(config.get_connect_timeout().unwrap().as_secs(), 7);
        }
    }

    #[test]
    fn variables_fill_in_what_the_url_leaves_out() {
        let mode = |url: &str, name: &str, value: &str| {
            let target = read(url, |asked| (asked == name).then(|| value.into()));
            target.map(|target| (target.configs[0].get_ssl_mode(), target.fallback))
        };
        let (required, plain) = (Ok((SslMode::Require, None)), Ok((SslMode::Disable, None)));
        assert_eq!(mode("postgres://db", "PGSSLMODE", "require"), required);
        assert_eq!(mode("postgres://db", "PGREQUIRESSL", "1"), required);
        assert_eq!(mode("postgres://db", "PGSSLROOTCERT", "system"), required);
        assert_eq!(mode("postgres://db?sslmode=disable", "PGSSLMODE", "require"), plain);
        assert_eq!(mode("postgres://%2Frun%2Fpostgresql", "PGSSLMODE", "require"), plain);
        assert_eq!(mode("postgres://db", "PGSSLMODE", "").unwrap().0, SslMode::Prefer);
        assert!(mode("postgres://db", "PGSSLMODE", "on").unwrap_err().contains("PGSSLMODE"));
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
            let refusal = read(url, |_| None).unwrap_err();
            assert!(refusal.contains(why) && !refusal.contains("sesame"), "{url}: {refusal}");
        }
    }
}
