/** As Python's `str.isdigit()`, which takes the digits of any script, and superscripts too. */
export const onlyDigits =
  /^[\p{Nd}\xB2\xB3\xB9\u1369-\u1371\u19DA\u2070\u2074-\u2079\u2080-\u2089\u2460-\u2468\u2474-\u247C\u2488-\u2490\u24EA\u24F5-\u24FD\u24FF\u2776-\u277E\u2780-\u2788\u278A-\u2792\u{10a40}-\u{10a43}\u{10e60}-\u{10e68}\u{11052}-\u{1105a}\u{1f100}-\u{1f10a}]+$/u;

/** Finds a character for which Python's `isdigit()` holds. */
export const anyDigit =
  /[\p{Nd}\xB2\xB3\xB9\u1369-\u1371\u19DA\u2070\u2074-\u2079\u2080-\u2089\u2460-\u2468\u2474-\u247C\u2488-\u2490\u24EA\u24F5-\u24FD\u24FF\u2776-\u277E\u2780-\u2788\u278A-\u2792\u{10a40}-\u{10a43}\u{10e60}-\u{10e68}\u{11052}-\u{1105a}\u{1f100}-\u{1f10a}]/u;

/** Finds a character for which Python's `isdigit()` does not hold. */
export const anyNonDigit =
  /[^\p{Nd}\xB2\xB3\xB9\u1369-\u1371\u19DA\u2070\u2074-\u2079\u2080-\u2089\u2460-\u2468\u2474-\u247C\u2488-\u2490\u24EA\u24F5-\u24FD\u24FF\u2776-\u277E\u2780-\u2788\u278A-\u2792\u{10a40}-\u{10a43}\u{10e60}-\u{10e68}\u{11052}-\u{1105a}\u{1f100}-\u{1f10a}]/u;

/** The text that Pydantic converts to an integer, such as "1_000" or " 7.0". */
export const integerText = /^\p{White_Space}*[+-]?[0-9]+(_[0-9]+)*(\.0+)?\p{White_Space}*$/u;
