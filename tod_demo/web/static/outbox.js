// Ratings wait in the browser's storage until the server has committed them, so they outlast an outage or a reload.

import { plural } from "./dom.js";
import { post, Refusal, RETRY_MILLISECONDS } from "./link.js";
import { dismiss, notify } from "./notices.js";

const PREFIX = "tod-demo/unsaved/";
const REVISION_KEY = "tod-demo/revision";
const TIMEOUT_MILLISECONDS = 15000;
const waiting = new Map();
const problems = new Map();
const listeners = [];
const savedListeners = [];
let sending = false;
let retry = null;

const keyOf = (replyId, rater) => `${PREFIX}${replyId}/${rater}`;

export const onChange = (listener) => listeners.push(listener);

export const onSaved = (listener) => savedListeners.push(listener);

/** The rating that is waiting, if any, and why its last try failed. */
export function unsaved(replyId, rater) {
  const key = keyOf(replyId, rater);
  return waiting.has(key) && { rating: waiting.get(key), problem: problems.get(key) };
}

/** The time, but always later than the last revision, even if the clock is put back. */
function nextRevision() {
  const revision = Math.max(Date.now(), Number(sessionStorage.getItem(REVISION_KEY)) + 1);
  sessionStorage.setItem(REVISION_KEY, revision);
  return revision;
}

/** A rating with no rater yet waits for `claim`. */
export function put(given) {
  const rating = { ...given, revision: nextRevision() };
  const key = keyOf(rating.reply.id, rating.rater);
  waiting.set(key, rating);
  try {
    localStorage.setItem(key, JSON.stringify(rating));
  } catch {
    // With the storage full it still waits in memory, and leaving the page asks first.
  }
  flush();
}

/** Take out the ratings that were given before there was a name. */
export function claim() {
  const unnamed = [...waiting].filter(([, rating]) => !rating.rater);
  for (const [key, rating] of unnamed) remove(key, rating);
  return unnamed.map(([, rating]) => rating);
}

function remove(key, rating) {
  problems.delete(key);
  if (waiting.get(key) === rating) waiting.delete(key);
  if (JSON.parse(localStorage.getItem(key))?.revision <= rating.revision) localStorage.removeItem(key);
}

function discardRefused() {
  for (const [key, error] of problems) if (isHopeless(error)) remove(key, waiting.get(key));
  announce();
}

const isHopeless = (error) => error instanceof Refusal && error.status === 400;

function announce() {
  const errors = [...problems.values()];
  const refused = errors.find(isHopeless);
  const lead = `${plural(errors.length, "rating")} not saved yet.`;
  if (refused) notify("ratings", "error", `${lead} ${refused.message}`, { label: "Discard", run: discardRefused });
  else if (errors.length) notify("ratings", "warning", `${lead} ${errors[0].message} Trying again.`, null);
  else dismiss("ratings");
  for (const listener of listeners) listener();
}

async function flush() {
  announce();
  if (sending) return;
  sending = true;
  clearTimeout(retry);
  const tried = new Set();
  const next = () => [...waiting].find(([, rating]) => rating.rater && !tried.has(rating));
  for (let entry = next(); entry; entry = next()) {
    const [key, rating] = entry;
    tried.add(rating);
    try {
      await post("ratings", rating, { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
      for (const listener of savedListeners) listener(rating);
      remove(key, rating);
    } catch (error) {
      if (waiting.has(key)) problems.set(key, error);
    }
    announce();
  }
  sending = false;
  if (problems.size) retry = setTimeout(flush, RETRY_MILLISECONDS);
}

/** Send what earlier visits left unsaved. */
export function startOutbox() {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX)) waiting.set(key, JSON.parse(localStorage.getItem(key)));
  }
  addEventListener("beforeunload", (event) => {
    const isStored = ([key, rating]) => localStorage.getItem(key) === JSON.stringify(rating);
    if (![...waiting].every(isStored)) event.preventDefault();
  });
  flush();
}
