// The reader of codes and links, as chats, forums and mail wrap them.

import { plain } from './tidy.js';

/** What stands around a link and is never part of one of ours, also as a browser encodes it. */
const AROUND =
  /(?:[<>()[\]{}"'`|*“”‘’«»「」。、]|%(?:7c|3e|29|22|60|5d|2a|e2%80%[0-9a-f]{2}|e3%80%8[12d]))+/gi;
const AFTER_SECTION = /\/(\w{5} \w{5}(?!\w)|[^ /?#]*)[^ #]*(#\S*(?: [0-9a-f.]{9,})*)?/.source;
const AFTER = /[.,!?;:_~… ]+$/;
const SEAT = /^#seat=([0-9a-f]{64})(?:\.([0-9a-f]{64}))?$/;
const ROOM_SECRET = /^#(key|invite)=([0-9a-f]{64})$/;
const CUT_SHORT = 'This private link is cut short. Copy the whole of it again.';

/**
 * Reads a table's code, its invite link or a private link. No error repeats the private part.
 * @param {string} pasted
 */
export function readLink(pasted) {
  const { code, fragment } = findLink(pasted, 'table', '/t');
  if (!fragment.startsWith('#seat')) return { code, credentials: null };
  const [, token, secret = null] = SEAT.exec(fragment) ?? [];
  if (!token) throw new Error(CUT_SHORT);
  return { code, credentials: { token, secret } };
}

/**
 * Reads a room's code, its link, a private link or an invitation.
 * @param {string} pasted
 */
export function readRoomLink(pasted) {
  const { code, fragment } = findLink(pasted, 'room', '/r');
  const [, kind, secret] = ROOM_SECRET.exec(fragment) ?? [];
  if (!secret && /^#(key|invite)/.test(fragment)) throw new Error(CUT_SHORT);
  return {
    code,
    key: kind === 'key' ? secret : null,
    invitation: kind === 'invite' ? secret : null,
  };
}

/** @param {string} pasted @param {string} noun @param {string} section */
function findLink(pasted, noun, section) {
  const text = plain(pasted)
    .replace(/\\|%20/g, '')
    .replace(AROUND, ' ')
    .trim();
  const links = [...text.matchAll(new RegExp(section + AFTER_SECTION, 'gi'))].map(
    ([, code, fragment = '']) => ({
      code: tidyCode(code),
      fragment,
    }),
  );
  // A forum shows a link as its own text, often shortened.
  const [longest] = links.toSorted(
    (a, b) => (b.code + b.fragment).length - (a.code + a.fragment).length,
  );
  if (links.some(({ code }) => !longest.code.startsWith(code))) {
    throw new Error('That holds more than one link. Paste only the one that you mean.');
  }
  const [bare, seat] = text.replace(/^#/, '').split('#');
  const { code, fragment } = longest ?? { code: tidyCode(bare), fragment: seat ? `#${seat}` : '' };
  if (!/^[0-9A-HJKMNP-TV-Z]{10}$/.test(code)) {
    throw new Error(
      `That is no ${noun} code. A code has ten letters and digits, and a link ends in ${section}/CODE.`,
    );
  }
  return { code, fragment: fragment.toLowerCase().replace(AFTER, '').replaceAll(' ', '') };
}

/** @param {string} typed */
function tidyCode(typed) {
  const bare = typed.replace(AFTER, '').replace(/^[_~]+|[ -]/g, '');
  return bare.toUpperCase().replace(/O/g, '0').replace(/[IL]/g, '1');
}
