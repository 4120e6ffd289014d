// What an annotator reads: the conversation, the knowledge and the guidelines.

import { h } from "../dom.js";

const WIDE_COLUMNS = 10;
const SHORT_CHARACTERS = 30;

export function turns(history) {
  return history.map((text, position) => {
    const speaker = (history.length - position) % 2 ? "user" : "system";
    return h("li", { className: speaker, title: speaker }, text);
  });
}

const cell = (tag, text, scope) => h(tag, { className: text.length <= SHORT_CHARACTERS ? "short" : "", scope }, text);

/** A table of few rows and many columns is turned on its side, so that it fits. */
function table(columns, rows) {
  if (columns.length > WIDE_COLUMNS && rows.length < WIDE_COLUMNS) {
    const line = (name, j) =>
      h(
        "tr",
        {},
        cell("th", name, "row"),
        rows.map((row) => cell("td", row[j])),
      );
    return h("table", {}, h("tbody", {}, columns.map(line)));
  }
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      columns.map((name) => cell("th", name, "col")),
    ),
  );
  return h(
    "table",
    {},
    head,
    h(
      "tbody",
      {},
      rows.map((row) =>
        h(
          "tr",
          {},
          row.map((text) => cell("td", text)),
        ),
      ),
    ),
  );
}

export function evidence(knowledge) {
  if (!knowledge.length) return [h("p", { className: "muted" }, "No knowledge goes with this conversation.")];
  return knowledge.flatMap(({ columns, rows, caption }) => [
    ...(columns.length ? [table(columns, rows)] : rows.map(([text]) => h("p", {}, text))),
    ...(caption ? [h("p", { className: "muted" }, caption)] : []),
  ]);
}

export function guidelines({ instructions, criteria, scale }) {
  const anchor = (text, at) => text && h("li", {}, h("span", { className: "tag" }, scale[at]), text);
  const section = ({ name, question, anchors }) =>
    h("section", {}, h("h3", {}, name), h("p", { className: "muted" }, question), h("ul", {}, anchors.map(anchor)));
  return [h("p", {}, instructions), ...criteria.map(section)];
}
