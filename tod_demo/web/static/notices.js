// Messages at the top of the page: at most one on each topic.

import { h } from "./dom.js";

const INFO_MILLISECONDS = 8000;
const shown = new Map();

export function dismiss(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

/** An "info" notice goes by itself; a "warning" or an "error" stays. `action` is `{label, run}`. */
export function notify(topic, level, text, action = { label: "Dismiss", run: () => dismiss(topic) }) {
  if (shown.get(topic)?.firstChild.textContent === text) return;
  dismiss(topic);
  const button = action && h("button", { onclick: action.run }, action.label);
  const notice = h("div", { className: `notice ${level}`, role: "alert" }, h("span", {}, text), button);
  document.querySelector(".notices").append(notice);
  shown.set(topic, notice);
  if (level === "info") setTimeout(() => shown.get(topic) === notice && dismiss(topic), INFO_MILLISECONDS);
}
