//! A Discord server with the real bridge in it, a real Rollbook server, and people who press things.

use rollbook_tests::{Output, Person, Running, Server, command, wait_until};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::mock::*;

pub struct Club {
    /// It ends first, so that it never finds Discord gone.
    bridge: Option<Running>,
    pub discord: Discord,
    pub server: Server,
    folder: TempDir,
}

impl Club {
    /// `settings` go into the config file's `[discord]` table.
    pub fn prepare(settings: &str) -> Self {
        let (discord, server) = (Discord::start(), Server::start());
        let club = Self { bridge: None, discord, server, folder: tempfile::tempdir().unwrap() };
        club.configure(CHANNEL, settings);
        club
    }

    pub fn open(settings: &str) -> Self {
        let mut club = Self::prepare(&format!("host_roles = ['{HOST_ROLE}']\n{settings}"));
        club.start_bridge();
        club
    }

    pub fn configure(&self, channel: &str, settings: &str) {
        let (server, api) = (self.server.url(), &self.discord.api);
        let config = format!(
            "server = '{server}'\n[[channel]]\nid = '{channel}'\nname = 'Dice Club'\n\
             [discord]\napi = '{api}'\n{settings}"
        );
        std::fs::write(self.folder.path().join("bridge.toml"), config).unwrap();
    }

    /// `rollbook-bridge run` or `check`, logging all that it can.
    pub fn spawn(&self, action: &str, token: &str) -> Running {
        self.discord.world().rates.refill();
        let mut bridge = command("rollbook-bridge");
        bridge.arg("--config").arg(self.folder.path().join("bridge.toml")).arg(action);
        Running::spawn(bridge.env("ROLLBOOK_DISCORD_TOKEN", token).env("ROLLBOOK_LOG", "trace"))
    }

    pub fn start_bridge(&mut self) {
        let identifies = self.discord.world().gateway.identifies;
        // As if it had been down for five seconds.
        self.discord.world().gateway.last_identify = None;
        self.bridge = Some(self.spawn("run", TOKEN));
        self.wait("the bot is online", |world| {
            (world.gateway.identifies > identifies).then_some(())
        });
    }

    pub fn bridge(&mut self) -> &mut Running {
        self.bridge.as_mut().expect("the bridge was started")
    }

    /// `kill -9`.
    pub fn kill_bridge(&mut self) -> Output {
        self.bridge().kill();
        self.bridge.take().unwrap().wait().never_says(TOKEN).never_says("interaction-token")
    }

    #[track_caller]
    pub fn wait<T>(&self, what: &str, mut ask: impl FnMut(&World) -> Option<T>) -> T {
        wait_until(what, || ask(&self.discord.world()))
    }

    /// The newest public message that shows this.
    #[track_caller]
    pub fn read(&self, text: &str) -> Message {
        self.wait(&format!("the channel says {text:?}"), |world| {
            world.public().filter(|message| message.shown().contains(text)).last().cloned()
        })
    }

    pub fn user(&self, name: &str) -> User<'_> {
        let number =
            name.bytes().fold(0u64, |sum, byte| (sum * 257 + u64::from(byte)) % 10u64.pow(16));
        let id = (8 * 10u64.pow(17) + number).to_string();
        let account = Account { id, name: name.into(), ..Account::default() };
        User { club: self, account, channel: CHANNEL.into() }
    }

    pub fn host(&self) -> User<'_> {
        let mut host = self.user("Hal");
        host.account.roles.push(HOST_ROLE);
        host
    }

    /// Opens a table and seats these. Gives its board and its link.
    #[track_caller]
    pub fn sign_up(&self, game: &str, names: &[&str]) -> (Message, String) {
        let earlier = self.discord.world().public().count();
        self.host().command("new", game).says("You are the host");
        let board = self.wait("there is a board", |world| {
            world.public().skip(earlier).find(|it| it.content.contains("sign-up, ")).cloned()
        });
        let pressed: Vec<Sent> =
            names.iter().map(|name| self.user(name).press(&board, "Join")).collect();
        pressed.into_iter().for_each(|sent| _ = sent.says("You are in"));
        let link = link_in(&board, "Play in a browser");
        (board, link)
    }
}

impl Drop for Club {
    fn drop(&mut self) {
        let log = self.bridge.is_some().then(|| match std::thread::panicking() {
            true => self.bridge().output(),
            false => self.kill_bridge(),
        });
        // The test runner shows this if the test has failed.
        for Message { channel, only_for, content, earlier, .. } in &self.discord.world().messages {
            let reader = only_for.as_ref().map_or("all", |user| &user[14..]);
            earlier.iter().for_each(|content| println!("    (was: {content})"));
            println!("[in {} for {reader}] {content}", &channel[14..]);
        }
        log.inspect(|log| println!("{log}"));
    }
}

#[track_caller]
pub fn wait_for_pause(table: &str) {
    let onlooker = Person::without_a_server();
    wait_until("the clock has stopped", || {
        onlooker.status(table)["paused"].as_bool().filter(|it| *it)
    });
}

pub fn link_in(message: &Message, label: &str) -> String {
    let (_, rest) = message.content.split_once(&format!("[{label}](<")).expect("it has the link");
    rest.split_once(">)").unwrap().0.into()
}

