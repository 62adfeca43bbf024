//! TLS to the database, as strict as `sslmode` asks.

mod certificates;

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};
use x509_cert::Certificate;
use x509_cert::der::Decode;

use super::url::Trust;

pub(super) fn config(trust: Trust) -> Result<ClientConfig, String> {
    let provider = crate::cryptography::provider();
    let (roots, for_this_host) = match trust {
        Trust::Anything => (None, false),
        Trust::Signed { roots, for_this_host } => (Some(read_roots(roots)?), for_this_host),
    };
    let algorithms = provider.signature_verification_algorithms;
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| error.to_string())?;
    let verifier = Arc::new(Verifier { roots, for_this_host, algorithms });
    let mut config =
        builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth();
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    Ok(config)
}

#[derive(Debug)]
struct Roots {
    store: RootCertStore,
    /// The same again, if the operator chose them. The system's are held to the web's rules.
    chosen: Vec<Certificate>,
}

fn parsed(certificates: &[CertificateDer]) -> Vec<Certificate> {
    certificates.iter().filter_map(|der| Certificate::from_der(der).ok()).collect()
}

fn read_roots(file: Option<String>) -> Result<Roots, String> {
    let certificates: Vec<CertificateDer> = match &file {
        Some(file) => CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .map_err(|error| format!("cannot read the root certificate {file}: {error}"))?,
        None => rustls_native_certs::load_native_certs().certs,
    };
    let chosen = if file.is_some() { parsed(&certificates) } else { Vec::new() };
    let mut store = RootCertStore::empty();
    if store.add_parsable_certificates(certificates).0 == 0 && chosen.is_empty() {
        return Err(format!("{} has no root certificate", file.as_deref().unwrap_or("the system")));
    }
    Ok(Roots { store, chosen })
}

#[derive(Debug)]
struct Verifier {
    roots: Option<Roots>,
    for_this_host: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    /// For a certificate that rustls cannot read, which is one of version 1.
    fn verify_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let leaf = Certificate::from_der(certificate).or(Err(CertificateError::BadEncoding))?;
        let schemes = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        schemes
            .flat_map(|(_, algorithms)| algorithms.iter())
            .any(|it| certificates::has_signed(&leaf, *it, message, signed.signature()))
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        host: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(Roots { store, chosen }) = &self.roots else {
            return Ok(ServerCertVerified::assertion());
        };
        let all = self.algorithms.all;
        let by_web_rules = ParsedCertificate::try_from(certificate).and_then(|leaf| {
            verify_server_cert_signed_by_trust_anchor(&leaf, store, intermediates, now, all)?;
            if self.for_this_host { verify_server_name(&leaf, host) } else { Ok(()) }
        });
        match by_web_rules {
            Ok(()) => return Ok(ServerCertVerified::assertion()),
            Err(_) if !chosen.is_empty() => {}
            Err(Error::InvalidCertificate(
                CertificateError::UnknownIssuer | CertificateError::Other(_),
            )) => {
                let why = "the system does not trust its certificate. Name the root with sslrootcert=FILE";
                return Err(Error::General(why.into()));
            }
            Err(error) => return Err(error),
        }
        let leaf = Certificate::from_der(certificate).or(Err(CertificateError::BadEncoding))?;
        certificates::check_chain(&leaf, &parsed(intermediates), chosen, now, all)?;
        if self.for_this_host {
            certificates::check_name(&leaf, host)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match ParsedCertificate::try_from(certificate) {
            Ok(_) => crypto::verify_tls12_signature(message, certificate, signed, &self.algorithms),
            Err(_) => self.verify_signature(message, certificate, signed),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match ParsedCertificate::try_from(certificate) {
            Ok(_) => crypto::verify_tls13_signature(message, certificate, signed, &self.algorithms),
            Err(_) => self.verify_signature(message, certificate, signed),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
