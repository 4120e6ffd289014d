// A page of cells with a cursor. A textarea lies unseen over the cursor's cell and holds its text, selected, so that
// typing, input methods and copying work as in any text field and the first keystroke is never lost.

import { clamp, h, number, reveal } from "./dom.js";

export const HEADER = -1;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Grid {
  /** `{row, column}`, where `row` counts among all the rows in view. */
  cursor = null;
  view = null;
  /** null, "typing" (arrows leave the cell) or "revising" (arrows move the caret). */
  #mode = null;
  #original = "";
  #marks = [];

  /** `sheet` has `set`, `paste`, `undo`, `redo`, `turnTo`, `leave` and `showControls`. */
  constructor(box, sheet) {
    Object.assign(this, { box, sheet, table: box.querySelector("table"), editor: box.querySelector(".editor") });
    this.table.addEventListener("pointerdown", (event) => (this.isTouch = event.pointerType === "touch"));
    this.table.onmousedown = (event) => this.#press(event);
    this.editor.onkeydown = (event) => this.#key(event);
    this.editor.oninput = () => this.#setMode(this.#mode ?? "typing");
    this.editor.onpaste = (event) => this.#paste(event);
    this.editor.onblur = () => this.commit();
    this.editor.onfocus = () => this.cursor || this.moveTo(this.view.offset, 0);
    new ResizeObserver(() => this.#place()).observe(this.table);
  }

  show(view) {
    this.view = view;
    if (this.cursor && !this.#mode) this.cursor = this.#inside(this.cursor.row, this.cursor.column);
    const cell = (tag, text, row, column) =>
      h(tag, { "data-row": row, "data-column": column, title: text.length > 40 ? text : "" }, h("div", {}, text));
    const line = ({ index, cells }, position) =>
      h(
        "tr",
        {},
        h("th", { scope: "row", "data-row": position, "data-column": 0 }, index === null ? "" : number(index + 1)),
        cells.map((text, column) => cell("td", text, position, column)),
      );
    this.table.replaceChildren(
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("td"),
          view.columns.map((name, column) => cell("th", name, HEADER, column)),
        ),
      ),
      h(
        "tbody",
        {},
        view.rows.map((row, onPage) => line(row, view.offset + onPage)),
      ),
    );
    this.mark(this.#marks);
    this.#place();
  }

  /** Mark the cells that a reply states, where they still say the same. */
  mark(cells) {
    this.#marks = cells;
    for (const element of this.table.querySelectorAll(".stated")) element.classList.remove("stated");
    for (const { row, column, value } of cells) {
      const onPage = this.view.rows.findIndex(({ index }) => index === row);
      const element = onPage >= 0 && this.#cell(this.view.offset + onPage, this.view.columns.indexOf(column));
      if (element?.textContent === value) element.classList.add("stated");
    }
  }

  moveTo(row, column) {
    this.commit();
    this.cursor = this.#inside(row, column);
    if (!this.#cell()) this.sheet.turnTo(Math.floor(this.cursor.row / this.view.pageRows));
    this.#place();
    this.editor.focus({ preventScroll: true });
    this.revealCursor();
  }

  clearCursor() {
    this.commit();
    this.cursor = null;
    this.editor.removeAttribute("style"); // or it would keep a shorter table scrolling as far as the last one
    this.#place();
  }

  revealCursor() {
    const cell = this.#cell();
    const corner = this.table.rows[0].cells[0];
    if (cell) reveal(this.box, this.#rectangle(cell), { left: corner.offsetWidth, top: corner.offsetHeight });
  }

  /** Open the cursor's cell with the caret at the end of `text`. */
  revise(text = this.editor.value) {
    this.#setMode("revising");
    this.editor.value = text;
    this.editor.setSelectionRange(text.length, text.length);
  }

  /** Put back text that the server refused, unless the visitor is typing elsewhere. */
  restore({ row, column, text }) {
    if (this.#mode) return;
    this.moveTo(row, column);
    this.revise(text);
  }

  commit() {
    if (!this.#mode) return;
    this.#setMode(null);
    if (this.editor.value !== this.#original) this.sheet.set(this.cursor, this.editor.value);
    else this.#place();
  }

  #inside(row, column) {
    return { row: clamp(row, HEADER, this.view.inView - 1), column: clamp(column, 0, this.view.columns.length - 1) };
  }

  #cell(row = this.cursor?.row, column = this.cursor?.column) {
    return this.table.querySelector(`[data-row="${row}"][data-column="${column}"]:not([scope])`);
  }

  #rectangle(cell) {
    const [inner, outer] = [cell.getBoundingClientRect(), this.box.getBoundingClientRect()];
    const [left, top] = [inner.left - outer.left + this.box.scrollLeft, inner.top - outer.top + this.box.scrollTop];
    return { left, top, width: inner.width, height: inner.height };
  }

  #setMode(mode) {
    if (mode && !this.#mode) this.#cover();
    this.#mode = mode;
    this.editor.classList.toggle("editing", Boolean(mode));
  }

  #cover() {
    const cell = this.#cell();
    if (!cell) return;
    const { left, top, width, height } = this.#rectangle(cell);
    const style = { left: `${left}px`, top: `${top}px`, minWidth: `${width}px`, minHeight: `${height}px` };
    Object.assign(this.editor.style, style);
  }

  #place() {
    if (!this.view) return;
    const cell = this.#cell();
    this.table.querySelector(".cursor")?.classList.remove("cursor");
    cell?.classList.add("cursor");
    this.#cover();
    this.sheet.showControls();
    if (this.#mode || !this.cursor) return;
    const { row, column } = this.cursor;
    this.editor.ariaLabel =
      row === HEADER ? `Name of column ${column + 1}` : `${this.view.columns[column]}, row ${row + 1}`;
    this.editor.value = cell?.textContent ?? "";
    this.#original = cell ? this.editor.value : null;
    if (document.activeElement === this.editor) this.editor.select();
    else this.editor.setSelectionRange(0, this.editor.value.length);
  }

  #press(event) {
    const cell = event.target.closest("[data-row]");
    if (!cell || event.button) return;
    event.preventDefault();
    const opens = !cell.scope && (this.isTouch || (cell === this.#cell() && document.activeElement === this.editor));
    this.moveTo(Number(cell.dataset.row), Number(cell.dataset.column));
    if (opens) this.revise();
  }

  #paste(event) {
    const text = event.clipboardData.getData("text/plain");
    if (!text || (this.#mode && !text.includes("\t"))) return;
    event.preventDefault();
    this.#setMode(null);
    this.sheet.paste(this.cursor, text);
  }

  #key(event) {
    const action = !event.isComposing && this.#actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  #actionFor({ key, shiftKey, ctrlKey, metaKey }) {
    const { row, column } = this.cursor;
    const { columns, inView, pageRows } = this.view;
    const command = ctrlKey || metaKey;
    const step = (down, across) => () => this.moveTo(row + down, column + across);
    if (key === "Tab") {
      const next = row * columns.length + column + (shiftKey ? -1 : 1);
      const nextRow = Math.floor(next / columns.length);
      return nextRow >= HEADER && nextRow < inView && (() => this.moveTo(nextRow, next - nextRow * columns.length));
    }
    if (key in ARROWS && this.#mode !== "revising") return step(...ARROWS[key].map((n) => n * (command ? 1e9 : 1)));
    if (this.#mode) {
      if (key === "Escape") return () => (this.#setMode(null), this.#place());
      return key === "Enter" && !shiftKey && step(1, 0);
    }
    if (command) {
      const history = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
      return history && (() => this.sheet[history]());
    }
    const clear = () => this.sheet.set(this.cursor, "");
    return {
      Enter: () => this.revise(),
      F2: () => this.revise(),
      Delete: clear,
      Backspace: clear,
      Escape: () => this.sheet.leave(),
      Home: step(0, -column),
      End: step(0, columns.length),
      PageUp: step(-pageRows, 0),
      PageDown: step(pageRows, 0),
    }[key];
  }
}
