// An annotator's entries wait in the browser's storage until the server has committed them.

import { plural } from "../dom.js";
import { post, RETRY_MILLISECONDS } from "../link.js";
import { dismiss, notify } from "../notices.js";

const ENTRIES_AT_ONCE = 50;
const TIMEOUT_MILLISECONDS = 15000;

export class Queue {
  #waiting = new Map();
  #sending = false;
  #retry = null;
  problem = "";

  /** `onChange` gets the server's version of the task list, when a receipt has brought one. */
  constructor(route, annotator, onChange) {
    Object.assign(this, { route, onChange, prefix: `tod-demo/study/${annotator}/` });
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(this.prefix)) this.#waiting.set(key, JSON.parse(localStorage.getItem(key)));
    }
    addEventListener("beforeunload", (event) => {
      if ([...this.#waiting.keys()].some((key) => !localStorage.getItem(key))) event.preventDefault();
    });
  }

  /** Oldest first. */
  get entries() {
    return [...this.#waiting.values()].sort((a, b) => a.revision - b.revision);
  }

  get size() {
    return new Set(this.entries.map((entry) => entry.task)).size;
  }

  put(entry) {
    this.#waiting.set(this.#key(entry), entry);
    try {
      localStorage.setItem(this.#key(entry), JSON.stringify(entry));
    } catch {
      // With the storage full it still waits in memory, and leaving the page asks first.
    }
    this.flush();
  }

  async flush() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#retry);
    const tried = new Set();
    const untried = () => this.entries.filter((entry) => !tried.has(entry)).slice(0, ENTRIES_AT_ONCE);
    let problem = "";
    try {
      for (let batch = untried(); batch.length; batch = untried()) {
        for (const entry of batch) tried.add(entry);
        problem = (await this.#send(batch)) ?? problem;
      }
    } catch (error) {
      problem = error.message;
    }
    this.#sending = false;
    this.#report(problem);
  }

  #key = (entry) => `${this.prefix}${entry.task}/${entry.revision}`;

  /** Gives the reason, if the server refused any. Those are kept. */
  async #send(batch) {
    const answer = await post(`${this.route}/save`, batch, { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
    const { version, refused } = await answer.json();
    for (const entry of batch.filter((entry) => !refused[entry.task])) {
      this.#waiting.delete(this.#key(entry));
      localStorage.removeItem(this.#key(entry));
    }
    this.onChange(version);
    return Object.values(refused)[0];
  }

  #report(problem) {
    this.problem = problem;
    if (problem) {
      const kept = `${plural(this.size, "rating")} not saved yet, but kept in this browser. Trying again.`;
      notify("queue", "warning", `${problem} ${kept}`, null);
      this.#retry = setTimeout(() => this.flush(), RETRY_MILLISECONDS);
    } else dismiss("queue");
    this.onChange();
  }
}