/// The labels of a message's buttons and options, in order.
pub fn labels(message: &Message) -> Vec<String> {
    let parts = message.components().flat_map(|part| match part["options"].as_array() {
        Some(options) => options.as_slice(),
        None => std::slice::from_ref(part),
    });
    parts.map(|part| part["label"].as_str().unwrap().into()).collect()
}

#[derive(Clone)]
pub struct User<'a> {
    club: &'a Club,
    pub account: Account,
    /// Where they type.
    pub channel: String,
}

impl<'a> User<'a> {
    fn send(&self, channel: &str, kind: u8, source: Option<&str>, data: Value) -> Sent<'a> {
        let index = self.club.discord.world().interact(&self.account, channel, kind, source, data);
        Sent { user: self.clone(), index }
    }

    /// Discord's client offers only what the bot has registered.
    fn typed(&self, kind: u8, name: &str, value: &str) -> Sent<'a> {
        let commands = self.club.discord.world().commands.clone();
        let mut commands = commands.as_array().unwrap().iter();
        let option = &commands.find(|it| it["name"] == name).expect("a command")["options"][0];
        let mut data = json!({"id": "1", "type": 1, "name": name, "guild_id": GUILD});
        if kind == AUTOCOMPLETE {
            assert_eq!(option["autocomplete"], true);
            data["options"] =
                json!([{"type": 3, "name": option["name"], "value": value, "focused": true}]);
        } else if !value.is_empty() {
            data["options"] = json!([{"type": 3, "name": option["name"], "value": value}]);
        }
        self.send(&self.channel, kind, None, data)
    }

    pub fn command(&self, name: &str, value: &str) -> Sent<'a> {
        self.typed(COMMAND, name, value)
    }

    pub fn rb(&self, words: &str) -> Sent<'a> {
        self.command("rb", words)
    }

    #[track_caller]
    pub fn suggestions(&self, name: &str, begun: &str) -> Vec<String> {
        let callback = self.typed(AUTOCOMPLETE, name, begun).callback();
        let choices = callback["data"]["choices"].as_array().unwrap().iter();
        choices.map(|choice| choice["value"].as_str().unwrap().into()).collect()
    }

    /// Presses a button, or picks an option.
    #[track_caller]
    pub fn press(&self, message: &Message, label: &str) -> Sent<'a> {
        assert!(message.only_for.iter().all(|user| *user == self.account.id));
        let data = message.components().find_map(|part| {
            let mut data = json!({"component_type": part["type"], "custom_id": part["custom_id"]});
            if part["label"] != label {
                let option = part["options"].as_array()?.iter().find(|it| it["label"] == label)?;
                data["values"] = json!([option["value"]]);
            }
            Some(data)
        });
        let data = data.unwrap_or_else(|| panic!("{label:?} is not among {:?}", labels(message)));
        self.send(&message.channel, COMPONENT, Some(&message.id), data)
    }

    /// Opens their prompt from a public message, and takes the first choice of each step. Gives
    /// the bot's last word.
    #[track_caller]
    pub fn take_turn(&self, call: &Message) -> String {
        let mut panel = self.press(call, "Your move").answer();
        let is_over = ["Nothing is asked", "is paused", "has ended"];
        while !is_over.iter().any(|text| panel.content.contains(text))
            && let Some(first) = labels(&panel).first().filter(|first| *first != "Your move")
        {
            panel = self.press(&panel, first).answer();
        }
        panel.shown()
    }
}

/// An interaction on its way.
pub struct Sent<'a> {
    user: User<'a>,
    index: usize,
}

impl<'a> Sent<'a> {
    #[track_caller]
    pub fn callback(&self) -> Value {
        self.user
            .club
            .wait("the bot answers", |world| world.interactions[self.index].callback.clone())
    }

    /// Every answer is for the asker's eyes only.
    #[track_caller]
    pub fn answer(&self) -> Message {
        let message = self.user.club.wait("the bot has its answer", |world| {
            let interaction = Some(&world.interactions[self.index]).filter(|it| !it.is_pending)?;
            world.message(interaction.messages.first()?).cloned()
        });
        assert_eq!(message.only_for.as_ref(), Some(&self.user.account.id), "{message:?}");
        message
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> Message {
        let answer = self.answer();
        assert!(answer.shown().contains(text), "expected {text:?} in {:?}", answer.shown());
        answer
    }

    /// Fills in the modal that answers this.
    #[track_caller]
    pub fn write(&self, text: &str) -> Sent<'a> {
        let callback = self.callback();
        assert_eq!(callback["type"], 9, "no modal opened");
        let (modal, opener) =
            (&callback["data"], self.user.club.discord.world().interactions[self.index].clone());
        let input = &modal["components"][0]["component"];
        assert!(text.chars().count() as u64 <= input["max_length"].as_u64().unwrap());
        assert!(input["style"] == 2 || !text.contains('\n'));
        let filled = json!({"type": 4, "id": 2, "custom_id": input["custom_id"], "value": text});
        let label = json!({"type": 18, "id": 1, "component": filled});
        let data = json!({"custom_id": modal["custom_id"], "components": [label]});
        self.user.send(&opener.channel, MODAL_SUBMIT, opener.source.as_deref(), data)
    }
}
