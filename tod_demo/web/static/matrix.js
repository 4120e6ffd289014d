// A heatmap with text in its cells. Its labels are plots of their own, which stay in view while it scrolls.

import { clamp, h, reveal, sum } from "./dom.js";
import { bars, colorScale, draw, escape, fit, isNarrow, labels, measure, palette, probability, style } from "./plot.js";

const PADDING = 9;
const MAX_TEXT_WIDTH = 230;
const NUMBER_WIDTH = 40;
const MARGIN_WIDTH = 100;
const LINE = 21;

const widest = (texts, weight) => Math.ceil(Math.max(0, ...texts.map((text) => measure(text, weight))));

/** Where everything goes, in pixels. */
function arrange(box, { rowLabels, briefRowLabels, columnLabels, texts, rowMargin, columnMargin }) {
  const natural = columnLabels.map((label, j) => {
    const text = Math.max(widest([label], 600), widest(texts.map((line) => line[j])), columnMargin ? 62 : 0);
    return Math.min(text, MAX_TEXT_WIDTH) + 2 * PADDING;
  });
  const marginWidth = rowMargin ? (isNarrow(box) ? NUMBER_WIDTH + 6 : MARGIN_WIDTH) : 0;
  const sideFor = (names) =>
    Math.min(widest(names) + 2 * PADDING, box.clientWidth * (rowMargin ? 0.24 : 0.4)) + marginWidth;
  const isBrief = briefRowLabels && (isNarrow(box) || sideFor(briefRowLabels) + sum(natural) <= box.clientWidth);
  const names = isBrief ? briefRowLabels : rowLabels;
  const side = Math.ceil(sideFor(names));
  const stretch = clamp((box.clientWidth - side - 1) / sum(natural), 1, 5);
  const edges = natural.reduce((all, width) => [...all, all.at(-1) + Math.floor(width * stretch)], [0]);
  const top = LINE * (columnMargin ? 2 : 1) + 3;
  const scrollBar = side + edges.at(-1) > box.clientWidth ? 12 : 0;
  const rowHeight = clamp(Math.floor((box.offsetHeight - top - scrollBar) / names.length), LINE, 34);
  return { names, side, marginWidth, top, edges, rowHeight, width: edges.at(-1), height: rowHeight * names.length };
}

function drawTop(element, { columnLabels, columnMargin }, { edges, width, top }) {
  const room = (j) => edges[j + 1] - edges[j] - 2 * PADDING;
  const at = (j, line) => ({ x: edges[j] + PADDING, y: LINE * (line + 0.5) });
  const names = columnLabels.map((label, j) => ({ ...at(j, 0), text: fit(label, room(j), 600) }));
  const traces = [labels(names, { side: "right", weight: 600 })];
  if (columnMargin) {
    const meter = (value, j) => ({ ...at(j, 1), x: at(j, 1).x + NUMBER_WIDTH, length: room(j) - NUMBER_WIDTH, value });
    const numbers = columnMargin.map((value, j) => ({ ...at(j, 1), text: probability(value) }));
    traces.push(labels(numbers, { side: "right" }), ...bars(columnMargin.map(meter)));
  }
  draw(element, width, top, traces);
}

function drawSide(element, { rowMargin }, { names, side, marginWidth, rowHeight, height }) {
  const y = (i) => rowHeight * (i + 0.5);
  const start = side - marginWidth;
  const points = names.map((name, i) => ({ x: 2, y: y(i), text: fit(name, start - PADDING) }));
  const traces = [labels(points, { side: "right", color: rowMargin && style("--muted") })];
  if (rowMargin) {
    traces.push(
      labels(
        rowMargin.map((value, i) => ({ x: start, y: y(i), text: probability(value) })),
        { side: "right" },
      ),
    );
    const length = marginWidth - NUMBER_WIDTH - PADDING;
    if (length > 0)
      traces.push(...bars(rowMargin.map((value, i) => ({ x: start + NUMBER_WIDTH, y: y(i), length, value }))));
  }
  draw(element, side, height, traces);
}

