"use strict";
/** How people write these letters where they have none. */
const SPELLED_OUT = { ä: "ae", ö: "oe", ü: "ue", ß: "ss", å: "aa", ø: "oe", æ: "ae" };

/**
 * Without case, accents and apostrophes, and with one space for any other punctuation.
 * @param {string} text
 */
const folded = text => text.replace(/['’‘ʼʻ`´′]/g, "").normalize("NFKD").toLowerCase()
  .replace(/\p{M}/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim();

/** @type {(text: string) => string[]} Jürgen is both jurgen and juergen. */
const spellingsOf = text => [text, text.normalize("NFC").toLowerCase().replace(/./gu, letter => SPELLED_OUT[letter] ?? letter)].map(folded);

/** @type {(typed: string) => (spellings: string[]) => boolean} A name must have each word, in any order. */
function nameTest(typed) {
  const queries = spellingsOf(typed).map(spelling => spelling.split(" "));
  return spellings => queries.some(words => words.every(word => spellings.some(spelling => spelling.includes(word))));
}
