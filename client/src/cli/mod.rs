//! The `rollbook` command, for any set of games.

mod act;
mod args;
mod audit;
mod bot;
mod context;
mod failure;
mod follow;
mod games;
mod lobby;
mod notify;
mod out;
mod proxy;
mod records;
mod rematch;
mod rolls;
mod room;
mod setup;
mod show;
mod simulate;
mod status;
mod summary;
mod witness;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use rollbook_protocol::game::Games;
use rollbook_protocol::summary::Wanted;

use self::args::{Cli, Command, PrivateLink};
use self::context::Context;
use self::failure::{Exit, Failure, Outcome};

/// Runs the command line with this process's arguments. `games` are those that it can audit,
/// replay, simulate and play well as a bot. Any other game can still be played.
///
/// ```no_run
/// use rollbook_protocol::game::Games;
///
/// fn main() -> std::process::ExitCode {
///     rollbook_client::cli::main(Games::stock())
/// }
/// ```
pub fn main(games: Games) -> ExitCode {
    let Cli { common, command } = Cli::parse_from(std::env::args_os().map(as_a_value));
    let json = common.json;
    // The worker keeps connections alive while this thread waits for a disk or a terminal.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    let outcome = match runtime {
        Ok(runtime) => {
            let outcome = runtime.block_on(run(Context::new(common, games), command));
            runtime.shutdown_background();
            outcome
        }
        Err(error) => Err(Failure::usage(format!("Cannot start: {error}."))),
    };
    let outcome = outcome.and_then(|exit| match out::failure() {
        Some(error) => Err(Failure::usage(format!("Cannot write the output: {error}."))),
        None => Ok(exit),
    });
    ExitCode::from(outcome.unwrap_or_else(|failure| failure.report(json)) as u8)
}

/// No option begins with a digit, so `-3` and `-3,` are words. Every reader ignores the space.
fn as_a_value(argument: OsString) -> OsString {
    match argument.as_encoded_bytes() {
        [b'-', b'0'..=b'9', ..] => OsString::from_iter([" ".into(), argument]),
        _ => argument,
    }
}

async fn run(context: Context, command: Command) -> Outcome {
    let context = &context;
    match command {
        Command::Create(args) => lobby::create(context, args).await,
        Command::Join { table, name, bench, witness } => {
            lobby::join(context, &table.link, name.as_deref(), bench, witness).await
        }
        Command::Host { table, words, sending } => {
            act::host(context, &table.link, &words, sending).await
        }
        Command::Rematch { table, changes } => rematch::run(context, &table.link, changes).await,
        Command::Room(command) => room::run(context, command).await,
        Command::Move(args) => act::play_move(context, args).await,
        Command::Leave { table } => act::leave(context, &table.link).await,
        Command::Status { table, proxy } => status::status(context, &table.link, proxy).await,
        Command::Play { table, name, witness, plain } => {
            follow::play(context, table.link, name, witness, plain).await
        }
        Command::Witness(args) => witness::run(context, args).await,
        Command::Watch { table, plain } => follow::watch(context, &table.link, plain).await,
        Command::Bot { table, name, bench } => {
            bot::bot(context, &table.link, name.as_deref(), bench).await
        }
        Command::Say(args) => act::say(context, args).await,
        Command::Chat { table } => status::chat(context, &table.link).await,
        Command::Tables { public: true, .. } => status::public_tables(context).await,
        Command::Tables { all, .. } => status::own_tables(context, all).await,
        Command::Games { game } => games::games(context, game.as_deref()).await,
        Command::Rules { game } => games::rules(context, &game.join(" ")).await,
        Command::Summary { table, round, format, recap, split } => {
            summary::summary(context, &table.link, Wanted { round, format, recap, split }).await
        }
        Command::Notify(args) => notify::notify(context, args).await,
        Command::Export { table, output } => records::export(context, &table.link, output).await,
        Command::Receipt { table, output } => records::receipt(context, &table.link, output),
        Command::Setup { table, output } => records::setup(context, &table.link, output).await,
        Command::Audit(args) => audit::audit(context, args).await,
        Command::Replay { source, to, plain } => records::replay(context, &source, to, plain).await,
        Command::Simulate(args) => simulate::simulate(context, args),
        Command::Link { table, proxy } => lobby::link(context, &table.link, proxy).await,
        Command::Adopt { link, rotate } => match link {
            PrivateLink::Table(link) => lobby::adopt(context, &link, rotate).await,
            PrivateLink::Room(link) => room::adopt(context, &link, rotate).await,
        },
        Command::Trust { key } => lobby::trust(context, key).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "rollbook", &mut script);
            out::raw(&script);
            Ok(Exit::Done)
        }
    }
}
