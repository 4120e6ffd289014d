// The figures. Each says which replies it applies to, and draws from the data that figures.py sends.

import { h, number, plural, sum } from "./dom.js";
import { drawMatrix } from "./matrix.js";
import { bars, draw, isNarrow, labels, probability } from "./plot.js";

const SNIPPET_HEIGHT = { wide: 50, narrow: 84 };
const FAINT = 0.1;

const argmax = (values) => values.indexOf(Math.max(...values));
const transpose = (lines) => lines[0].map((_, j) => lines.map((line) => line[j]));
const numbers = (values) => values.map((line) => line.map(probability));

/** Each row's number, with its cell from the column that best tells the rows apart, words before figures. */
function rowLabels({ indexes, cells }) {
  const merit = (column) => new Set(column).size + column.filter((cell) => /^\p{L}/u.test(cell)).length / 2;
  const columns = transpose(cells);
  const names = columns[argmax(columns.map(merit))];
  return indexes.map((index, i) => `${number(index + 1)} · ${names[i]}`);
}

function coverage({ indexes, total, outOfView }) {
  if (outOfView === null) return "No row fits.";
  if (indexes.length === total) return "";
  return `Showing ${indexes.length} of ${plural(total, "row")}; ${probability(outOfView)} of the probability is out of view.`;
}

function drawCells(box, { rows, columns, header, tokens }, { token }) {
  const [byRow, byColumn] = [rows.values.at(-1), columns.values[token]];
  const { cell } = tokens[token];
  const row = cell ? rows.indexes.indexOf(cell.row) : -1;
  const values = byRow.map((p) => byColumn.map((q) => p * q));
  drawMatrix(box, {
    values,
    texts: rows.cells,
    rowLabels: rowLabels(rows),
    briefRowLabels: rows.indexes.map((index) => number(index + 1)),
    columnLabels: header,
    rowMargin: byRow,
    columnMargin: byColumn,
    corner: isNarrow(box) ? ["Column →", "Row ↓"] : ["Column attention →", "Row probability ↓"],
    describe: (i, j) => `${probability(byRow[i])} × ${probability(byColumn[j])} = ${probability(values[i][j])}`,
    focus:
      row >= 0 && header.includes(cell.column)
        ? { row, column: header.indexOf(cell.column), outlined: true }
        : { row: argmax(byRow), column: argmax(byColumn) },
  });
  const rest = 1 - sum(byColumn);
  const elsewhere = rest >= 0.005 ? `, where ${probability(rest)} of the attention went to no column` : "";
  return `Row probability × column attention at “${tokens[token].text.trim()}”${elsewhere}. ${coverage(rows)}`;
}

function drawRows(box, { rows }) {
  const values = transpose(rows.values);
  const focus = { row: argmax(rows.values.at(-1)), column: rows.steps.length - 1 };
  drawMatrix(box, { values, texts: numbers(values), rowLabels: rowLabels(rows), columnLabels: rows.steps, focus });
  return `Each row's probability at each step of retrieval; the last step decided. ${coverage(rows)}`;
}

function drawColumns(box, { columns, header, tokens }, { token, choose }) {
  const values = transpose(columns.values);
  drawMatrix(box, {
    values,
    texts: numbers(values),
    rowLabels: header,
    columnLabels: tokens.map(({ text }) => text.trim()),
    focus: { column: token, nearRow: argmax(columns.values[token]), outlined: true },
    onClick: (_, column) => choose(column),
  });
  return "The attention over the table's columns at each token of the reply.";
}

function drawSnippets(box, { snippets, candidates }) {
  const narrow = isNarrow(box);
  const [width, height] = narrow ? [56, SNIPPET_HEIGHT.narrow] : [170, SNIPPET_HEIGHT.wide];
  if (!box.firstChild) box.append(h("div", { className: "snippets" }, h("div"), h("ol")));
  const [plot, list] = box.firstChild.children;
  const entry = ({ entity, question, answer }) =>
    h(
      "li",
      { style: `height: ${height}px`, title: `${question}\n${answer}` },
      h("p", {}, entity && h("span", { className: "entity" }, entity), h("b", {}, question)),
      h("p", {}, answer),
    );
  list.replaceChildren(...snippets.map(entry));
  const y = (i) => height * (i + 0.5);
  const scores = snippets.map(({ score }, i) => ({ x: 2, y: y(i) - (narrow ? 8 : 0), text: probability(score) }));
  const meter = ({ score }, i) =>
    narrow ? { x: 2, y: y(i) + 8, length: 42, value: score } : { x: 46, y: y(i), length: 110, value: score };
  draw(plot, width, height * snippets.length, [
    labels(scores, { side: "right", weight: 600 }),
    ...bars(snippets.map(meter)),
  ]);
  const cut = candidates > snippets.length ? ` Showing the best ${snippets.length} of ${number(candidates)}.` : "";
  return `Each candidate entry with its node score: its probability among the candidates.${cut}`;
}

/** A count, for one, attends to no column, which leaves every cell without colour. */
const attendsToNoColumn = ({ columns }) => columns.values.every((line) => sum(line) < FAINT);

/** `draw(box, data, {token, choose})` returns the caption. A reply opens on its source's first figure with colour. */
export const FIGURES = [
  {
    title: "Cells",
    source: "table",
    applies: (data) => data.rows && data.columns,
    isBlank: attendsToNoColumn,
    draw: drawCells,
    hasScale: true,
  },
  { title: "Rows by step", source: "table", applies: (data) => data.rows, draw: drawRows, hasScale: true },
  { title: "Columns by token", source: "table", applies: (data) => data.columns, draw: drawColumns, hasScale: true },
  { title: "FAQ entries", source: "faq", applies: (data) => data.snippets.length, draw: drawSnippets },
];
