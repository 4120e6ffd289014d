// Plotly, laid out in pixels: text keeps its size, and a figure too large for its panel scrolls.

import { h } from "./dom.js";

const FONT_SIZE = 12.5;
const FONT = '"IBM Plex Sans", system-ui, sans-serif';
const font = (weight) => `${weight} ${FONT_SIZE}px ${FONT}`;

// Lightness changes steadily along both scales, so they read the same with any colour vision.
const PALETTES = {
  light: { scale: ["#f3f6f9", "#c9ebe0", "#41b0bd", "#2468a8", "#1b2a6b"], ink: "#0f172a", hot: "#ffffff", from: 0.5 },
  dark: { scale: ["#1c2638", "#243f66", "#1f8a8c", "#6cc96a", "#f6e64b"], ink: "#e2e8f0", hot: "#0b1220", from: 0.45 },
};

// The stops crowd near 0, so that small probabilities can be told apart.
const STOPS = [0, 0.08, 0.35, 0.65, 1];

const isDark = () => document.body.classList.contains("dark");

export const palette = () => PALETTES[isDark() ? "dark" : "light"];

export const colorScale = () => palette().scale.map((color, step) => [STOPS[step], color]);

export const style = (name) => getComputedStyle(document.querySelector("#app")).getPropertyValue(name).trim();

export const loaded = Promise.all([
  ...[400, 600].map((weight) => document.fonts.load(font(weight))),
  new Promise((onload, onerror) => document.head.append(h("script", { src: "plotly.min.js", onload, onerror }))),
]);

export const isNarrow = (box) => box.clientWidth < 500;

export const probability = (value) => value.toFixed(3);

/** Plotly reads tags and entities in its labels. */
export const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

export function measure(text, weight = 400) {
  ruler.font = font(weight);
  return ruler.measureText(text).width;
}

/** `text` on one line, cut to `width`. */
export function fit(text, width, weight) {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  if (measure(letters.join(""), weight) <= width) return letters.join("");
  letters.length = Math.min(letters.length, Math.ceil(width / 3));
  while (letters.length && measure(`${letters.join("")}…`, weight) > width) letters.pop();
  return `${letters.join("")}…`;
}

/** Each of `points` is `{x, y, text}` and may have a `color`. `side` is where the text lies from its point. */
export function labels(points, { side = "center", color = palette().ink, weight = 400 } = {}) {
  return {
    type: "scatter",
    mode: "text",
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
    text: points.map((point) => escape(point.text)),
    textposition: `middle ${side}`,
    textfont: { color: points.map((point) => point.color ?? color), weight },
    hoverinfo: "skip",
  };
}

/** Each of `meters` is `{x, y, length, value}`: a track that starts at the point, filled to a probability. */
export function bars(meters) {
  const bar = (lengths, color) => ({
    type: "bar",
    orientation: "h",
    base: meters.map((meter) => meter.x),
    y: meters.map((meter) => meter.y),
    x: lengths,
    width: 7,
    marker: { color, cornerradius: 3, line: { width: 0 } },
    hoverinfo: "skip",
  });
  return [
    bar(
      meters.map((meter) => meter.length),
      style("--line"),
    ),
    bar(
      meters.map((meter) => meter.length * meter.value),
      style("--accent"),
    ),
  ];
}

/** The origin is at the top left. An element is left alone if it already shows the same. */
export function draw(element, width, height, traces, shapes = []) {
  const axis = (range) => ({ range, visible: false, fixedrange: true });
  const layout = {
    width,
    height,
    shapes,
    xaxis: axis([0, width]),
    yaxis: axis([height, 0]),
    margin: { l: 0, r: 0, t: 0, b: 0 },
    font: { family: FONT, size: FONT_SIZE },
    hoverlabel: {
      bgcolor: style("--card"),
      bordercolor: style("--muted"),
      align: "left",
      font: { family: FONT, color: palette().ink },
    },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    barmode: "overlay",
    dragmode: false,
    showlegend: false,
  };
  const drawing = JSON.stringify([traces, layout]);
  if (element.drawing === drawing) return;
  element.drawing = drawing;
  const staticPlot = traces.every((trace) => trace.hoverinfo === "skip");
  Plotly.react(element, traces, layout, { staticPlot, displayModeBar: false, showSendToCloud: false });
}

export function erase(root) {
  for (const element of root.querySelectorAll(".js-plotly-plot")) Plotly.purge(element);
  root.replaceChildren();
}
