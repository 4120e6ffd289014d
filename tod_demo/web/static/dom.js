// Building elements. Strings become text nodes, so a visitor's text is never read as markup.

const ICONS = {
  plus: "M12 5v14M5 12h14",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M9 14 4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "m15 14 5-5-5-5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  upload: "M12 15V4M7 9l5-5 5 5M4 16v4h16v-4",
  download: "M12 4v11M7 10l5 5 5-5M4 16v4h16v-4",
  first: "m17 6-6 6 6 6M7 6v12",
  previous: "m15 6-6 6 6 6",
  next: "m9 6 6 6-6 6",
  last: "m7 6 6 6-6 6M17 6v12",
};

/** `properties` are the element's own, except those with a hyphen, which are attributes. */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export function addIcons(root) {
  for (const button of root.querySelectorAll("[data-icon]")) {
    const svg = `<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[button.dataset.icon]}"/></svg>`;
    button.insertAdjacentHTML("afterbegin", svg);
  }
}

export const number = (value) => value.toLocaleString("en");

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** Scroll `box`, and nothing around it, just enough to show a rectangle clear of what sticks to its left and top. */
export function reveal(box, { left, top, width, height }, stuck = { left: 0, top: 0 }) {
  box.scrollLeft = Math.min(Math.max(box.scrollLeft, left + width - box.clientWidth), left - stuck.left);
  box.scrollTop = Math.min(Math.max(box.scrollTop, top + height - box.clientHeight), top - stuck.top);
}
