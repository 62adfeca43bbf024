//! The cryptography under every TLS connection that we set up ourselves.

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is simple to build")]
pub(crate) fn provider() -> std::sync::Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}
