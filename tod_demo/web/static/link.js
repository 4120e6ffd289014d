// The line to the server. Edits and messages go one at a time, in the order made, and wait while it is down.

import { dismiss, notify } from "./notices.js";

export const RETRY_MILLISECONDS = 1000;
const GONE = 410;

export const session = {
  maxBytes: Infinity,
  get visitor() {
    return sessionStorage.getItem("tod-demo/visitor") ?? "";
  },
  set visitor(id) {
    sessionStorage.setItem("tod-demo/visitor", id);
  },
};

/** The server has said no, and would again. Any other error may pass. */
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Send a file or a JSON value, once. */
export async function post(path, content = {}, options = {}) {
  const isFile = content instanceof Blob;
  const body = isFile ? content : JSON.stringify(content, (_, value) => value?.toWellFormed?.() ?? value);
  if (new Blob([body]).size > session.maxBytes) {
    throw new Refusal(`That is too large: the limit is ${session.maxBytes / 1e6} MB.`);
  }
  const type = isFile ? "application/octet-stream" : "application/json";
  const headers = { "Content-Type": type, "X-Visitor": session.visitor };
  const response = await fetch(`api/${path}`, { method: "POST", headers, body, ...options }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const { message = `The server failed (${response.status}).` } = await response.json().catch(() => ({}));
  throw response.status <= 500 ? new Refusal(message, response.status) : new Error(message);
}

/** Send until the server answers. */
export async function deliver(path, content) {
  try {
    for (;;) {
      try {
        return await post(path, content);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        notify("offline", "warning", `${error.message} Keep this page open: it will go on trying.`, null);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
  } finally {
    dismiss("offline");
  }
}

export function report(error) {
  if (error.status !== GONE) return notify("error", "error", error.message);
  const text = `${error.message} It has restarted, or this page was long idle. You can still rate the replies shown.`;
  notify("gone", "warning", text, { label: "Start again", run: () => location.reload() });
}

let last = Promise.resolve();

export function inOrder(job) {
  const result = last.then(job);
  last = result.catch(() => {});
  return result;
}

let running = null;

/** Have `start` fire a Gradio event in its turn, when the server is known to be there. Gives what `finish` gets. */
export function inGradio(start) {
  return inOrder(async () => {
    await deliver("visit");
    running = Promise.withResolvers();
    start();
    return running.promise;
  });
}

export const finish = (news) => void running?.resolve(news);

export const fail = () => void running?.reject(new Error("The server did not answer. Try again."));
