// An annotator's place and scores. Every step is synchronous, so a key always lands on the item that is showing.

import { Queue } from "./queue.js";

const isDone = (task) => Boolean(task.scores) || task.skipped;

export class Session {
  /** `draft` has the scores on screen, and `scale` is the one that the next digit fills. */
  index = 0;
  draft = [];
  scale = 0;
  #shownAt = 0;
  #sent = [];

  constructor(route, desk, onChange) {
    this.queue = new Queue(route, desk.annotator, onChange);
    this.#sent = this.queue.entries;
    this.adopt(desk);
  }

  /** Take a new list from the server. What was entered here may be newer, and the item on screen stays,
   * unless it has been done on another device. */
  adopt(desk) {
    const current = this.task;
    const tasks = desk.tasks.map((task) => ({ ...task, context: desk.contexts[task.context] }));
    const byId = new Map(tasks.map((task) => [task.id, task]));
    for (const entry of this.#sent) {
      const task = byId.get(entry.task);
      if (!task || task.revision >= entry.revision) continue;
      const { revision, comment } = entry;
      Object.assign(task, { revision, comment, scores: entry.scores ?? task.scores });
      task.skipped ||= entry.skipped;
    }
    Object.assign(this, { desk, tasks });
    if (!current) return this.go(this.frontier);
    if (!byId.has(current.id)) tasks.splice(this.frontier, 0, current);
    this.index = tasks.findIndex((task) => task.id === current.id);
    if (this.task.revision > current.revision) this.go(this.frontier);
  }

  get task() {
    return this.tasks?.[this.index];
  }

  get done() {
    return this.tasks.filter(isDone).length;
  }

  /** The first item that is still to do, or one past the last. */
  get frontier() {
    const index = this.tasks.findIndex((task) => !isDone(task));
    return index < 0 ? this.tasks.length : index;
  }

  get canAdvance() {
    return Boolean(this.task) && isDone(this.task);
  }

  go(index) {
    if (index < 0) return;
    this.index = index;
    this.draft = this.task?.scores?.slice() ?? this.desk.criteria.map(() => null);
    this.scale = 0;
    this.resetClock();
  }

  resetClock() {
    this.#shownAt = performance.now();
  }

  advance() {
    if (this.canAdvance) this.go(this.index + 1);
  }

  /** A new rating moves on when it is complete. A revision is saved at once, and moves on if it is typed to the end. */
  score(scale, value, isTyped) {
    const isRevision = Boolean(this.task.scores);
    const isLast = scale === this.draft.length - 1;
    this.draft[scale] = value;
    const empty = this.draft.indexOf(null);
    const following = this.draft.indexOf(null, scale);
    this.scale = empty < 0 ? (scale + 1) % this.draft.length : following < 0 ? empty : following;
    if (empty >= 0) return;
    if (this.draft.join() !== this.task.scores?.join()) this.#save({ scores: [...this.draft] });
    if (!isRevision) this.go(this.frontier);
    else if (isTyped && isLast) this.advance();
  }

  stepBack() {
    this.scale = Math.max(0, this.scale - 1);
    if (!this.task.scores) this.draft[this.scale] = null;
  }

  skip() {
    if (isDone(this.task)) return this.advance();
    this.#save({ skipped: true });
    this.go(this.frontier);
  }

  comment(comment) {
    if (this.task && comment !== this.task.comment) this.#save({ comment });
  }

  /** A revision number is the time, but always above the last one, even if another device's clock was ahead. */
  #save(changes) {
    const task = Object.assign(this.task, changes, { revision: Math.max(Date.now(), this.task.revision + 1) });
    const { id, revision, scores, skipped, comment } = task;
    const entry = { task: id, revision, scores, skipped, comment, seconds: (performance.now() - this.#shownAt) / 1000 };
    this.#sent.push(entry);
    this.queue.put(entry);
  }
}
