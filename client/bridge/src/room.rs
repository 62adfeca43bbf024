//! A channel's Rollbook room, which the bridge founds and owns, and its accounts as members.

use rollbook_client::{Error, RoomClient, RoomLink};
use rollbook_protocol::record::Signer;
use rollbook_protocol::room::{Action, Presence, Role, SignedText};
use rollbook_protocol::room_view::{RoomMemberView, RoomQuery, RoomView};
use rollbook_protocol::{Name, RefusalKind, RoomCode, limits, text};

use crate::chat::Account;
use crate::context::{Context, is_not_found, refused};

const STANDINGS: usize = 10;
/// How many members can have one name in the chat. The later ones are numbered.
const NAMESAKES: usize = 20;

pub(crate) struct Room<'a> {
    context: &'a Context,
    channel: &'a str,
    client: RoomClient,
}

fn founding(context: &Context, channel: &str) -> SignedText {
    let known = context.settings.channels.iter().find(|known| known.id == channel);
    let name = text::one_line(known.map_or(channel, |known| &known.name));
    let owner = Signer::new(&context.keys.owner(channel));
    SignedText::sign(&owner, context.keys.founding_id(channel), None, &Action::Found { name })
}

/// The `nth` name, from 1, to try for somebody whom the chat calls this.
fn name_for(shown: &str, nth: usize) -> Result<Name, String> {
    let plain = text::one_line(&shown.replace([',', '，', '、'], " "));
    let short: String = plain.chars().take(limits::NAME_CHARS).collect();
    let is_usable = short.parse::<Name>().is_ok_and(|name| !name.is_reserved());
    let plain = if is_usable { plain } else { format!("Player {plain}") };
    let number = if nth > 1 { format!(" {nth}") } else { String::new() };
    let kept: String = plain.chars().take(limits::NAME_CHARS - number.len()).collect();
    format!("{kept}{number}").parse()
}

impl<'a> Room<'a> {
    pub fn code(context: &Context, channel: &str) -> RoomCode {
        founding(context, channel).room_code()
    }

    /// Founds it if the server does not have it.
    pub async fn enter(context: &'a Context, channel: &'a str) -> Result<Self, Error> {
        let (act, server) = (founding(context, channel), &context.settings.server);
        let mut client = RoomClient::open(&context.home, server, act.room_code()).await?;
        match client.holder(&context.keys.owner(channel)).await {
            Err(error) if is_not_found(&error) => {
                client.found_by(act, context.create_key()).await?
            }
            known => drop(known?),
        }
        Ok(Self { context, channel, client })
    }

    pub fn link(&self) -> RoomLink {
        self.client.link()
    }

    pub fn owners_link(&self) -> RoomLink {
        RoomLink { key: Some(self.context.keys.owner(self.channel)), ..self.link() }
    }

    /// The account's member, who joins now if need be, under no name like one of `taken`. Their
    /// name stays when the chat's changes.
    pub async fn member(
        &mut self,
        account: &Account,
        taken: &[Name],
    ) -> Result<RoomMemberView, Error> {
        let key = self.context.keys.member(self.channel, &account.id);
        let is_free =
            |name: &Name| taken.iter().all(|it| !text::look_alike(it.as_str(), name.as_str()));
        let names: Vec<Name> = match self.client.holder(&key).await? {
            Some(member) if member.presence == Presence::Present => return Ok(member),
            Some(member) => vec![member.name],
            None => (1..=NAMESAKES)
                .filter_map(|nth| name_for(&account.name, nth).ok())
                .filter(is_free)
                .collect(),
        };
        let mut joined = Ok(0);
        for name in names {
            joined = self.client.act(&key, &Action::Join { name, key: None }).await;
            if !matches!(&joined, Err(Error::Refused(why)) if why.kind == RefusalKind::Illegal) {
                break;
            }
        }
        match self.client.holder(&key).await? {
            Some(member) if member.presence == Presence::Present => Ok(member),
            _ => Err(joined.err().unwrap_or_else(|| refused("The room cannot use your name."))),
        }
    }

    /// The same, for somebody whom the chat trusts to open a table.
    pub async fn host(&mut self, account: &Account) -> Result<(), Error> {
        let member = self.member(account, &[]).await?;
        if !member.may_host {
            let promotion = Action::SetRole { member: member.id, role: Role::Host };
            self.client.act(&self.context.keys.owner(self.channel), &promotion).await?;
        }
        Ok(())
    }

    /// The top of the standings, and the latest games.
    pub async fn standings(&mut self) -> Result<RoomView, Error> {
        self.client.view(RoomQuery { take: Some(STANDINGS), ..RoomQuery::default() }).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_in_a_chat_gives_one_that_a_table_takes() {
        let long = "é".repeat(40);
        for (shown, nth, name) in [
            ("Ann", 1, "Ann"),
            ("Ann", 2, "Ann 2"),
            ("Lee,  Ann\n", 1, "Lee Ann"),
            ("\u{200b}", 1, "Player"),
            ("HOST", 1, "Player HOST"),
            ("Bot 1", 1, "Player Bot 1"),
            (&long, 12, &format!("{} 12", "é".repeat(29))),
        ] {
            assert_eq!(name_for(shown, nth).unwrap().as_str(), name);
        }
    }
}
