//! The slash commands. One takes any words, and the rest are short ways to say the common ones.

use serde_json::{Value, json};

/// The name of the command that takes any words.
pub const ANYTHING: &str = "rb";

pub struct Command {
    name: &'static str,
    description: &'static str,
    /// The words that it begins with.
    pub words: &'static str,
    pub takes: Takes,
}

pub enum Takes {
    Nothing,
    /// More words, with suggestions: the option's name and description.
    Words(&'static str, &'static str),
    /// A post, written in a modal.
    Post,
}

static COMMANDS: [Command; 7] = [
    Command {
        name: ANYTHING,
        description: "Any Rollbook move or command. Only you see what you type",
        words: "",
        takes: Takes::Words("words", "A move, a host command, or help"),
    },
    Command {
        name: "new",
        description: "Open a table, if this server trusts you to host",
        words: "new ",
        takes: Takes::Words("game", "A game, and any options as name=value"),
    },
    Command { name: "join", description: "Take a seat", words: "join", takes: Takes::Nothing },
    Command { name: "move", description: "See your move", words: "me", takes: Takes::Nothing },
    Command { name: "say", description: "Post to the table", words: "say", takes: Takes::Post },
    Command {
        name: "link",
        description: "Get a private link, to carry on in the browser",
        words: "link",
        takes: Takes::Nothing,
    },
    Command {
        name: "standings",
        description: "See this channel's standings",
        words: "standings",
        takes: Takes::Nothing,
    },
];

pub fn named(name: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| command.name == name)
}

/// As Discord is told of them.
pub fn definitions() -> Value {
    let define = |command: &Command| {
        let options = match command.takes {
            Takes::Words(name, description) => json!([{
                "type": 3, "name": name, "description": description,
                "required": true, "autocomplete": true,
            }]),
            Takes::Nothing | Takes::Post => json!([]),
        };
        json!({"type": 1, "name": command.name, "description": command.description, "options": options})
    };
    COMMANDS.iter().map(define).collect()
}
