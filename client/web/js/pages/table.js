// /t/CODE: works out which table and whose seat, then shows the table.

import { Refused } from '../net/connection.js';
import { look } from '../net/requests.js';
import { connect } from '../parts/connect.js';
import { deadEnd, frame, loading } from '../parts/frame.js';
import { whichPlace } from '../parts/private-link.js';
import { TableScreen } from '../parts/table-screen.js';
import { forgetful, seatAt } from '../store.js';
import { memberOf } from '../table/people.js';
import { readLink } from '../text/links.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { attempt, reasonOf, setTitle } from '../ui/screen.js';

/** @import { Connection } from '../net/connection.js' */
/** @import { Credentials, Seat } from '../store.js' */
/** @import { Child } from '../ui/dom.js' */

export function tablePage() {
  addEventListener('hashchange', () => location.reload());
  try {
    const { code, credentials } = readLink(location.href);
    return arrive(code, credentials);
  } catch (error) {
    setTitle('Not a table');
    return () => frame({}, deadEnd('This link cannot be read', h('p', null, reasonOf(error))));
  }
}

/**
 * A private link replaces what this browser holds only once it is known to work.
 * @param {string} code
 * @param {Credentials | null} offered
 */
function arrive(code, offered) {
  /** @type {() => Child} */
  let draw;
  const enter = (/** @type {Credentials | null} */ replacement, complaint = '') => {
    if (replacement) seatAt(code).set({ ...replacement, since: Date.now(), known: true });
    // The secret leaves the address bar, unless nothing else would keep it.
    if (!forgetful()) history.replaceState(null, '', `/t/${code}`);
    const screen = new TableScreen(code, seatAt(code).get(), complaint);
    draw = () => screen.draw();
  };
  const held = seatAt(code).get();
  if (!offered || (offered.token === held?.token && (held.secret || !offered.secret))) {
    enter(null);
    return () => draw();
  }

  const { connection, end } = connect();
  draw = () => frame({ connection }, loading());
  const check = async () => {
    const [linked, own] = await placesOf(connection, code, [offered, held]);
    const kept = own ? ` You are still here as ${own.name}.` : '';
    if (!linked) {
      enter(
        null,
        `This private link no longer works: it was replaced, or its seat was given up.${kept}`,
      );
    } else if (linked.keyed && !offered.secret) {
      enter(null, `This private link is cut short. Copy the whole of it again.${kept}`);
    } else if (!own || own.id === linked.id) {
      enter(offered);
    } else {
      draw = () =>
        frame(
          {},
          whichPlace('at this table', own.name, linked.name, (useLink) =>
            enter(useLink ? offered : null),
          ),
        );
    }
  };
  const giveUp = (/** @type {unknown} */ error) => {
    if (!(error instanceof Refused)) throw error;
    const again = button('Try again', () => location.reload());
    draw = () =>
      frame({}, deadEnd('This table cannot be opened', h('p', null, reasonOf(error)), again));
  };
  attempt(check().catch(giveUp).finally(end));
  return () => draw();
}

/**
 * The member whom each set of credentials stands for now, if any.
 * @param {Connection} connection
 * @param {string} code
 * @param {(Pick<Seat, 'token' | 'next'> | null)[]} seats
 */
async function placesOf(connection, code, seats) {
  const memberWith = async (/** @type {string | undefined} */ token) => {
    const view = token ? await look(connection, code, token) : null;
    return view?.you ? memberOf(view.table, view.you.member) : undefined;
  };
  const places = [];
  for (const seat of seats)
    places.push((await memberWith(seat?.token)) ?? (await memberWith(seat?.next?.token)));
  return places;
}
