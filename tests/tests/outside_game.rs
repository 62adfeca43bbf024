//! A game that only its own crate knows plays in the stock client, and audits in its own.

use rollbook_tests::{Person, Running, command};

#[test]
fn pig_plays_in_the_stock_client_and_audits_with_its_rules() {
    let data = tempfile::tempdir().unwrap();
    let mut server = command("pig-server");
    let mut server =
        Running::spawn(server.args(["--listen", "127.0.0.1:0", "--data"]).arg(data.path()));
    let url = server.wait_for("listening on ").replace("listening on ", "");
    let ann = Person::at(&url);
    ann.run("games").ok().says("pig");
    ann.run("rules pig").ok().says("push-your-luck");

    let table = ann.create("pig --set goal=10 --seats 2");
    let (ann, bob) = (ann.join(&table, "Ann"), Person::at(&url).join(&table, "Bob"));
    ann.run(&format!("host {table} start")).ok();
    let (first, second) =
        if ann.status(&table)["waiting_on"][0] == "Ann" { (&ann, &bob) } else { (&bob, &ann) };
    assert_eq!(first.status(&table)["moves"], serde_json::json!(["throw", "hold"]));
    second.run(&format!("move {table} throw")).exits(1).says("It is not your turn.");
    first.run(&format!("move {table} throw")).ok().says("throws a");
    let bots = [(&ann, "Ann"), (&bob, "Bob")]
        .map(|(person, name)| person.spawn(&format!("bot {table} --name {name}")));
    for bot in bots {
        bot.wait().ok().says("wins.");
    }

    let file = ann.file("pig.jsonl");
    ann.run(&format!("export {table} -o {}", file.display())).ok();
    ann.run(&format!("audit {}", file.display())).exits(2).says("UNSUPPORTED");
    let mut own = command("pig");
    Running::spawn(own.arg("--home").arg(ann.home()).arg("audit").arg(&file))
        .wait()
        .ok()
        .says("PASSED");
}
