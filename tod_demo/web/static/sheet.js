// The table or the FAQ: its toolbar, and keeping the grid in step with the server, which holds the whole sheet.
// An edit shows at once; the server's page replaces what is shown when no edit is still on its way.

import { addIcons, h, number, plural } from "./dom.js";
import { Grid, HEADER } from "./grid.js";
import { deliver, inOrder, Refusal, report } from "./link.js";
import { dismiss } from "./notices.js";

const SEARCH_DELAY_MILLISECONDS = 120;
const STALE = 409;
const NAMES = { table: "table", faq: "FAQ" };

export class Sheet {
  #confirmed = null;
  #pending = 0;
  #searchTimer = null;

  constructor(root, kind, trigger) {
    Object.assign(this, { root, kind, trigger });
    addIcons(root);
    this.grid = new Grid(root.querySelector(".grid"), this);
    this.search = root.querySelector("[type=search]");
    this.search.oninput = () => this.#searchSoon();
    this.file = root.querySelector("[type=file]");
    this.file.onchange = () => this.#upload(this.file.files[0]);
    root.ondragover = root.ondrop = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") this.#upload(event.dataTransfer.files[0]);
    };
    addEventListener("beforeunload", (event) => {
      this.grid.commit();
      if (this.#pending) event.preventDefault();
    });
    for (const button of root.querySelectorAll("[data-do]")) {
      button.onclick = () => {
        this.grid.commit();
        this[button.dataset.do]();
      };
    }
  }

  get view() {
    return this.grid.view;
  }

  show({ sheets, system, reads }) {
    const view = sheets[this.kind];
    const hint = this.root.querySelector(".hint");
    const isRead = reads.includes(this.kind);
    hint.classList.toggle("unread", !isRead);
    hint.textContent = isRead
      ? "Click a cell or a column's name and type, or paste from a spreadsheet."
      : `${system} does not read the ${NAMES[this.kind]}. Choose another system to ask about it.`;
    if (view.revision !== this.#confirmed?.revision) this.#startOver();
    this.#confirmed = view;
    this.#settle();
  }

  showControls() {
    const { offset, rows, inView, total, query, columns, canUndo, canRedo } = this.view;
    const { cursor } = this.grid;
    const [hasBefore, hasAfter] = [offset > 0, offset + rows.length < inView];
    const isSeen = Boolean(this.root.querySelector(".cursor"));
    const enabled = {
      deleteRow: isSeen && cursor.row !== HEADER,
      deleteColumn: isSeen,
      undo: canUndo || this.#pending,
      redo: canRedo,
      firstPage: hasBefore,
      previousPage: hasBefore,
      nextPage: hasAfter,
      lastPage: hasAfter,
    };
    for (const [name, on] of Object.entries(enabled)) this.root.querySelector(`[data-do=${name}]`).disabled = !on;
    const isPaged = hasBefore || hasAfter;
    const range = isPaged ? `${number(offset + 1)}–${number(offset + rows.length)} of ` : "";
    const found = query ? `${number(inView)} found in ` : "";
    const count = `${range}${found}${plural(total, "row")}, ${plural(columns.length, "column")}`;
    const blank = query
      ? "No row holds these words."
      : `The ${NAMES[this.kind]} is empty. Add a row, or upload a file.`;
    this.root.querySelector(".pager").hidden = !isPaged;
    this.root.querySelector(".count").textContent = count;
    this.root.querySelector(".blank").textContent = inView ? "" : blank;
  }

  set({ row, column }, text) {
    const cells = row === HEADER ? this.view.columns : this.view.rows[row - this.view.offset]?.cells;
    if (cells) cells[column] = text;
    const edit = { action: "set", row, column, text };
    this.#change(edit).then((accepted) => accepted || (row !== HEADER && this.grid.restore(edit)));
  }

  paste({ row, column }, text) {
    this.#change({ action: "paste", row, column, text });
  }

  addRow() {
    const { view } = this;
    const row = this.root.querySelector(".cursor") ? this.grid.cursor.row + 1 : view.inView;
    if (row > view.offset + view.rows.length) Object.assign(view, { offset: row, rows: [] });
    view.rows.splice(row - view.offset, 0, { index: null, cells: view.columns.map(() => "") });
    view.inView += 1;
    this.#change({ action: "insert_row", row }, Math.floor(row / view.pageRows));
    this.grid.moveTo(row, 0);
  }

  deleteRow() {
    const { row } = this.grid.cursor;
    this.view.rows.splice(row - this.view.offset, 1);
    this.view.inView -= 1;
    this.#change({ action: "delete_row", row });
  }

  addColumn() {
    const column = this.grid.cursor ? this.grid.cursor.column + 1 : this.view.columns.length;
    for (const cells of this.#lines()) cells.splice(column, 0, "");
    this.#change({ action: "insert_column", column });
    this.grid.moveTo(HEADER, column);
  }

  deleteColumn() {
    const { column } = this.grid.cursor;
    if (this.view.columns.length > 1) for (const cells of this.#lines()) cells.splice(column, 1);
    this.#change({ action: "delete_column", column });
  }

  undo = () => this.#change("undo");
  redo = () => this.#change("redo");
  firstPage = () => this.#browse(0);
  previousPage = () => this.#browse(this.view.offset / this.view.pageRows - 1);
  nextPage = () => this.#browse(this.view.offset / this.view.pageRows + 1);
  lastPage = () => this.#browse(this.view.inView);
  pickFile = () => this.file.click();
  leave = () => this.search.focus();

  async turnTo(page) {
    await this.#request("view", () => ({ page }));
    this.grid.revealCursor();
  }

  async download() {
    try {
      const file = await inOrder(async () => (await deliver(`sheets/${this.kind}/download`)).blob());
      const link = h("a", { href: URL.createObjectURL(file), download: `${this.kind}.csv` });
      link.click();
      URL.revokeObjectURL(link.href);
    } catch (error) {
      report(error);
    }
  }

  #lines() {
    return [this.view.columns, ...this.view.rows.map((row) => row.cells)];
  }

  #startOver() {
    this.grid.clearCursor();
    this.grid.box.scrollTo(0, 0);
  }

  #browse(page) {
    this.#startOver();
    this.turnTo(Math.floor(page));
  }

