//! Acting as somebody whose moves the host enters.

use super::Failure;
use super::args::Proxy;
use super::context::quoted;
use crate::Session;

impl Proxy {
    /// Becomes the proxy, if one was named. It gives what a later command must add to do the same.
    pub async fn take_up(&self, session: &mut Session) -> Result<String, Failure> {
        let Some(typed) = &self.proxy else { return Ok(String::new()) };
        let member = session.view().table.find_member(typed)?.clone();
        session.act_for(Some(member.id))?;
        session.catch_up().await?;
        Ok(format!(" --as {}", quoted(member.name.as_str())))
    }
}
