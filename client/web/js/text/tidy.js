// Tidying what people type.

const UNWANTED = /[\p{Cc}\u2028-\u202e\u2066-\u2069\u200b\ufeff]/gu;

/**
 * Text as the record keeps it. What is signed cannot be tidied by the server.
 * @param {string} typed
 */
export function oneLine(typed) {
  const words = typed.replace(/\p{Cs}/gu, '\ufffd').split(/\p{White_Space}+/u);
  const clean = words.map((word) => word.replace(UNWANTED, '').normalize('NFC'));
  return clean.filter(Boolean).join(' ');
}

/** @param {string} typed */
export function paragraphs(typed) {
  const lines = typed.split(/\r\n|[\n\r\u2028]/);
  return lines.map(oneLine).join('\n').trim();
}

/** The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/**
 * One line, with ASCII in place of dashes, full-width forms and other scripts' digits. This is less
 * than NFKC does, which would make `10²` into 102.
 * @param {string} typed
 */
export function plain(typed) {
  const digit = (/** @type {string} */ mark) => {
    const n = ZEROS.map((zero) => mark.charCodeAt(0) - zero).find((n) => n >= 0 && n <= 9);
    return String(n ?? mark);
  };
  return oneLine(typed.replace(/\p{Default_Ignorable_Code_Point}/gu, ''))
    .replace(/[‐-―−﹣]/g, '-')
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/\p{Nd}/gu, digit);
}

const WRAPPED =
  /^(?:(\*\*?|__?|\|\||~~|`+)(?<marked>.+)\1|["'“”„‘’«»「](?<quoted>.+)["'“”‘’«»」]|\[(?<tag>[biu]|code)\](?<tagged>.+)\[\/\k<tag>\])$/;
const SENTENCE_END = /[.,:;!?。 ]+$/;

/**
 * One value, without what a sentence or a chat's markup puts around and after it.
 * @param {string} typed
 * @returns {string}
 */
export function bareValue(typed) {
  const text = plain(typed).replace(SENTENCE_END, '');
  const inner = WRAPPED.exec(text)?.groups;
  return inner ? bareValue(inner.marked ?? inner.quoted ?? inner.tagged) : text;
}
