// The panel that shows why the selected reply was given. Redrawing it needs no request.

import { clamp, h } from "./dom.js";
import { FIGURES } from "./figures.js";
import { colorScale, erase, loaded } from "./plot.js";
import { markCurrent, tokenElements } from "./tokens.js";

const NO_REPLY = "Ask a question to see which rows, columns or FAQ entries the reply came from.";
const NO_FIGURE = "This reply drew on no row or FAQ entry, so there is nothing to plot.";

export class Inspector {
  #turn = null;
  #token = 0;
  #figure = null;
  #picked = null;
  #drawn = null;

  constructor(root, inspect) {
    Object.assign(this, { root, inspect, box: root.querySelector(".figure"), strip: root.querySelector(".strip") });
    this.strip.onkeydown = (event) => this.#key(event);
    const redraw = () => this.#draw();
    new ResizeObserver(redraw).observe(this.box, { box: "border-box" });
    new MutationObserver(redraw).observe(document.body, { attributeFilter: ["class"] });
  }

  show(turn, token) {
    this.#token = token;
    if (turn !== this.#turn) this.#open(turn);
    markCurrent(this.strip, token);
    this.#draw();
  }

  #open(turn) {
    this.#turn = turn;
    const data = turn?.figures;
    const figures = data ? FIGURES.filter((figure) => figure.applies(data)) : [];
    const fitting = figures.filter((figure) => figure.source === data.source);
    const preferred = fitting.length ? fitting : figures;
    const tab = (figure) => h("button", { role: "tab", onclick: () => this.#pick(figure) }, figure.title);
    this.root.querySelector(".views").replaceChildren(...figures.map(tab));
    const telling = preferred.find((figure) => !figure.isBlank?.(data)) ?? preferred[0];
    this.#choose(preferred.includes(this.#picked) ? this.#picked : telling);
    this.strip.replaceChildren(...(data?.columns ? tokenElements(turn, this.inspect) : []));
    this.strip.tabIndex = data?.columns ? 0 : -1;
    const understood = this.root.querySelector(".understood");
    understood.hidden = !data?.understood;
    understood.lastElementChild.textContent = data?.understood ?? "";
  }

  #pick(figure) {
    this.#picked = figure;
    this.#choose(figure);
    this.#draw();
  }

  #choose(figure) {
    this.#figure = figure;
    for (const tab of this.root.querySelectorAll("[role=tab]")) tab.ariaSelected = tab.textContent === figure.title;
  }

  #key(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    this.inspect(this.#turn, clamp(this.#token + step, 0, this.#turn.figures.tokens.length - 1));
  }

  async #draw() {
    if (this.#figure) await loaded;
    const [turn, figure] = [this.#turn, this.#figure];
    if (!figure || figure !== this.#drawn) erase(this.box);
    this.#drawn = figure;
    const legend = this.root.querySelector(".legend");
    const caption = this.root.querySelector(".caption");
    legend.hidden = !figure?.hasScale;
    legend.style.setProperty(
      "--scale",
      colorScale()
        .map(([stop, color]) => `${color} ${100 * stop}%`)
        .join(),
    );
    if (figure) {
      const choose = (token) => this.inspect(turn, token);
      caption.textContent = figure.draw(this.box, turn.figures, { token: this.#token, choose });
    } else {
      caption.textContent = "";
      this.box.append(h("div", { className: "placeholder" }, h("i"), h("p", {}, turn ? NO_FIGURE : NO_REPLY)));
    }
  }
}
