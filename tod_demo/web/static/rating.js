// The card that rates the selected reply. Each click is saved at once.

import { h } from "./dom.js";
import * as outbox from "./outbox.js";

const CRITERIA = {
  correctness: "Does it answer the question, with facts that agree with the data?",
  fluency: "Is it well-formed, readable English?",
  humanlikeness: "Could a helpful person have said it?",
};
const SCALE = [1, 2, 3, 4, 5];
const NAME_KEY = "tod-demo/rater";
const savedKey = (turn, rater) => `tod-demo/saved/${turn.reply.id}/${rater}`;

export class RatingCard {
  #turn = null;
  #rater = localStorage.getItem(NAME_KEY) ?? "";

  constructor(onChange) {
    this.onChange = onChange;
    this.name = h("input", {
      value: this.#rater,
      placeholder: "Your name",
      maxLength: 100,
      autocomplete: "name",
      "aria-label": "Your name",
      onchange: () => this.#rename(),
    });
    this.status = h("span", { role: "status" });
    const foot = h("div", { className: "rater" }, this.name, this.status);
    const scales = Object.keys(CRITERIA).map((criterion) => this.#scale(criterion));
    this.element = h("div", { className: "rating", role: "group", "aria-label": "Rate this reply" }, scales, foot);
    outbox.onChange(() => this.#render());
    outbox.onSaved((rating) => sessionStorage.setItem(savedKey(rating, rating.rater), JSON.stringify(rating.scores)));
  }

  attach(parent, turn) {
    this.#turn = turn;
    parent.append(this.element);
    this.#render();
  }

  /** The current rater's scores for `turn` in a few words, and whether they are stored. */
  summary(turn) {
    const { scores, state } = this.#lookUp(turn);
    const list = Object.keys(CRITERIA).map((criterion) => scores[criterion] ?? "–");
    const word = { none: "", saved: "Rated", saving: "Saving", unsaved: "Not saved" }[state];
    return { state, text: word && `${word} ${list.join(" · ")}` };
  }

  #lookUp(turn) {
    const unsaved = outbox.unsaved(turn.reply.id, this.#rater);
    if (unsaved) {
      const problem = this.#rater ? unsaved.problem && "Not saved yet" : "Enter your name to save";
      return { scores: unsaved.rating.scores, state: problem ? "unsaved" : "saving", text: problem ?? "Saving…" };
    }
    const scores = JSON.parse(sessionStorage.getItem(savedKey(turn, this.#rater)));
    return scores
      ? { scores, state: "saved", text: "Saved" }
      : { scores: {}, state: "none", text: "1 poor, 5 excellent" };
  }

  #scale(criterion) {
    const label = criterion[0].toUpperCase() + criterion.slice(1);
    const choice = (score) => {
      const onchange = () => this.#rate(this.#turn, { [criterion]: score });
      const radio = h("input", {
        type: "radio",
        name: criterion,
        value: score,
        "aria-label": `${label} ${score}`,
        onchange,
      });
      return h("label", {}, radio, h("span", { "aria-hidden": "true" }, score));
    };
    const properties = { className: "scale", role: "radiogroup", "aria-label": label, title: CRITERIA[criterion] };
    return h("div", properties, h("span", {}, label), SCALE.map(choice));
  }

  #rate({ reply, signature }, changes) {
    const scores = { ...this.#lookUp({ reply }).scores, ...changes };
    outbox.put({ reply, signature, rater: this.#rater, scores });
  }

  #rename() {
    this.#rater = this.name.value.trim().replace(/\s+/g, " ");
    if (this.#rater) for (const rating of outbox.claim()) this.#rate(rating, rating.scores);
    this.#render();
    localStorage.setItem(NAME_KEY, this.#rater);
  }

  #render() {
    if (!this.#turn) return;
    const { scores, state, text } = this.#lookUp(this.#turn);
    for (const radio of this.element.querySelectorAll("[type=radio]")) {
      radio.checked = scores[radio.name] === Number(radio.value);
    }
    Object.assign(this.status, { textContent: text, className: state });
    this.name.ariaInvalid = state === "unsaved" && !this.#rater ? "true" : null;
    this.onChange();
  }
}
