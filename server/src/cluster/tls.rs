//! A connection between two nodes: HTTP, upgraded to TLS 1.3 in which both ends prove that they
//! have the cluster's secret. That makes it private and keeps it from being replayed.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use rollbook_protocol::SecretKey;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{AlwaysResolvesClientRawPublicKeys, Resumption};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::server::AlwaysResolvesServerRawPublicKeys;
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::CertifiedKey;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, DistinguishedName, Error, ServerConfig,
    SignatureScheme, version::TLS13,
};
use sha2::{Digest, Sha256};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::{TlsAcceptor, TlsConnector, client, server};

pub(crate) const PATH: &str = "/relay";
pub(crate) const UPGRADE: &str = "rollbook-relay-1";
/// What comes before an Ed25519 secret key in PKCS #8 (RFC 8410).
const PKCS8: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";

pub(super) type Dialled = client::TlsStream<TcpStream>;

pub(crate) struct PeerTls {
    connector: TlsConnector,
    acceptor: TlsAcceptor,
    last_unreachable: AtomicI64,
}

impl PeerTls {
    /// The key pair is derived from the one that signs receipts, which then signs nothing else.
    pub fn new(server_key: &SecretKey) -> Self {
        let secret = Sha256::digest([b"rollbook/1/relay\0".as_slice(), &server_key.0].concat());
        Self::with_secret(&secret).expect("ring has Ed25519 and TLS 1.3")
    }

    fn with_secret(secret: &[u8]) -> Result<Self, Error> {
        let provider = crate::cryptography::provider();
        let pkcs8 = PrivatePkcs8KeyDer::from([PKCS8, secret].concat());
        let key = provider.key_provider.load_private_key(pkcs8.into())?;
        let public = key.public_key().ok_or(Error::NoCertificatesPresented)?.to_vec();
        let own = Arc::new(CertifiedKey::new(vec![public.clone().into()], key));
        let algorithms = provider.signature_verification_algorithms;
        let same_key = Arc::new(SameKey { public, algorithms });

        let mut client = ClientConfig::builder_with_provider(provider.clone())
            .with_protocol_versions(&[&TLS13])?
            .dangerous()
            .with_custom_certificate_verifier(same_key.clone())
            .with_client_cert_resolver(Arc::new(AlwaysResolvesClientRawPublicKeys::new(
                own.clone(),
            )));
        client.resumption = Resumption::disabled();
        let mut server = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&TLS13])?
            .with_client_cert_verifier(same_key)
            .with_cert_resolver(Arc::new(AlwaysResolvesServerRawPublicKeys::new(own)));
        server.send_tls13_tickets = 0;
        Ok(Self {
            connector: Arc::new(client).into(),
            acceptor: Arc::new(server).into(),
            last_unreachable: AtomicI64::new(0),
        })
    }

    /// Whether this lease is another than the last one that could not be reached.
    pub(super) fn is_news(&self, unreachable: i64) -> bool {
        self.last_unreachable.swap(unreachable, Relaxed) != unreachable
    }

    pub(super) async fn dial(&self, address: &str) -> io::Result<Dialled> {
        let mut stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let request = format!(
            "GET {PATH} HTTP/1.1\r\nhost: {address}\r\nconnection: upgrade\r\nupgrade: {UPGRADE}\r\n\r\n"
        );
        stream.write_all(request.as_bytes()).await?;
        // The other end says nothing after its headers until we begin the handshake.
        let mut head = Vec::with_capacity(1024);
        while !head.ends_with(b"\r\n\r\n") && head.len() < 8192 {
            if stream.read_buf(&mut head).await? == 0
                || !b"HTTP/1.1 101".starts_with(&head[..head.len().min(12)])
            {
                return Err(io::Error::other("it is full, or no node of this cluster"));
            }
        }
        self.connect(stream).await
    }

    async fn connect<S>(&self, stream: S) -> io::Result<client::TlsStream<S>>
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        let name = ServerName::try_from("rollbook").map_err(io::Error::other)?;
        self.connector.connect(name, stream).await
    }

    pub(super) async fn accept<S>(&self, stream: S) -> io::Result<server::TlsStream<S>>
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        self.acceptor.accept(stream).await
    }
}

/// Accepts only a peer whose raw public key (RFC 7250) is our own.
#[derive(Debug)]
struct SameKey {
    public: Vec<u8>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl SameKey {
    fn check(&self, offered: &[u8]) -> Result<(), Error> {
        (offered == self.public).then_some(()).ok_or(CertificateError::UnknownIssuer.into())
    }
}

/// The methods that the verifiers of both ends have in common.
macro_rules! signed_by_the_same_key {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            Err(CertificateError::BadSignature.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            _: &CertificateDer,
            signed: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            let key = self.public.as_slice().into();
            crypto::verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SignatureScheme::ED25519]
        }

        fn requires_raw_public_keys(&self) -> bool {
            true
        }
    };
}

impl ServerCertVerifier for SameKey {
    fn verify_server_cert(
        &self,
        offered: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.check(offered).map(|()| ServerCertVerified::assertion())
    }

    signed_by_the_same_key!();
}

impl ClientCertVerifier for SameKey {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        offered: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.check(offered).map(|()| ClientCertVerified::assertion())
    }

    signed_by_the_same_key!();
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the caller and the called each accept the other.
    async fn meet(caller: &PeerTls, called: &PeerTls) -> (bool, bool) {
        let (near, far) = tokio::io::duplex(1 << 16);
        let (near, far) = tokio::join!(caller.connect(near), called.accept(far));
        (near.is_ok(), far.is_ok())
    }

    #[tokio::test]
    async fn only_nodes_with_the_same_key_get_through() {
        let [ours, twin, other] = [1, 1, 2].map(|byte| PeerTls::new(&SecretKey([byte; 32])));
        assert_eq!(meet(&ours, &twin).await, (true, true));
        assert_eq!(meet(&ours, &other).await, (false, false));

        // A caller who accepts us, but has only a key of their own to show.
        let mut config = ClientConfig::clone(ours.connector.config());
        config.client_auth_cert_resolver =
            other.connector.config().client_auth_cert_resolver.clone();
        let stranger = PeerTls { connector: Arc::new(config).into(), ..other };
        assert!(!meet(&stranger, &ours).await.1);
    }
}
