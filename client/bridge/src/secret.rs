//! Passwords and tokens, which come from the environment.

use std::fmt;

use anyhow::{Context, Result};

/// It cannot be printed by accident.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn from_env(variable: &str) -> Result<Self> {
        let value = std::env::var(variable).ok().map(|value| value.trim().to_owned());
        let value = value.filter(|value| !value.is_empty());
        value.map(Self).with_context(|| format!("Set {variable} in the bridge's environment."))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("(secret)")
    }
}
