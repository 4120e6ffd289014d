// The chat page's inspector, in a dialog, on the numbers that were stored when a system gave a reply.

import { Inspector } from "../inspector.js";
import { openingToken } from "../tokens.js";
import { ask } from "./parts.js";

let inspector = null;

export async function openHeatmap(study, { item, system, history, response }) {
  const turn = { reply: { text: response, history }, figures: await ask(`studies/${study}/figures`, { item }) };
  const [dialog, root] = [document.querySelector("dialog"), document.querySelector("#why")];
  if (!inspector) {
    root.innerHTML = await (await fetch("page/inspector.html")).text();
    inspector = new Inspector(root, (turn, token) => inspector.show(turn, token));
  }
  dialog.querySelector("h2").textContent = `${system}, asked “${history.at(-1)}”`;
  dialog.showModal();
  inspector.show(turn, openingToken(turn));
}
