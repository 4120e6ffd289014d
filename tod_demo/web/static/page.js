// Joins the widgets to one another and to the Gradio events in page.py, which call what is exported here.

import { Conversation } from "./conversation.js";
import { Inspector } from "./inspector.js";
import { finish, inGradio, report, session } from "./link.js";
import { notify } from "./notices.js";
import { startOutbox } from "./outbox.js";
import { Sheet } from "./sheet.js";

export { fail, finish } from "./link.js";

const widgets = {};
const sheets = () => Object.values(widgets).filter((widget) => widget instanceof Sheet);
const mounted = Promise.withResolvers();
const opened = Promise.withResolvers();
let latestWork = null;

/** Show a reply's figures at one of its tokens. With no turn, show none. */
function inspect(turn, token) {
  widgets.conversation.select(turn, token);
  widgets.inspector.show(turn, token);
  widgets.table?.grid.mark(turn?.figures.tokens.flatMap(({ cell }) => cell ?? []) ?? []);
}

function beforeSend() {
  for (const sheet of sheets()) sheet.grid.commit();
  return opened.promise;
}

const BUILDERS = {
  masthead: () => ({}),
  conversation: (root, trigger) => new Conversation(root, { trigger, inspect, beforeSend }),
  table: (root, trigger) => new Sheet(root, "table", trigger),
  faq: (root, trigger) => new Sheet(root, "faq", trigger),
  inspector: (root) => new Inspector(root, inspect),
};

/** Gradio mounts a sheet only when its tab is first opened. */
export function mount(name, element, trigger) {
  element.classList.add("widget-root");
  widgets[name] = BUILDERS[name](element, trigger);
  if (latestWork && widgets[name] instanceof Sheet) widgets[name].show(latestWork);
  if (widgets.masthead && widgets.conversation && widgets.inspector) mounted.resolve();
}

export async function resume() {
  await mounted.promise;
  return [session.visitor];
}

/** Wait for earlier edits and messages, then give the handler its inputs. */
export async function ready(_visitor, ...inputs) {
  await opened.promise;
  await new Promise((start) => inGradio(start).catch(report));
  return [session.visitor, ...inputs];
}

export function showWork(work) {
  const isFirst = !latestWork;
  session.visitor = work.visitor;
  latestWork = work;
  for (const sheet of sheets()) sheet.show(work);
  widgets.conversation.show(work);
  if (work.notice) notify("info", "info", work.notice);
  if (isFirst) {
    session.maxBytes = work.maxBytes;
    startOutbox();
    widgets.conversation.restoreDraft();
    document.querySelector("#app").classList.add("ready");
    opened.resolve();
  }
  finish();
}

export async function submit() {
  await mounted.promise;
  widgets.conversation.submit();
}

export const nextMessage = () => [session.visitor, widgets.conversation.sending];

export function forgetSample() {
  widgets.conversation.offer([]);
  return [null];
}
