//! A host runs three themes for six players with the real programs, each across a `kill -9`.

use rollbook_tests::{Output, Person, Server};
use serde_json::Value;

const NAMES: [&str; 6] = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"];

struct Evening {
    server: Server,
    host: Person,
    players: [Person; 6],
    table: String,
}

impl Evening {
    fn of(theme: &str) -> Self {
        let server = Server::start();
        let host = server.person();
        let table = host.create(&format!("freeform --set preset={theme} --pace post"));
        let players = NAMES.map(|name| server.person().join(&table, name));
        host.run(&format!("host {table} start")).ok();
        Self { server, host, players, table }
    }

    fn say(&self, words: &str) -> Output {
        self.host.run(&format!("host {} {words}", self.table)).ok()
    }

    fn play(&self, player: usize, words: &str) -> Output {
        self.players[player].run(&format!("move {} {words}", self.table)).ok()
    }

    fn status(&self, who: &Person) -> Output {
        who.run(&format!("status {}", self.table)).ok()
    }

    /// The seats that are still in.
    fn living(&self) -> Vec<usize> {
        let status = self.host.status(&self.table);
        let groups = status["board"]["groups"].as_array().unwrap();
        let cards = groups.iter().flat_map(|group| group["cards"].as_array().unwrap());
        let living = cards.filter(|card| card["out"] == false);
        living.map(|card| card["seat"].as_u64().unwrap() as usize).collect()
    }

    /// Gives the placings.
    fn audit(&self) -> Value {
        self.host.run(&format!("export {} -o game.json", self.table)).ok();
        let report = self.host.run("audit game.json").ok().says("PASSED");
        report.says("The dice, the secrets and the arithmetic").says("The judging was the host's");
        self.host.status(&self.table)["placings"].clone()
    }
}

#[test]
fn secret_targets() {
    let mut evening = Evening::of("secret-targets");
    let mut living = evening.living();
    while living.len() > 1 {
        evening.say("ask").says("Whom do you attack?");
        for (index, &player) in living.iter().enumerate() {
            evening.play(player, &format!("answer {}", NAMES[living[(index + 1) % living.len()]]));
            if (index, living.len()) == (2, 6) {
                evening.server.restart();
            }
        }
        evening.say("reveal").says("Tally").never_says("gave no answer");
        evening.say("battle-all").says("is out: beaten by");
        evening.say("round");
        living = evening.living();
    }
    evening.say(&format!("winner {}", NAMES[living[0]]));
    let placings = evening.audit();
    assert_eq!(placings[0][0], NAMES[living[0]]);
    assert_eq!(placings.as_array().unwrap().len(), 6);
}

#[test]
fn hot_potato() {
    let mut evening = Evening::of("hot-potato");
    evening.say("secret-roll");
    evening.say("give Ann");
    evening.server.restart();
    evening.status(&evening.host).says("Hot Potato").says("Your secret fuse");
    evening.status(&evening.players[0]).never_says("Your secret fuse");
    evening.say("battle Ann, Bob").says("has the potato");
    evening.say("show-roll").says("The host's fuse is shown");
    evening.say("out Ann, Bob: the potato went off");
    evening.say("ask Cy, Di or Ed: who is next?").says("asks everybody: Cy, Di or Ed");
    evening.play(2, "answer Di, of course");
    evening.say("reveal").says("Cy answers: Di, of course");
    evening.say("out Di");
    evening.say("winner Cy");
    let placings = serde_json::json!([["Cy"], ["Ed", "Flo"], ["Di"], ["Ann", "Bob"]]);
    assert_eq!(evening.audit(), placings);
}

#[test]
fn hidden_type() {
    let mut evening = Evening::of("hidden-type");
    evening.say("deal");
    evening.server.restart();
    evening.status(&evening.players[3]).says("Your role").never_says("Ann's role");
    evening.play(0, "roll 4d6kh3 strength").says("dropped");
    evening.say("roll 2d20kl1 weather").says("dropped");
    evening.say("lives everybody -1");
    let mut living = evening.living();
    while let [first, second, ..] = living[..] {
        let (first, second) = (NAMES[first], NAMES[second]);
        evening.say(&format!("battle {first}, {second}, d150 vs d100")).says("no lives left");
        living = evening.living();
    }
    evening.say("winner").says("role is shown");
    assert_eq!(evening.audit()[0][0], NAMES[living[0]]);
}

#[test]
fn the_echo_of_a_question_that_begins_with_a_name_is_still_for_everybody() {
    let evening = Evening::of("avoidance");
    let echo = "ask-for-number everybody: Ann: how old? [1..10]";
    evening.say("ask-for-number 1-10 Ann: how old?").says(echo).says("asks everybody");
    evening.say("cancel");
    evening.say(echo).says("asks everybody: Ann: how old?");
}
