// A reply as a line of tokens that can be clicked, with the copied ones marked.

import { h } from "./dom.js";

export const firstCopied = (turn) =>
  Math.max(
    0,
    turn.figures.tokens.findIndex((token) => token.cell),
  );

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
