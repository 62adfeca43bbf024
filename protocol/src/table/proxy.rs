//! Proxy seats: the host enters the moves of somebody who plays elsewhere.

use super::State;
use crate::record::bytes::hash;
use crate::{Hash, MemberId};

/// What stands for a token's hash when its holder acts for a proxy. No token hashes to it.
pub fn proxy_token_hash(host_token_hash: &Hash, proxy: MemberId) -> Hash {
    hash("proxy", &[&host_token_hash.0, &proxy.0.to_be_bytes()])
}

impl State {
    /// Whether the host can act for this member. That ends when they take a key of their own.
    pub fn is_proxy(&self, id: MemberId) -> bool {
        self.member(id).is_some_and(|member| member.proxy)
    }

    pub(super) fn proxy_with(&self, token_hash: &Hash) -> Option<MemberId> {
        let host = self.member(self.host)?.credential?.token_hash;
        let mut proxies = self.present().filter(|(_, member)| member.proxy).map(|(id, _)| id);
        proxies.find(|&id| proxy_token_hash(&host, id) == *token_hash)
    }
}
