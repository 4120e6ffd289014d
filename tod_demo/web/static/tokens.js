// A reply as a line of tokens that can be clicked, with the copied ones marked.

import { h } from "./dom.js";

const words = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;

/** The token most likely to be the answer. A reply tends to begin with the row's name and to repeat the question. */
export function openingToken({ reply, figures: { tokens } }) {
  const message = words(reply.history.at(-1));
  const typed = (text) => message.includes(words(text));
  const preferences = [
    ({ cell }) => cell && !typed(cell.value) && typed(cell.column),
    ({ cell }, index) => cell && !typed(cell.value) && index > 0,
    ({ cell }) => cell,
  ];
  return preferences.map((fits) => tokens.findIndex(fits)).find((index) => index >= 0) ?? 0;
}

export function tokenElements(turn, choose) {
  const { tokens, columns } = turn.figures;
  if (!tokens.length) return [turn.reply.text];
  return tokens.flatMap(({ text, cell }, index) => {
    const word = text.trimStart();
    const element = h(cell ? "mark" : "span", { "data-token": index }, word);
    if (cell) element.title = `Copied from row ${cell.row + 1}, ${cell.column}`;
    if (columns) {
      element.className = "token";
      element.onclick = (event) => {
        event.stopPropagation();
        choose(turn, index);
      };
    }
    return [text.slice(0, text.length - word.length), element];
  });
}

export function markCurrent(root, index) {
  for (const element of root.querySelectorAll(".token")) {
    element.ariaCurrent = element.dataset.token === String(index) ? "true" : null;
  }
}
