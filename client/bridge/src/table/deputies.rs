//! Those whom the chat trusts, when they act for a table's host.

use rollbook_client::Error;
use rollbook_protocol::game::Move;
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::view::View;
use tokio::task::spawn_local;

use super::{Errand, Table};
use crate::chat::To;
use crate::context::refused;
use crate::keys::fingerprint;
use crate::wording::{plain, shorten};

/// The host's view, for somebody else whom the chat trusts: the host's commands, the rulings if
/// they may have those, and none of the host's own moves or secrets.
pub(super) fn for_a_deputy(mut view: View, may_rule: bool) -> View {
    if let Some(you) = &mut view.you {
        you.commands
            .retain(|verb| TableVerb::named(&verb.name).is_some_and(TableVerb::is_for_host));
        you.question.take_if(|_| !(may_rule && you.referee));
        you.secrets.clear();
        you.your_move = false;
    }
    view
}

impl Table {
    /// The host's account, and as much of its view as this errand's sender may use.
    pub(super) async fn deputys_view(
        &mut self,
        errand: &Errand,
    ) -> Result<Option<(String, View)>, Error> {
        let account = &errand.account.id;
        let Some(host) = self.host().filter(|host| errand.is_trusted && host != account) else {
            return Ok(None);
        };
        let view = self.look(&host).await?.view;
        // Nobody rules on a game that they are in, or may yet be in.
        Ok(Some((host, for_a_deputy(view, self.member(account).is_none()))))
    }

    /// Whether the account has a seat in a game that has started.
    pub(super) fn plays(&self, account: &str) -> bool {
        self.member(account).and_then(|member| self.follower.state().seat_of(member)).is_some()
    }

    /// The table holds a host who plays to this, but knows nothing of deputies.
    pub(super) fn check_players_command(&self, words: &Move) -> Result<(), Error> {
        let halfway = self.view().timer.halfway();
        if TableVerb::of(words) == Some(TableVerb::Force) && self.follower.now() < halfway {
            return Err(refused("A player cannot force a deadline before half of it has run."));
        }
        Ok(())
    }

    /// The record has only the host's name for it, and rivals should know whose it was.
    pub(super) fn tell_of_deputy(&self, errand: &Errand, words: &str) {
        let (name, words) = (&errand.account.name, shorten(words, 100));
        let message = plain(format!("{name}, who is playing, acts for the host: {words}"));
        let key = fingerprint(&[&errand.id.to_string(), "deputy"], 12);
        let sent = self.shared.sender.send(key, &self.kept.channel, To::Channel(None), message);
        spawn_local(async move { drop(sent.await) });
    }
}
