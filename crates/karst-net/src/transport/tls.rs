//! QUIC's settings.

use std::sync::Arc;
use std::time::Duration;

use karst_core::{Error, Result};
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn_proto::rustls::crypto::{self, CryptoProvider};
use quinn_proto::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn_proto::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn_proto::{ClientConfig, EndpointConfig, ServerConfig, TransportConfig};

/// One who is silent for so long has gone.
pub const SILENCE: Duration = Duration::from_secs(6);
const PROTOCOL_NAME: &[u8] = b"karst";

/// Takes any certificate whose key the server holds. `Identity::token_for` then says whether it is the right one,
/// before anything is sent.
#[derive(Debug)]
struct HoldsItsKey(Arc<CryptoProvider>);

type Checked<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for HoldsItsKey {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Checked<ServerCertVerified> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        crypto::verify_tls13_signature(
            message,
            certificate,
            signed,
            &self.0.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}

#[expect(
    deprecated,
    reason = "it lacks only post-quantum key exchange, and the other provider needs CMake to build"
)]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(format!("encryption cannot be set up: {error}"))
}

pub fn endpoint() -> Arc<EndpointConfig> {
    let mut own = EndpointConfig::default();
    // That bit tells its packets from the others.
    own.grease_quic_bit(false);
    Arc::new(own)
}

fn transport(window_bytes: u32) -> Arc<TransportConfig> {
    let mut own = TransportConfig::default();
    own.max_concurrent_bidi_streams(0u8.into())
        .max_concurrent_uni_streams(1u8.into())
        .stream_receive_window(window_bytes.into())
        .receive_window(window_bytes.into())
        .send_window(256 << 10)
        .max_idle_timeout(SILENCE.try_into().ok())
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .initial_rtt(Duration::from_millis(80))
        .mtu_discovery_config(None)
        .datagram_receive_buffer_size(Some(window_bytes as usize))
        .datagram_send_buffer_size(32 << 10)
        .congestion_controller_factory(Arc::new(super::congestion::Factory));
    Arc::new(own)
}

pub fn server(certificate: Vec<u8>, key: Vec<u8>) -> Result<ServerConfig> {
    let builder = rustls::ServerConfig::builder_with_provider(provider());
    let builder =
        builder.with_protocol_versions(&[&rustls::version::TLS13]).map_err(failed)?.with_no_client_auth();
    let mut tls = builder
        .with_single_cert(vec![certificate.into()], PrivatePkcs8KeyDer::from(key).into())
        .map_err(failed)?;
    tls.alpn_protocols = vec![PROTOCOL_NAME.into()];
    let mut own = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).map_err(failed)?));
    // A client that could move its connection could aim it at a stranger.
    own.transport_config(transport(64 << 10)).migration(false);
    Ok(own)
}

pub fn client() -> Result<ClientConfig> {
    let provider = provider();
    let builder = rustls::ClientConfig::builder_with_provider(Arc::clone(&provider));
    let builder = builder.with_protocol_versions(&[&rustls::version::TLS13]).map_err(failed)?.dangerous();
    let mut tls =
        builder.with_custom_certificate_verifier(Arc::new(HoldsItsKey(provider))).with_no_client_auth();
    tls.alpn_protocols = vec![PROTOCOL_NAME.into()];
    let mut own = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).map_err(failed)?));
    own.transport_config(transport(4 << 20));
    Ok(own)
}
