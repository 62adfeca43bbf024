//! The bridge as a witness of its tables' dice.

use rollbook_client::{Error, Role, Session, Update};
use rollbook_protocol::TableCode;

use super::Task;
use crate::context::Context;

const NAME: &str = "The bridge";

/// Its seed and its answers are kept in the bridge's home.
async fn open(context: &Context, table: TableCode) -> Result<Session, Error> {
    let Context { home, games, settings, .. } = context;
    Session::open(home, games, &settings.server, table, Role::Bot(NAME.into())).await
}

pub(super) async fn enlist(context: &Context, table: TableCode) -> Result<(), Error> {
    let mut session = open(context, table).await?;
    match session.enlist_as_witness(NAME).await {
        // Somebody in the room may have that name.
        Err(Error::Refused(_)) => session.enlist_as_witness(&format!("{NAME} {table}")).await?,
        enlisted => enlisted?,
    }
    session.close().await
}

/// Answers the table's holds, if the bridge is its witness.
pub(super) async fn attend(context: &Context, table: TableCode) -> Result<Option<Task>, Error> {
    let mut session = open(context, table).await?;
    if !session.is_witnessing() {
        return session.close().await.map(|()| None);
    }
    Ok(Some(Task::spawn(async move {
        loop {
            match session.next().await {
                Ok(Update::Over) => return,
                Ok(_) => {}
                Err(error) => {
                    return tracing::error!(%table, "It can be witnessed no more. {error}");
                }
            }
        }
    })))
}
