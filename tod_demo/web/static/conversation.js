// The transcript, the example questions and the sending of messages.

import { h, reveal } from "./dom.js";
import { inGradio, report } from "./link.js";
import { dismiss } from "./notices.js";
import { RatingCard } from "./rating.js";
import { markCurrent, openingToken, tokenElements } from "./tokens.js";

const DRAFT_KEY = "tod-demo/draft";

const messageBox = () => document.querySelector("#message input, #message textarea");

function setMessage(text) {
  messageBox().value = text;
  messageBox().dispatchEvent(new Event("input", { bubbles: true }));
}

const withDraft = (...messages) => [...messages, messageBox().value].filter((text) => text?.trim()).join(" ");

const exchange = (message) => h("li", {}, h("p", { className: "bubble user", dir: "auto" }, message));

export class Conversation {
  /** The message that the Gradio event in progress carries. */
  sending = "";
  #items = new Map();
  #unanswered = new Map();
  #selected = null;
  #questions = [];

  constructor(root, { trigger, inspect, beforeSend }) {
    Object.assign(this, { root, trigger, inspect, beforeSend });
    this.list = root.querySelector(".turns");
    this.scroller = root.querySelector(".scroller");
    // The box's own submit event comes late, and would take the first letters of a fast typist's next message.
    document.addEventListener("keydown", ({ key, target, isComposing }) => {
      if (key === "Enter" && !isComposing && target === messageBox()) this.submit();
    });
    // Gradio reloads the page if the connection breaks during a message, so what is unanswered is kept with the draft.
    addEventListener("pagehide", () => sessionStorage.setItem(DRAFT_KEY, withDraft(...this.#unanswered.values())));
    this.card = new RatingCard(() => this.#showRatings());
  }

  show(work) {
    this.root.querySelector(".summary").replaceChildren(h("b", {}, work.system), work.summary);
    if (work.turns) {
      for (const item of this.#items.values()) item.remove();
      this.#items.clear();
      for (const turn of work.turns) this.#complete(this.list.appendChild(exchange(turn.reply.history.at(-1))), turn);
      this.#open(work.turns.at(-1));
    }
    this.offer(work.questions);
  }

  restoreDraft() {
    setMessage(withDraft(sessionStorage.getItem(DRAFT_KEY)));
  }

  offer(questions) {
    this.#questions = questions;
    const chip = (question) => h("button", { onclick: () => this.ask(question) }, question);
    const examples = this.root.querySelector(".examples");
    examples.replaceChildren(...questions.map(chip));
    examples.scrollLeft = 0;
  }

  submit() {
    const message = messageBox().value;
    setMessage("");
    this.ask(message);
  }

  async ask(message) {
    dismiss("error");
    const item = exchange(message);
    item.append(h("p", { className: "bubble thinking", "aria-label": "Thinking" }, h("i"), h("i"), h("i")));
    if (message.trim()) this.list.append(item);
    this.scroller.scrollTop = this.scroller.scrollHeight;
    this.#unanswered.set(item, message);
    await this.beforeSend();
    try {
      const { turn, error } = await inGradio(() => {
        this.sending = message.toWellFormed();
        this.trigger("submit");
      });
      if (error) throw new Error(error);
      item.lastChild.remove();
      this.#complete(item, turn);
      this.offer(this.#questions.filter((question) => !turn.reply.history.includes(question)));
      this.#open(turn);
    } catch (error) {
      item.remove();
      setMessage(withDraft(message));
      report(error);
    } finally {
      this.#unanswered.delete(item);
    }
  }

  select(turn, token) {
    const before = this.#items.get(this.#selected);
    const item = this.#items.get(turn);
    if (before && before !== item) {
      before.classList.remove("selected");
      markCurrent(before, null);
    }
    this.#selected = turn;
    if (!item) return;
    markCurrent(item, token);
    if (before === item) return;
    item.classList.add("selected");
    this.card.attach(item, turn);
    reveal(this.scroller, { left: 0, width: 0, top: item.offsetTop - 12, height: item.offsetHeight + 24 });
  }

  #open(turn) {
    this.inspect(turn, turn && openingToken(turn));
  }

  #complete(item, turn) {
    const open = () => turn === this.#selected || this.#open(turn);
    const isFreshStart = turn.reply.history.length === 1 && this.#items.size > 0;
    if (isFreshStart) item.prepend(h("p", { className: "divider" }, "New conversation"));
    item.append(
      h("p", { className: "bubble reply", dir: "auto", onclick: open }, tokenElements(turn, this.inspect)),
      h(
        "p",
        { className: "meta" },
        h("span", {}, turn.reply.system),
        h("span", { className: "rated" }),
        h("button", { onclick: open }, "Inspect and rate"),
      ),
    );
    this.#items.set(turn, item);
  }

  #showRatings() {
    for (const [turn, item] of this.#items) {
      const { text, state } = this.card.summary(turn);
      Object.assign(item.querySelector(".rated"), { textContent: text, className: `rated ${state}` });
    }
  }
}
