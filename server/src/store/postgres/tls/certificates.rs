//! Checking the certificates that libpq accepts and the web's rules do not: X.509 version 1,
//! self-signed as a CA, or named only by a common name. PostgreSQL's manual makes all three.

use rustls::CertificateError;
use rustls::pki_types::{ServerName, SignatureVerificationAlgorithm, UnixTime};
use x509_cert::der::Encode;
use x509_cert::der::oid::db::{rfc4519::CN, rfc5280::ID_KP_SERVER_AUTH};
use x509_cert::der::oid::{AssociatedOid, ObjectIdentifier};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    BasicConstraints, ExtendedKeyUsage, KeyUsage, NameConstraints, SubjectAltName,
};
use x509_cert::spki::AlgorithmIdentifierOwned;
use x509_cert::{Certificate, Version};

type Algorithms<'a> = &'a [&'static dyn SignatureVerificationAlgorithm];

const LONGEST_CHAIN: u8 = 8;
const UNDERSTOOD: [ObjectIdentifier; 4] =
    [BasicConstraints::OID, KeyUsage::OID, ExtendedKeyUsage::OID, SubjectAltName::OID];

/// Checks that `leaf` is one of the roots, or that one signed it, perhaps through `offered`.
pub(super) fn check_chain(
    leaf: &Certificate,
    offered: &[Certificate],
    roots: &[Certificate],
    now: UnixTime,
    algorithms: Algorithms,
) -> Result<(), CertificateError> {
    check_usable(leaf, now)?;
    let mut current = leaf;
    for below in 0..LONGEST_CHAIN {
        let vouches = |issuer: &Certificate, is_root| {
            issuer != current
                && check_usable(issuer, now).is_ok()
                && may_issue(issuer, below, is_root)
                && has_issued(issuer, current, algorithms)
        };
        if roots.iter().any(|root| root == current || vouches(root, true)) {
            return Ok(());
        }
        let issuer = offered.iter().find(|issuer| vouches(issuer, false));
        current = issuer.ok_or(CertificateError::UnknownIssuer)?;
    }
    Err(CertificateError::UnknownIssuer)
}

/// A restriction that is not checked here, such as a name constraint, refuses the certificate.
fn check_usable(certificate: &Certificate, now: UnixTime) -> Result<(), CertificateError> {
    let signed = &certificate.tbs_certificate;
    let has_unchecked = signed.extensions.iter().flatten().any(|extension| {
        extension.extn_id == NameConstraints::OID
            || (extension.critical && !UNDERSTOOD.contains(&extension.extn_id))
    });
    let is_for_servers = signed
        .get::<ExtendedKeyUsage>()
        .is_ok_and(|found| found.is_none_or(|(_, uses)| uses.0.contains(&ID_KP_SERVER_AUTH)));
    if now.as_secs() < signed.validity.not_before.to_unix_duration().as_secs() {
        Err(CertificateError::NotValidYet)
    } else if now.as_secs() > signed.validity.not_after.to_unix_duration().as_secs() {
        Err(CertificateError::Expired)
    } else if has_unchecked {
        Err(CertificateError::UnhandledCriticalExtension)
    } else if !is_for_servers {
        Err(CertificateError::InvalidPurpose)
    } else {
        Ok(())
    }
}

/// `below` counts the CAs between it and the leaf.
fn may_issue(issuer: &Certificate, below: u8, is_root: bool) -> bool {
    let signed = &issuer.tbs_certificate;
    let is_ca = match signed.get::<BasicConstraints>() {
        Ok(Some((_, basic))) => {
            basic.ca && basic.path_len_constraint.is_none_or(|most| below <= most)
        }
        // Version 1 cannot say so, and is believed only of a self-signed root.
        Ok(None) => is_root && signed.version == Version::V1 && signed.issuer == signed.subject,
        Err(_) => false,
    };
    let usage = signed.get::<KeyUsage>();
    is_ca && usage.is_ok_and(|found| found.is_none_or(|(_, usage)| usage.key_cert_sign()))
}

fn has_issued(issuer: &Certificate, issued: &Certificate, algorithms: Algorithms) -> bool {
    let (Ok(message), Some(signature), Some(scheme)) = (
        issued.tbs_certificate.to_der(),
        issued.signature.as_bytes(),
        identifier(&issued.signature_algorithm),
    ) else {
        return false;
    };
    let mut fitting = algorithms.iter().filter(|it| *it.signature_alg_id() == *scheme);
    issuer.tbs_certificate.subject == issued.tbs_certificate.issuer
        && fitting.any(|algorithm| has_signed(issuer, *algorithm, &message, signature))
}

/// Whether the certificate's key made this signature.
pub(super) fn has_signed(
    certificate: &Certificate,
    algorithm: &dyn SignatureVerificationAlgorithm,
    message: &[u8],
    signature: &[u8],
) -> bool {
    let info = &certificate.tbs_certificate.subject_public_key_info;
    identifier(&info.algorithm).is_some_and(|kind| *algorithm.public_key_alg_id() == *kind)
        && (info.subject_public_key.as_bytes())
            .is_some_and(|key| algorithm.verify_signature(key, message, signature).is_ok())
}

/// As rustls writes it: without the sequence around it.
fn identifier(algorithm: &AlgorithmIdentifierOwned) -> Option<Vec<u8>> {
    Some([algorithm.oid.to_der().ok()?, algorithm.parameters.to_der().ok()?].concat())
}

/// The common name counts only if no alternative name is of the host's kind.
pub(super) fn check_name(leaf: &Certificate, host: &ServerName) -> Result<(), CertificateError> {
    let signed = &leaf.tbs_certificate;
    let alternatives = signed.get::<SubjectAltName>().map_err(|_| CertificateError::BadEncoding)?;
    let (mut names, mut addresses) = (Vec::new(), Vec::new());
    for name in alternatives.into_iter().flat_map(|(_, names)| names.0) {
        match name {
            GeneralName::DnsName(name) => names.push(name.as_str().to_owned()),
            GeneralName::IpAddress(address) => addresses.push(address.into_bytes()),
            _ => {}
        }
    }
    let address = match host {
        ServerName::IpAddress(address) => Some(match std::net::IpAddr::from(*address) {
            std::net::IpAddr::V4(address) => address.octets().to_vec(),
            std::net::IpAddr::V6(address) => address.octets().to_vec(),
        }),
        _ => None,
    };
    if if address.is_some() { addresses.is_empty() } else { names.is_empty() } {
        let mut parts = signed.subject.0.iter().flat_map(|part| part.0.iter());
        let common = parts.find(|part| part.oid == CN);
        names.extend(common.map(|part| String::from_utf8_lossy(part.value.value()).into_owned()));
    }
    if address.is_some_and(|address| addresses.contains(&address))
        || names.iter().any(|name| matches(name, &host.to_str()))
    {
        return Ok(());
    }
    Err(CertificateError::NotValidForNameContext { expected: host.to_owned(), presented: names })
}

/// A leading `*` stands for one label.
fn matches(name: &str, host: &str) -> bool {
    match name.strip_prefix("*.").zip(host.split_once('.')) {
        Some((domain, (_, rest))) => domain.eq_ignore_ascii_case(rest),
        None => name.eq_ignore_ascii_case(host),
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_wildcard_stands_for_one_label() {
        assert!(matches("*.Example.org", "db.example.org") && matches("DB", "db"));
        for host in ["example.org", "a.db.example.org", "db.example.org.uk", "dbexample.org"] {
            assert!(!matches("*.example.org", host), "{host}");
        }
    }
}
