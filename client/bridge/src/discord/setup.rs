//! Learning about the bot and its channels: for a start, and for `rollbook-bridge check`.

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;
use twilight_model::guild::Permissions;

use super::Config;
use super::api::{Api, Failure, code, field};
use super::gateway::IDENTIFIES_KEPT;
use crate::chat::Finding;

/// With the names that Discord's settings show.
const ALWAYS_NEEDED: [(Permissions, &str); 2] =
    [(Permissions::VIEW_CHANNEL, "View Channel"), (Permissions::SEND_MESSAGES, "Send Messages")];
const NEEDED_FOR_THREADS: [(Permissions, &str); 3] = [
    (Permissions::READ_MESSAGE_HISTORY, "Read Message History"),
    (Permissions::CREATE_PUBLIC_THREADS, "Create Public Threads"),
    (Permissions::SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
];

/// Who the token says that the bridge is.
pub struct Identity {
    pub user: String,
    pub application: String,
    pub gateway: String,
    name: String,
    has_endpoint: bool,
    identifies_left: Option<u64>,
}

impl Identity {
    pub async fn fetch(api: &Api) -> Result<Self, Failure> {
        let user = api.get("users/@me").await?;
        let application = api.get("applications/@me").await?;
        let gateway = api.get("gateway/bot").await?;
        let endpoint = application["interactions_endpoint_url"].as_str();
        Ok(Self {
            user: field(&user, "id")?,
            application: field(&application, "id")?,
            gateway: field(&gateway, "url")?,
            name: field(&user, "username")?,
            has_endpoint: endpoint.is_some_and(|url| !url.is_empty()),
            identifies_left: gateway["session_start_limit"]["remaining"].as_u64(),
        })
    }

    pub fn hears_commands(&self) -> Result<()> {
        if self.has_endpoint {
            bail!(
                "Discord sends this bot's commands elsewhere. Clear Interactions Endpoint URL on \
                 the application's General Information page."
            );
        }
        Ok(())
    }

    fn invitation(&self) -> String {
        let needed = ALWAYS_NEEDED.iter().chain(&NEEDED_FOR_THREADS);
        let permissions: u64 = needed.map(|(permission, _)| permission.bits()).sum();
        format!(
            "https://discord.com/oauth2/authorize?client_id={}&scope=bot+applications.commands\
             &permissions={permissions}",
            self.application
        )
    }

    /// Takes Discord's answer about a channel, and gives it back if games can be played there.
    pub fn usable(&self, id: &str, answer: Result<Value, Failure>) -> Result<Value> {
        const TEXT_VOICE_AND_ANNOUNCEMENTS: [u64; 3] = [0, 2, 5];
        let channel = answer.map_err(|failure| match failure {
            _ if failure.is(&[code::UNKNOWN_CHANNEL]) => {
                anyhow!("Discord has no channel {id}. {HOW_TO_COPY}")
            }
            _ if failure.is(&[code::MISSING_ACCESS]) => anyhow!(
                "The bot cannot see channel {id}. Give it View Channel there, or if it is not in \
                 the server yet, invite it: {}",
                self.invitation()
            ),
            _ => failure.into(),
        })?;
        if !channel["type"]
            .as_u64()
            .is_some_and(|kind| TEXT_VOICE_AND_ANNOUNCEMENTS.contains(&kind))
        {
            bail!("{id} is a thread, a forum or a category, and not a server's text channel.");
        }
        Ok(channel)
    }
}

const HOW_TO_COPY: &str =
    "Turn on Developer Mode in Discord's settings, right-click the channel, and copy its ID.";

pub fn channel_path(id: &str) -> Result<String> {
    let is_id = id.parse::<u64>().is_ok_and(|number| number.to_string() == id);
    let path = is_id.then(|| format!("channels/{id}"));
    path.with_context(|| format!("A channel's id is a long number, not {id:?}. {HOW_TO_COPY}"))
}

pub async fn check(api: &Api, config: &Config, channels: &[String]) -> Vec<Finding> {
    let identity = match Identity::fetch(api).await {
        Ok(identity) => identity,
        Err(failure) => return vec![Finding::Wrong(failure.to_string())],
    };
    let mut findings = vec![Finding::Good(format!("Discord knows the bot as {}.", identity.name))];
    findings.extend(identity.hears_commands().err().map(|why| Finding::Wrong(why.to_string())));
    if identity.identifies_left.is_some_and(|left| left <= IDENTIFIES_KEPT) {
        findings.push(Finding::Wrong(
            "The bot has logged in nearly 1,000 times today, and must wait until Discord allows \
             more. Is something restarting the bridge over and over?"
                .into(),
        ));
    }
    let mut roles = Vec::new();
    for id in channels {
        let finding = check_channel(api, config, &identity, id, &mut roles).await;
        findings.push(finding.unwrap_or_else(|why| Finding::Wrong(why.to_string())));
    }
    // With no server in sight, there is nothing to look a role up in.
    for id in config.host_roles.iter().filter(|_| !roles.is_empty()) {
        let role = roles.iter().find(|role| role["id"] == id.to_string());
        findings.push(match role.and_then(|role| role["name"].as_str()) {
            Some(name) => Finding::Good(format!("Those with the role {name} can host.")),
            None => Finding::Wrong(format!(
                "The server has no role {id}, which is in host_roles. Right-click the role in \
                 Server Settings, and copy its ID."
            )),
        });
    }
    findings
}

/// Adds its server's roles to `roles`.
async fn check_channel(
    api: &Api,
    config: &Config,
    identity: &Identity,
    id: &str,
    roles: &mut Vec<Value>,
) -> Result<Finding> {
    let channel = identity.usable(id, api.get(&channel_path(id)?).await)?;
    let path = format!("guilds/{}", field(&channel, "guild_id")?);
    let guild = api.get(&path).await?;
    let member = api.get(&format!("{path}/members/{}", identity.user)).await?;
    roles.extend(list(&guild["roles"]).cloned());

    let held = permissions(&guild, &member, &channel);
    let lacks = |needed: &[(Permissions, &str)]| {
        let lacked = needed.iter().filter(|(permission, _)| !held.contains(*permission));
        let names = lacked.map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
        Some(names).filter(|names| !names.is_empty())
    };
    let place = format!("#{} of {}", field(&channel, "name")?, field(&guild, "name")?);
    Ok(match (lacks(&ALWAYS_NEEDED), lacks(&NEEDED_FOR_THREADS).filter(|_| config.threads)) {
        (Some(names), _) => Finding::Wrong(format!("In {place}, give the bot: {names}.")),
        (None, Some(names)) => Finding::Warning(format!(
            "Tables in {place} will have no thread until you give the bot: {names}."
        )),
        (None, None) => Finding::Good(format!("The bot has its permissions in {place}.")),
    })
}

fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// A member's roles give permissions. A channel then changes them for everybody, for those roles,
/// and for the member, in that order. The role of everybody has the guild's id.
fn permissions(guild: &Value, member: &Value, channel: &Value) -> Permissions {
    let own_roles: Vec<&Value> = list(&member["roles"]).collect();
    let sum = |items: &Value, ids: &[&Value], field: &str| {
        let items = list(items).filter(|item| ids.contains(&&item["id"]));
        let bits = items.filter_map(|item| item[field].as_str()?.parse().ok());
        bits.map(Permissions::from_bits_truncate).collect::<Permissions>()
    };
    let layers: [&[&Value]; 3] = [&[&guild["id"]], &own_roles, &[&member["user"]["id"]]];
    let given = sum(&guild["roles"], &layers.concat(), "permissions");
    if given.contains(Permissions::ADMINISTRATOR) {
        return Permissions::all();
    }
    let changes = &channel["permission_overwrites"];
    layers
        .iter()
        .fold(given, |held, ids| (held - sum(changes, ids, "deny")) | sum(changes, ids, "allow"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_channel_changes_permissions_in_discords_order() {
        let held = |role: &str, changes: &[(&str, &str, &str)]| {
            let roles =
                json!([{"id": "all", "permissions": "1"}, {"id": "a", "permissions": role}]);
            let member = json!({"roles": ["a", "b"], "user": {"id": "me"}});
            let changes = changes.iter().map(|it| json!({"id": it.0, "deny": it.1, "allow": it.2}));
            let channel = json!({"permission_overwrites": changes.collect::<Value>()});
            permissions(&json!({"id": "all", "roles": roles}), &member, &channel).bits()
        };
        assert_eq!(held("2", &[("other", "3", "4")]), 3);
        assert_eq!(held("2", &[("a", "0", "1"), ("all", "3", "0"), ("b", "1", "0")]), 1);
        assert_eq!(held("2", &[("me", "4", "0"), ("a", "0", "4")]), 3);
        assert_eq!(held("8", &[("me", "1", "0")]), Permissions::all().bits());
    }
}
