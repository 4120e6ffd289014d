// The annotators: their invites, their progress, and how they rate.

import { h, number } from "../dom.js";
import { button, card, copyButton, fixed, note, padded, redraw, send, table, tag } from "./parts.js";

const HABITS = ["Median time", "Leniency", "Ranking without them"];
const EXPLANATION = "Leniency is how far a person's scores lie above other people's on the same outputs.";
const MAX_RATERS_SHOWN = 200;
const CHANGES = {
  Revoke: ["revoked", "End the link. The ratings still count."],
  Exclude: ["excluded", "End the link, and have others rate these outputs again."],
  Restore: ["active", "Make a new link, and count the ratings."],
};

const habits = ({ median_seconds: seconds, leniency, ranking_holds: holds }) => [
  seconds == null ? "–" : `${fixed(seconds, 1)} s`,
  `${leniency >= 0.005 ? "+" : ""}${fixed(leniency)}`,
  holds === undefined ? "–" : holds ? "Holds" : h("b", { className: "alert" }, "Changes"),
];

/** For ratings that were not gathered in a study. */
export function ratersCard({ annotators }) {
  const rows = Object.entries(annotators).map(([name, person]) => [name, number(person.outputs), ...habits(person)]);
  const rest = rows.length > MAX_RATERS_SHOWN ? ` The download has all ${number(rows.length)}.` : "";
  const shown = table(["Rater", "Outputs", ...HABITS], rows.slice(0, MAX_RATERS_SHOWN));
  return rows.length > 0 && card("Raters", null, shown, padded(note(EXPLANATION + rest)));
}

export function peopleCard({ id, invites }, { annotators }) {
  const link = ({ token }) => new URL(`rate/${token}`, document.baseURI).href;
  const change = async (path, content) => (await send(`studies/${id}/${path}`, content), redraw());

  function row(invite) {
    const { name, status } = invite;
    const person = annotators[name];
    const control = ([label, [wanted, title]]) =>
      wanted !== status &&
      button(label, () => change("status", { name, status: wanted }), "small", {
        title,
        "aria-label": `${label} ${name}`,
      });
    const copy = copyButton("Copy link", link(invite), "small", { "aria-label": `Copy the link for ${name}` });
    const open = h("a", { href: link(invite), target: "_blank", "aria-label": `Open the link for ${name}` }, "Open");
    const bar = h("progress", { max: person.assigned || 1, value: person.done, "aria-hidden": "true" });
    return [
      name,
      status === "active" ? h("div", { className: "actions" }, copy, open) : tag(status, false),
      h("div", { className: "actions" }, bar, `${number(person.done)} of ${number(person.assigned)}`),
      person.skipped,
      person.checks ? `${person.checks_passed} of ${person.checks}` : "–",
      ...habits(person),
      h("div", { className: "actions" }, Object.entries(CHANGES).map(control)),
    ];
  }

  const name = h("input", { placeholder: "Another annotator's name", "aria-label": "Another annotator's name" });
  const add = button("Invite", () => change("invite", { name: name.value }));
  name.onkeydown = (event) => void (event.key === "Enter" && add.click());
  const all = invites.filter(({ status }) => status === "active").map((invite) => `${invite.name}\t${link(invite)}`);
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  const reach =
    " These links work only on this computer. For others, serve with --host, and open this page at that address.";
  return card(
    "Annotators",
    copyButton("Copy all links", all.join("\n")),
    table(["Name", "Invite", "Progress", "Skipped", "Checks passed", ...HABITS, "Access"], invites.map(row)),
    padded(h("div", { className: "actions invite" }, name, add), note(EXPLANATION + (isLocal ? reach : ""))),
  );
}
