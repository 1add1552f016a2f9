//! The person's own certificate. One that is renewed on disk is taken up with the next connection.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use sayso_model::{Error, Result, text};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

const LONGEST_FILE: u64 = 1 << 20;

#[derive(Clone, PartialEq)]
pub struct Files {
    pub chain: PathBuf,
    pub key: PathBuf,
}

pub struct Certificate {
    files: Files,
    read_when: [Option<SystemTime>; 2],
    acceptor: TlsAcceptor,
}

impl Certificate {
    pub fn load(files: Files) -> Result<Self> {
        Ok(Self { read_when: files.changed_at(), acceptor: files.acceptor()?, files })
    }

    pub fn acceptor(&mut self) -> TlsAcceptor {
        let changed_at = self.files.changed_at();
        if std::mem::replace(&mut self.read_when, changed_at) != changed_at {
            // Between the two files of a renewal, they do not match.
            match self.files.acceptor() {
                Ok(renewed) => self.acceptor = renewed,
                Err(error) => tracing::warn!(%error, "keeping the certificate that was read before"),
            }
        }
        self.acceptor.clone()
    }
}

impl Files {
    fn changed_at(&self) -> [Option<SystemTime>; 2] {
        [&self.chain, &self.key].map(|path| fs::metadata(path).and_then(|file| file.modified()).ok())
    }

    fn acceptor(&self) -> Result<TlsAcceptor> {
        let (chain_file, key_file) = (self.chain.display(), self.key.display());
        let chain: Option<Vec<_>> = CertificateDer::pem_slice_iter(&read(&self.chain)?).map(Result::ok).collect();
        let chain = chain
            .filter(|chain| !chain.is_empty())
            .ok_or_else(|| Error::invalid(format!("{chain_file} holds no certificate in PEM format")))?;
        // The parser's own message can quote the key.
        let key = PrivateKeyDer::from_pem_slice(&read(&self.key)?).map_err(|_| {
            Error::invalid(format!(
                "{key_file} holds no unencrypted private key in PEM format. Check phone.private_key"
            ))
        })?;
        let config = ServerConfig::builder_with_provider(Arc::new(sayso_http::crypto()))
            .with_safe_default_protocol_versions()
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|error| {
                Error::invalid(format!("{chain_file} cannot be used with the key in {key_file}: {error}"))
            })?;
        Ok(Arc::new(config).into())
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause: String| Error::invalid(format!("Cannot read {}: {cause}", path.display()));
    let bytes = fs::metadata(path).and_then(|file| match file.is_file() && file.len() <= LONGEST_FILE {
        true => fs::read(path),
        false => Err(std::io::Error::other("it is not a PEM file")),
    });
    let text = text::decode_file(bytes.map_err(|error| unreadable(error.to_string()))?)
        .map_err(|_| unreadable("it is not a PEM file".to_owned()))?;
    Ok(text.lines().flat_map(|line| line.trim().bytes().chain([b'\n'])).collect())
}
