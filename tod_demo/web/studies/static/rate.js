// The annotator's page: it draws the session, and turns keys and clicks into its steps.

import "./theme.js";
import { addIcons, h, number } from "../dom.js";
import { deliver, report } from "../link.js";
import { evidence, guidelines, turns } from "./item.js";
import { Session } from "./session.js";

const route = `rate/${location.pathname.split("/").at(-1)}`;
const $ = (selector) => document.querySelector(selector);
const [dialog, comment] = [$("dialog"), $(".comment")];
let session = null;
let shown = null;
let clicked = null;
let scales = [];
let refreshing = false;

const fetchDesk = async (path) => (await deliver(`${route}/${path}`)).json();

/** A comment that is being typed is saved before anything else happens, so it stays with its item. */
function act(step) {
  session.comment(comment.value);
  step?.();
  render();
}

/** A click handler that ignores the second half of a double click, which would land on the next item. */
const once = (step) => (event) => {
  if (event.detail < 2 || event.currentTarget !== clicked) act(step);
  clicked = event.currentTarget;
};

function buildScale({ name, question, anchors }, scale) {
  const caption = h("p", {}, question);
  const button = (value, at) =>
    h(
      "button",
      {
        "aria-label": `${name} ${value}${anchors[at] && `: ${anchors[at]}`}`,
        onclick: once(() => session.score(scale, value, false)),
        onpointerenter: () => (caption.textContent = anchors[at] ? `${value}: ${anchors[at]}` : question),
        onpointerleave: () => (caption.textContent = question),
      },
      value,
    );
  const buttons = session.desk.scale.map(button);
  const scores = h("div", { className: "scores", style: `--points: ${buttons.length}` }, buttons);
  const label = h("div", {}, h("b", {}, name), caption);
  return { buttons, element: h("div", { className: "scale", role: "group", "aria-label": name }, label, scores) };
}

function showTask({ context, response, hint, comment: text }) {
  $(".work").classList.toggle("bare", !session.desk.contexts.some(({ knowledge }) => knowledge.length));
  $(".history").replaceChildren(...turns(context.history));
  $(".evidence").replaceChildren(...evidence(context.knowledge));
  $(".response p").textContent = response;
  $(".reference p").textContent = context.reference;
  $(".reference").hidden = !context.reference;
  $(".hint").textContent = `Practice: ${hint}`;
  $(".hint").hidden = $(".practice").hidden = !hint;
  comment.value = text;
  $(".history").scrollTop = $(".history").scrollHeight;
  for (const box of [$(".evidence"), $(".replies")]) box.scrollTo(0, 0);
}

function showEnd() {
  const [waiting, available] = [session.queue.size, session.desk.available];
  const title = session.tasks.length ? "Thank you, that is all of yours" : "Nothing is assigned to you";
  const more = available ? ` Replies that still need a rating: ${number(available)}.` : " You can close this page.";
  $(".finished h2").textContent = title;
  $(".finished p").textContent = waiting ? "Keep this page open until it is all saved." : `Everything is saved.${more}`;
  $(".more").hidden = !available || waiting > 0;
}

function render() {
  const { task, tasks, queue, index } = session;
  $(".work").hidden = !task;
  $(".finished").hidden = Boolean(task);
  if (!task) showEnd();
  else if (task.id !== shown) showTask(task);
  else if (document.activeElement !== comment) comment.value = task.comment;
  shown = task?.id;
  scales.forEach(({ element, buttons }, scale) => {
    element.classList.toggle("current", scale === session.scale);
    buttons.forEach((button, at) => (button.ariaPressed = session.desk.scale[at] === session.draft[scale]));
  });
  if (task && $(".scales").scrollHeight > $(".scales").clientHeight) $(".current").scrollIntoView({ block: "nearest" });
  for (const back of document.querySelectorAll(".back")) back.disabled = index === 0;
  $(".next").hidden = !session.canAdvance;
  $(".skip").hidden = session.canAdvance;
  Object.assign($("progress"), { max: tasks.length || 1, value: session.done });
  const skipped = task?.skipped && !task.scores ? " (skipped)" : "";
  $(".place").textContent = `${number(Math.min(index + 1, tasks.length))} of ${number(tasks.length)}${skipped}`;
  const state = !queue.size ? "Saved" : queue.problem ? `${number(queue.size)} not saved` : "Saving…";
  $(".saving").textContent = queue.size || session.done ? state : "";
  $(".saving").classList.toggle("unsaved", Boolean(queue.size && queue.problem));
}

async function refresh(path = "desk") {
  if (refreshing) return;
  refreshing = true;
  try {
    const desk = await fetchDesk(path);
    act(() => session.adopt(desk));
  } catch (error) {
    report(error);
  }
  refreshing = false;
}

/** The list is fetched again if others took some of it, and at its end, to see what is left in the pool. */
function onReceipt(version) {
  const isEnd = !session.queue.size && !session.task;
  if (version !== undefined && (version !== session.desk.version || isEnd)) refresh();
  render();
}

const back = () => session.go(session.index - 1);
const KEYS = {
  arrowleft: back,
  arrowright: () => session.advance(),
  backspace: () => session.stepBack(),
  s: () => session.skip(),
  c: () => comment.focus(),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || dialog.open) return;
  if (event.target === comment) return ["Enter", "Escape"].includes(event.key) ? comment.blur() : null;
  const digit = /^\d$/.test(event.key) ? event.key : event.code.match(/^Digit(\d)$/)?.[1]; // AZERTY needs no Shift
  const value = session.desk.scale.find((value) => String(value % 10) === digit);
  const step = value === undefined ? KEYS[event.key.toLowerCase()] : () => session.score(session.scale, value, true);
  if (!step || (!session.task && step !== back)) return;
  event.preventDefault();
  if (!event.repeat) act(step);
}

function start(desk) {
  session = new Session(route, desk, onReceipt);
  scales = desk.criteria.map(buildScale);
  $(".scales").append(...scales.map((scale) => scale.element));
  $(".guidelines").append(...guidelines(desk));
  for (const button of document.querySelectorAll(".back")) button.onclick = () => act(back);
  $(".skip").onclick = once(KEYS.s);
  $(".next").onclick = () => act(KEYS.arrowright);
  $(".more").onclick = () => refresh("more");
  $(".guide").onclick = () => dialog.showModal();
  dialog.onclose = () => session.resetClock();
  comment.onchange = () => act();
  addEventListener("keydown", onKey);
  // Another device may have gone further while this one was put away.
  document.onvisibilitychange = () => (document.hidden ? act() : refresh());
  render();
  session.queue.flush();
  if (!session.done && session.task) dialog.showModal();
}

addIcons(document);
fetchDesk("desk").then(start).catch(report);
