// A study before it opens: its design, saved at each change, beside what that design would mean.

import { h, number } from "../dom.js";
import { inOrder } from "../link.js";
import { ask, button, card, field, fixed, heading, note, option, padded, redraw, send, tag } from "./parts.js";

const NUMBERS = {
  ratings_per_output: ["Ratings of each output"],
  low: ["Lowest score"],
  high: ["Highest score"],
  checks: ["Attention checks", "For each annotator."],
  practice: ["Practice items", "Up to 3."],
  idle_hours: ["Idle hours", "Then others may take the work."],
};
const SWITCHES = { show_reference: "Show the reference response", lower_case: "Show every reply in lower case" };

const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

function criterionEditor({ name = "", question = "", anchors = [] }, onRemove) {
  const inputs = [h("input", { value: name }), h("input", { value: question })];
  const texts = h("textarea", { value: anchors.join("\n"), rows: 5 });
  const element = h(
    "div",
    { className: "criterion" },
    field("Criterion", inputs[0]),
    field("Question", inputs[1]),
    button("Remove", () => (element.remove(), onRemove())),
    h(
      "details",
      {},
      h("summary", {}, "Anchors"),
      field("One line for each score from the lowest, or just the two ends", texts),
    ),
  );
  element.read = () => ({ name: inputs[0].value, question: inputs[1].value, anchors: lines(texts.value) });
  return element;
}

function summary(preview) {
  const figure = (value, label) => h("div", {}, h("b", {}, value), h("span", {}, label));
  const difference = preview.detectable_difference;
  return [
    h(
      "div",
      { className: "figures" },
      figure(number(preview.outputs), `outputs in ${number(preview.contexts)} contexts`),
      figure(number(preview.ratings), "ratings in all"),
      figure([...new Set(preview.workload)].map(number).join("–"), "items for each annotator"),
      figure(fixed(difference), "points: the difference it can detect"),
    ),
    note(`${preview.systems.join(", ")}; from ${preview.source}.`),
    note(
      difference
        ? "The difference is an estimate, for 80 % power after correction, with raters as noisy as DSTC9's."
        : "Comparing systems takes two of them and five contexts.",
    ),
    ...preview.warnings.map((text) => h("p", { className: "warning" }, text)),
  ];
}

export function draftView({ id, name, design, preview }) {
  const isNumbered = design.annotators.every((name, at) => name === `Annotator ${at + 1}`);
  const inputs = {
    annotators: h("input", { value: isNumbered ? design.annotators.length : design.annotators.join(", ") }),
    instructions: h("textarea", { value: design.instructions, rows: 5 }),
  };
  for (const key in NUMBERS) inputs[key] = h("input", { type: "number", min: 0, value: design[key] });
  for (const key in SWITCHES) inputs[key] = h("input", { type: "checkbox", checked: design[key] });
  const criteria = h("div", { className: "stack" });
  const outlook = h("div", { className: "stack", "aria-live": "polite" }, summary(preview));
  const problem = h("p", { className: "warning error", role: "alert", hidden: true });

  function settings() {
    const values = Object.entries(inputs).map(([key, input]) => [key, key in SWITCHES ? input.checked : input.value]);
    const people = inputs.annotators.value.trim();
    const annotators = /^\d+$/.test(people) ? Number(people) : lines(people.replaceAll(",", "\n"));
    return {
      ...design,
      ...Object.fromEntries(values),
      annotators,
      criteria: [...criteria.children].map((c) => c.read()),
    };
  }

  /** Gives whether the server took it. */
  const save = () =>
    inOrder(async () => {
      try {
        outlook.replaceChildren(...summary((await ask(`studies/${id}/design`, settings())).preview));
        problem.hidden = true;
      } catch (error) {
        Object.assign(problem, { hidden: false, textContent: error.message });
      }
      return problem.hidden;
    });

  const open = async () => (await save()) && (await send(`studies/${id}/open`), redraw());
  const discard = async () => (await send(`studies/${id}/discard`), (location.hash = ""));
  criteria.append(...design.criteria.map((criterion) => criterionEditor(criterion, save)));
  const form = padded(
    h(
      "div",
      { className: "fields narrow" },
      field("Annotators", inputs.annotators, "How many, or names with commas."),
      Object.entries(NUMBERS).map(([key, [label, hint]]) => field(label, inputs[key], hint)),
    ),
    h(
      "div",
      {},
      Object.entries(SWITCHES).map(([key, label]) => option(label, inputs[key])),
    ),
    criteria,
    h(
      "div",
      {},
      button("Add a criterion", () => criteria.append(criterionEditor({}, save))),
    ),
    field("Instructions", inputs.instructions),
  );
  form.onchange = save;
  const actions = h(
    "div",
    { className: "actions" },
    button("Open the study", open, "primary"),
    button("Discard", discard),
  );
  const before = card("Before it opens", null, padded(outlook, problem, actions, note("Opening freezes the study.")));
  return [heading(name, tag("Draft", false)), h("div", { className: "pair" }, card("Design", null, form), before)];
}
