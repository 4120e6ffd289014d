// A report as the server made it. Nothing is computed here.

import { h, number } from "../dom.js";
import { openHeatmap } from "./heatmap.js";
import {
  ask,
  button,
  capital,
  card,
  copyButton,
  fixed,
  heading,
  note,
  padded,
  redraw,
  send,
  table,
  tag,
} from "./parts.js";
import { ratersCard } from "./people.js";
import { plots } from "./plots.js";

const DOWNLOADS = { "table.tex": "LaTeX", "scores.csv": "CSV", "report.json": "JSON", "ratings.csv": "All ratings" };
const MISSING_NAMED = 12;

function downloadButton(subject, file, label) {
  async function download() {
    const href = URL.createObjectURL(await (await send(`report/${file}`, subject)).blob());
    h("a", { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return button(label, download, "small", { title: `Download ${file}` });
}

function scoresCard(subject, { systems, criteria, scores, agreement }) {
  const detail = (text) => h("span", { className: "muted" }, text);
  const score = (cell) =>
    cell
      ? [h("b", {}, fixed(cell.mean)), detail(` ${fixed(cell.low)} to ${fixed(cell.high)} · n = ${number(cell.n)}`)]
      : "–";
  const alpha = ({ alpha, outputs }) => [fixed(alpha), detail(` · n = ${number(outputs)} outputs`)];
  const rows = systems.map((system) => [system, ...criteria.map((name) => score(scores[system][name]))]);
  rows.push([detail("Krippendorff's α (ordinal)"), ...criteria.map((name) => alpha(agreement[name]))]);
  const downloads = Object.entries(DOWNLOADS).map(([file, label]) => downloadButton(subject, file, label));
  const explanation = padded(note("Mean, and 95 % interval clustered by context."));
  return card(
    "Results",
    [detail("Download"), ...downloads],
    table(["System", ...criteria.map(capital)], rows),
    explanation,
  );
}

function testsCard(subject, { tests }) {
  const p = (value) => (value < 0.001 ? "< 0.001" : fixed(value, 3));
  const row = (name, test) => [
    capital(name),
    `${test.better} over ${test.worse}`,
    fixed(test.difference),
    number(test.contexts),
    p(test.p),
    test.p_holm < 0.05 ? tag(p(test.p_holm)) : p(test.p_holm),
  ];
  const rows = Object.entries(tests).flatMap(([name, found]) => found.map((test) => row(name, test)));
  const columns = ["Criterion", "Systems", "Difference", "Shared contexts", "p", "p after Holm"];
  return rows.length > 0 && card("Paired tests", downloadButton(subject, "tests.csv", "CSV"), table(columns, rows));
}

function missingCard({ missing }) {
  const rows = Object.entries(missing)
    .filter(([, labels]) => labels.length)
    .map(([system, labels]) => {
      const named = labels.slice(0, MISSING_NAMED).join(", ") + (labels.length > MISSING_NAMED ? ", …" : "");
      return [system, number(labels.length), named];
    });
  return rows.length > 0 && card("Missing outputs", null, table(["System", "Missing", "Contexts"], rows));
}

function lowestCard({ study }, { lowest = [], criteria }) {
  const row = (output) => [
    [h("p", { className: "muted" }, output.history.at(-1)), h("p", {}, output.response)],
    output.system,
    ...output.means.map((mean) => fixed(mean, 1)),
    output.has_heatmap && button("Heatmap", () => openHeatmap(study, output), "small"),
  ];
  const columns = ["Message and reply", "System", ...criteria.map(capital), "Why"];
  return lowest.length > 0 && card("Lowest-rated replies", null, table(columns, lowest.map(row)));
}

function commentsCard({ comments = [] }) {
  const row = (c) => [c.rater, [c.skipped && tag("Skipped", false), " ", c.comment], c.response, c.system, c.context];
  const columns = ["Annotator", "Comment", "Reply", "System", "Context"];
  return comments.length > 0 && card("Comments", null, table(columns, comments.map(row)));
}

/** `subject` says what to report on. `people` makes the card of annotators, which comes first until there are ratings. */
export async function reportView(subject, people = ratersCard) {
  const figures = await ask("report/report.json", subject);
  const { title, blind, progress, methods } = figures;
  const top = heading(
    title,
    blind !== null && tag(blind ? "Blind" : "Not blind", blind),
    progress && note(`${number(progress.ratings)} of ${number(progress.planned)} ratings`),
    !subject.ratings && button("Refresh", redraw),
  );
  if (!methods) {
    const waiting = card("Results", null, padded(note("The table appears here with the first rating.")));
    return [top, people(figures), waiting, missingCard(figures), commentsCard(figures)];
  }
  return [
    top,
    scoresCard(subject, figures),
    card("Plots", null, plots(figures)),
    people(figures),
    testsCard(subject, figures),
    card("Methods paragraph", copyButton("Copy", methods), padded(h("p", { className: "methods" }, methods))),
    missingCard(figures),
    lowestCard(subject, figures),
    commentsCard(figures),
  ];
}
