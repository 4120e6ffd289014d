// The list of studies, and the form that drafts one.

import { h } from "../dom.js";
import { ask, button, card, field, note, option, padded, place, table, tag, upload } from "./parts.js";

const SHEETS = ".csv,.tsv,.txt,.xlsx,.json,.jsonl,.ndjson";

/** Each kind of source, with the inputs that it needs. */
const SOURCES = {
  outputs: ["A file of outputs", "outputs", "contexts"],
  corpus: ["A corpus", "corpus", "split", "data", "predictions", "systems", "contexts"],
  dialogues: ["My own dialogues", "dialogues", "table", "faq", "systems", "contexts"],
  chats: ["Saved chats", "table", "faq", "systems", "contexts"],
};

async function create(content) {
  location.hash = `study/${(await ask("create", content)).id}`;
}

function inputs({ systems, corpora, data }) {
  const file = (properties) => h("input", { type: "file", accept: SHEETS, ...properties });
  const boxes = systems.map((name) => option(name, h("input", { type: "checkbox", value: name })));
  const columns = "CSV, Excel or JSON Lines with context, history, system, response; optionally reference, knowledge.";
  return {
    outputs: field("Outputs", file(), columns),
    dialogues: field("Dialogues", file(), "With context and history; optionally reference."),
    corpus: field(
      "Corpus",
      h(
        "select",
        {},
        corpora.map((name) => h("option", {}, name)),
      ),
    ),
    split: field("Split", h("input", { value: "test" })),
    data: field("Corpora folder on the server", h("input", { value: data })),
    predictions: field("Files from predict", file({ multiple: true }), "Optional. Name each after its system."),
    table: field("Table", file(), "What they are about, unless it is one of the samples."),
    faq: field("FAQ", file()),
    systems: h("fieldset", { className: "field" }, h("legend", {}, "Built-in systems to run"), boxes),
    contexts: field("Contexts", h("input", { type: "number", min: 1 }), "Optional: the size of a random sample."),
  };
}

async function valueOf(element) {
  if (element.matches("fieldset")) return [...element.querySelectorAll(":checked")].map((box) => box.value);
  const input = element.querySelector("input, select");
  if (input.type !== "file") return input.value || undefined;
  const files = await Promise.all([...input.files].map(upload));
  return input.multiple ? files : files[0];
}

function newStudyCard(overview) {
  const fields = inputs(overview);
  const name = h("input", { maxLength: 100, placeholder: "Annotators never see it" });
  let kind = "outputs";
  function choose(chosen) {
    kind = chosen;
    for (const [input, element] of Object.entries(fields)) element.hidden = !SOURCES[kind].includes(input);
  }
  async function submit() {
    const content = { name: name.value, chats: kind === "chats" };
    for (const input of SOURCES[kind].slice(1)) content[input] = await valueOf(fields[input]);
    if (!content[kind]) throw new Error(`Choose a file of ${kind} first.`);
    await create(content);
  }
  choose(kind);
  const choices = Object.entries(SOURCES).map(([value, [label]]) =>
    option(label, h("input", { type: "radio", name: "kind", checked: value === kind, onchange: () => choose(value) })),
  );
  return card(
    "New study",
    button("Try the example study", () => create({})),
    padded(
      h("fieldset", { className: "field" }, h("legend", {}, "Start from"), choices),
      h("div", { className: "fields" }, Object.values(fields), field("Name", name)),
      h(
        "div",
        { className: "actions" },
        button("Create draft", submit, "primary"),
        note("Next you set who rates, and how."),
      ),
    ),
  );
}

function elsewhereCard(chosen) {
  const picker = h("input", { type: "file", accept: SHEETS });
  picker.onchange = async () => {
    chosen.ratings = await upload(picker.files[0]);
    location.hash = "file";
  };
  const columns = "With context, system, criterion, score; optionally rater. The file is analysed, not stored.";
  const chat = h("a", { className: "button", href: place("chat-ratings") }, "Ratings given in the chat");
  return card("Other ratings", chat, padded(field("Ratings gathered elsewhere", picker, columns)));
}

export async function homeView(chosen) {
  const overview = await ask("overview");
  const row = ({ id, name, open, systems }) => [
    h("a", { href: place(`study/${id}`) }, name),
    tag(open ? "Open" : "Draft", open),
    systems.join(", "),
  ];
  const list = overview.studies.length
    ? table(["Name", "State", "Systems"], overview.studies.map(row))
    : padded(note("None yet. The example study runs the built-in systems on dialogues about the sample tables."));
  const side = h("div", { className: "stack" }, card("Studies", null, list), elsewhereCard(chosen));
  return [h("div", { className: "pair" }, newStudyCard(overview), side)];
}