  /** The rows are about to be others, so they cannot be clicked until `request` is answered. */
  async #replaceRows(request) {
    this.grid.box.inert = true;
    const accepted = await request();
    this.grid.box.inert = Boolean(this.#searchTimer);
    if (accepted) this.#startOver();
    return accepted;
  }

  #searchSoon() {
    this.grid.box.inert = true;
    clearTimeout(this.#searchTimer);
    this.#searchTimer = setTimeout(() => {
      this.#searchTimer = null;
      this.#replaceRows(() => this.#request("view", () => ({ query: this.search.value })));
    }, SEARCH_DELAY_MILLISECONDS);
  }

  async #upload(file) {
    if (!file) return;
    dismiss("error");
    const path = `upload?name=${encodeURIComponent(file.name)}`;
    const content = async () => {
      await file.slice(0, 1).arrayBuffer(); // a folder, or a file that has gone, would look like an outage
      return file;
    };
    if (await this.#replaceRows(() => this.#request(path, content))) this.trigger("upload");
    this.file.value = "";
  }

  #change(command, page = null) {
    dismiss("error");
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const accepted = this.#request("change", () => ({ id, revision: this.#confirmed.revision, command, page }));
    this.grid.show(this.view);
    return accepted;
  }

  /** `content` is called when the request's turn comes. Gives whether the server accepted it. */
  #request(path, content) {
    const fetchView = async (to, body) => (await deliver(`sheets/${this.kind}/${to}`, body)).json();
    this.#pending += 1;
    return inOrder(async () => {
      try {
        this.#confirmed = await fetchView(path, await content());
        return true;
      } catch (error) {
        report(error);
        if (error instanceof Refusal && error.status === STALE) this.#confirmed = await fetchView("view", {});
        return false;
      } finally {
        this.#pending -= 1;
        this.#settle();
      }
    });
  }

  #settle() {
    if (this.#pending) return;
    const { query } = this.#confirmed;
    if (!this.#searchTimer && query.trim() !== this.search.value.trim()) this.search.value = query;
    this.grid.show(structuredClone(this.#confirmed));
  }
}
