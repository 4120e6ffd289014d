// For each criterion: the means with their intervals, and the share of each score.

import { h } from "../dom.js";
import { escape, fit, loaded, palette, style } from "../plot.js";
import { capital } from "./parts.js";

const ROW_HEIGHT = 26;
const LABEL_WIDTH = 150;
const MAX_SHARES = 11;

function means({ systems, scores }, criterion) {
  const cells = systems.map((system) => scores[system][criterion] ?? {});
  const reach = cells.map(({ mean, high }) => (high ?? mean) - mean);
  return [
    {
      type: "scatter",
      mode: "markers",
      x: cells.map((cell) => cell.mean),
      error_x: { array: reach, color: style("--accent"), thickness: 1.5, width: 3 },
      marker: { color: style("--accent"), size: 8 },
      hovertemplate: "%{x:.2f}<extra></extra>",
      showlegend: false,
    },
  ];
}

/** The scale's points, or for a file the scores that occur. */
function points({ scale, scores }) {
  const given = Object.values(scores)
    .flatMap(Object.values)
    .flatMap((cell) => Object.keys(cell.distribution));
  return scale ?? [...new Set(given)].sort((a, b) => a - b);
}

/** From the colour of copied words at the lowest score, through grey, to the accent at the highest. */
function colour(fraction) {
  const end = style(fraction < 0.5 ? "--copied-line" : "--accent");
  const weight = Math.abs(2 * fraction - 1);
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(weight * channel(end, at) + (1 - weight) * channel(style("--line"), at)))})`;
}

function shares(figures, criterion) {
  const cells = figures.systems.map((system) => figures.scores[system][criterion]);
  return points(figures).map((score, at, all) => ({
    type: "bar",
    orientation: "h",
    name: String(score),
    x: cells.map((cell) => (cell ? (cell.distribution[score] ?? 0) / cell.n : 0)),
    marker: { color: colour(at / Math.max(1, all.length - 1)) },
    hovertemplate: `${score}: %{x:.0%}<extra></extra>`,
  }));
}

function plot({ systems }, title, traces, xaxis) {
  const y = systems.map((_, row) => row);
  const element = h("div", { role: "img", "aria-label": title });
  async function draw() {
    await loaded;
    if (!element.isConnected) return (Plotly.purge(element), observers.forEach((observer) => observer.disconnect()));
    const ticktext = systems.map((system) => `${escape(fit(system, LABEL_WIDTH))} `);
    const layout = {
      title: { text: escape(title), x: 0, xref: "container", y: 1, pad: { t: 8 }, font: { size: 13, weight: 600 } },
      width: element.clientWidth,
      height: 84 + ROW_HEIGHT * systems.length,
      margin: { l: 10, r: 16, t: 30, b: 50 },
      xaxis: { gridcolor: style("--line"), zeroline: false, fixedrange: true, ...xaxis },
      yaxis: {
        tickvals: y,
        ticktext,
        range: [y.length - 0.5, -0.5],
        automargin: true,
        showgrid: false,
        zeroline: false,
        fixedrange: true,
      },
      legend: {
        orientation: "h",
        traceorder: "normal",
        yref: "container",
        y: 0,
        xref: "container",
        x: 1,
        xanchor: "right",
        itemclick: false,
        itemdoubleclick: false,
      },
      font: { family: getComputedStyle(element).fontFamily, size: 12, color: palette().ink },
      paper_bgcolor: style("--card"),
      plot_bgcolor: style("--card"),
      barmode: "stack",
    };
    const image = { format: "svg", filename: title };
    const config = {
      modeBarButtons: [["toImage"]],
      toImageButtonOptions: image,
      displaylogo: false,
      showSendToCloud: false,
    };
    Plotly.react(
      element,
      traces().map((trace) => ({ ...trace, y })),
      layout,
      config,
    );
  }
  const observers = [new ResizeObserver(draw), new MutationObserver(draw)];
  observers[0].observe(element);
  observers[1].observe(document.body, { attributeFilter: ["class"] });
  return element;
}

export function plots(figures) {
  const pair = (criterion) =>
    h(
      "div",
      {},
      plot(figures, `${capital(criterion)}: mean and 95 % interval`, () => means(figures, criterion), {}),
      points(figures).length <= MAX_SHARES &&
        plot(figures, `${capital(criterion)}: share of each score`, () => shares(figures, criterion), {
          range: [0, 1],
          tickformat: ".0%",
        }),
    );
  return h("div", { className: "plots" }, figures.criteria.map(pair));
}
