// What the owner's views are built from, and their line to the server.

import { h } from "../dom.js";
import { post, report } from "../link.js";
import { dismiss } from "../notices.js";

export const key = location.pathname.split("/").at(-1);

export const send = (path, content) => post(`owner/${key}/${path}`, content);

export const ask = async (path, content) => (await send(path, content)).json();

export const place = (hash = "") => `${location.pathname}#${hash}`;

/** Draw the current view again from the server. */
export const redraw = () => dispatchEvent(new Event("hashchange"));

/** A file as the server takes it. */
export function upload(file) {
  return new Promise((resolve, reject) => {
    const onload = ({ target }) => resolve({ name: file.name, content: target.result.split("base64,")[1] ?? "" });
    const onerror = () => reject(new Error(`${file.name} cannot be read.`));
    Object.assign(new FileReader(), { onload, onerror }).readAsDataURL(file);
  });
}

/** It is disabled while `run` is at work, and shows what went wrong. */
export function button(label, run, style = "", properties = {}) {
  const element = h("button", { type: "button", className: `button ${style}`, ...properties }, label);
  element.onclick = async () => {
    element.disabled = element.ariaBusy = true;
    dismiss("error");
    try {
      await run(element);
    } catch (error) {
      report(error);
    }
    element.disabled = element.ariaBusy = false;
  };
  return element;
}

/** The clipboard's own interface is missing from pages on plain HTTP, so the older command is used. */
export function copyButton(label, text, style = "small", properties = {}) {
  function copy(element) {
    const fill = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
    document.addEventListener("copy", fill, { once: true });
    element.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    setTimeout(() => (element.textContent = label), 1200);
  }
  return button(label, copy, style, properties);
}

export function card(title, tools, ...content) {
  const bar = h("div", { className: "bar" }, h("h2", { className: "card-title" }, title), tools);
  return h("section", { className: "card", "aria-label": title }, bar, ...content);
}

export const padded = (...content) => h("div", { className: "padded" }, ...content);

export const note = (text) => h("p", { className: "muted" }, text);

export const tag = (text, isOn = true) => h("span", { className: isOn ? "tag" : "tag off" }, text);

export function field(label, input, hint) {
  input.ariaDescription = hint;
  return h("div", { className: "field" }, h("label", {}, h("span", {}, label), input), hint && h("small", {}, hint));
}

export const option = (label, input) => h("label", { className: "option" }, input, label);

export function table(columns, rows) {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      columns.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  const body = h(
    "tbody",
    {},
    rows.map((row) =>
      h(
        "tr",
        {},
        row.map((cell) => h("td", {}, cell)),
      ),
    ),
  );
  return h("div", { className: "scrolls", tabIndex: 0 }, h("table", {}, head, body));
}

export const fixed = (value, digits = 2) =>
  value
    ?.toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−") ?? "–";

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export const heading = (title, ...rest) => h("div", { className: "heading" }, h("h2", {}, title), ...rest);
