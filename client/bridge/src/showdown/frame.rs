//! Reading what the server sends, as its `PROTOCOL.md` describes.

/// What Showdown knows a name by.
pub fn user_id(name: &str) -> String {
    name.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect()
}

pub fn room_id(title: &str) -> String {
    title.to_lowercase().chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub rank: char,
    pub name: String,
    /// Empty for the server itself.
    pub id: String,
}

impl User {
    /// A rank, a name, and perhaps `@` and a status.
    fn parse(text: &str) -> Self {
        let mut chars = text.chars();
        let rank = chars.next().unwrap_or(' ');
        let name: String = chars.take_while(|&c| c != '@').collect();
        Self { rank, id: user_id(&name), name }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Item {
    Challenge(String),
    /// We are now this user, and no guest.
    Named(User),
    NameRefused(String),
    /// We are in the room, with these people.
    Entered(Vec<User>),
    EntryRefused(String),
    /// We are no longer in the room.
    Removed,
    Joined(User),
    Left(User),
    /// Also a change of rank or status, or a registration.
    Renamed {
        user: User,
        old_id: String,
    },
    Chat {
        from: User,
        text: String,
    },
    Private {
        from: User,
        to: User,
        text: String,
    },
    Error(String),
    /// One of our lines was dropped for coming too fast.
    Throttled,
    /// The server's own words.
    Notice(String),
    Response {
        query: String,
        json: String,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub struct Frame {
    /// What concerns no room comes as if from the lobby.
    pub room: String,
    pub items: Vec<Item>,
}

impl Frame {
    pub fn parse(text: &str) -> Self {
        let named = text.strip_prefix('>').map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
        let (room, body) = named.unwrap_or(("lobby", text));
        let mut lines = body.split('\n');
        // The rest of this frame is the room's backlog, which looks just like live chat.
        let items = if body.starts_with("|init|") {
            let users = lines.find_map(|line| line.strip_prefix("|users|")).unwrap_or_default();
            vec![Item::Entered(users.split(',').skip(1).map(User::parse).collect())]
        } else {
            lines.filter_map(item).collect()
        };
        Self { room: room.into(), items }
    }
}

fn item(line: &str) -> Option<Item> {
    let Some(line) = line.strip_prefix('|') else {
        return (!line.is_empty()).then(|| Item::Notice(line.into()));
    };
    let (kind, rest) = line.split_once('|').unwrap_or((line, ""));
    let (first, others) = rest.split_once('|').unwrap_or((rest, ""));
    Some(match kind {
        "challstr" => Item::Challenge(rest.into()),
        "updateuser" if others.starts_with('1') => Item::Named(User::parse(first)),
        "nametaken" => Item::NameRefused(others.into()),
        "noinit" => Item::EntryRefused(others.into()),
        "deinit" => Item::Removed,
        "j" | "J" | "join" => Item::Joined(User::parse(first)),
        "l" | "L" | "leave" => Item::Left(User::parse(first)),
        "n" | "N" | "name" => Item::Renamed { user: User::parse(first), old_id: user_id(others) },
        "c" | "chat" => Item::Chat { from: User::parse(first), text: others.into() },
        "c:" => {
            let (from, text) = others.split_once('|')?;
            Item::Chat { from: User::parse(from), text: text.into() }
        }
        "pm" => {
            let (to, text) = others.split_once('|')?;
            Item::Private { from: User::parse(first), to: User::parse(to), text: text.into() }
        }
        "error" => Item::Error(rest.into()),
        "raw" if rest.starts_with("<strong class=\"message-throttle-notice\">") => Item::Throttled,
        "queryresponse" => Item::Response { query: first.into(), json: others.into() },
        "" => Item::Notice(rest.into()),
        _ => return None,
    })
}