function drawBody(element, matrix, { edges, rowHeight, width, height }, outline) {
  const { values, texts, rowLabels, columnLabels, describe = (i, j) => probability(values[i][j]) } = matrix;
  const { hot, from } = palette();
  const hover = (i, j) =>
    [rowLabels[i], columnLabels[j], describe(i, j)].map((line) => escape(fit(line, 320))).join("<br>");
  const heatmap = {
    type: "heatmap",
    x: edges,
    y: [0, ...values.map((_, i) => rowHeight * (i + 1))],
    z: values,
    zmin: 0,
    zmax: 1,
    xgap: 2,
    ygap: 2,
    colorscale: colorScale(),
    showscale: false,
    hoverinfo: "text",
    hovertext: values.map((line, i) => line.map((_, j) => hover(i, j))),
  };
  const point = (text, i, j) => ({
    x: edges[j] + PADDING,
    y: rowHeight * (i + 0.5),
    text: fit(text, edges[j + 1] - edges[j] - 2 * PADDING),
    color: values[i][j] >= from ? hot : undefined,
  });
  const points = texts.flatMap((line, i) => line.map((text, j) => point(text, i, j)));
  const frame = ({ left, top, width: across, height: down }) => ({
    type: "rect",
    x0: left + 1,
    x1: left + across - 1,
    y0: top + 1,
    y1: top + down - 1,
    line: { color: style("--copied-line"), width: 2 },
  });
  draw(element, width, height, [heatmap, labels(points, { side: "right" })], outline ? [frame(outline)] : []);
}

/** A column that is out of view comes to the middle, with no other cut in half at the left. */
function scrollTo(box, { edges, side, top, rowHeight }, row, column) {
  const [left, right, room] = [edges[column], edges[column + 1], box.clientWidth - side];
  if (left < box.scrollLeft || right > box.scrollLeft + room) {
    box.scrollLeft = Math.min(
      left,
      edges.find((edge) => edge >= (left + right - room) / 2),
    );
  }
  reveal(box, { left: box.scrollLeft, width: 0, top: top + row * rowHeight, height: rowHeight }, { left: 0, top });
}

/**
 * `matrix` has `values[i][j]` from 0 to 1, the `texts[i][j]` to write over them, `rowLabels` and `columnLabels`.
 * It may have `rowMargin` and `columnMargin` (a probability for each), `briefRowLabels` (used when no column is
 * hidden), `corner` (a line of text for each margin), `describe(i, j)`, `onClick(i, j)`, and a `focus` to scroll to:
 * `{row, column, outlined}`, or with `nearRow` in place of `row` to outline the whole column.
 */
export function drawMatrix(box, matrix) {
  if (!box.firstChild) {
    const parts = ["corner", "top", "side", "body"].map((className) => h("div", { className }));
    box.append(h("div", { className: "matrix" }, parts));
  }
  const [corner, top, side, body] = box.firstChild.children;
  const layout = arrange(box, matrix);
  const { edges, rowHeight, height } = layout;
  const { focus, onClick } = matrix;
  const area = focus && {
    left: edges[focus.column],
    width: edges[focus.column + 1] - edges[focus.column],
    top: (focus.row ?? 0) * rowHeight,
    height: focus.row === undefined ? height : rowHeight,
  };
  corner.style.width = `${layout.side}px`;
  corner.replaceChildren(...(matrix.corner ?? []).map((line) => h("div", {}, line)));
  drawTop(top, matrix, layout);
  drawSide(side, matrix, layout);
  drawBody(body, matrix, layout, focus?.outlined && area);
  body.removeAllListeners("plotly_click");
  if (onClick) body.on("plotly_click", ({ points }) => onClick(...points[0].pointIndex));
  if (focus) scrollTo(box, layout, focus.row ?? focus.nearRow, focus.column);
}
