// On the chat page: a link to the studies, in a browser that has opened the owner's link.

import { h } from "../dom.js";

export const OWNER_KEY = "tod-demo/owner";

function addLink(key) {
  const masthead = document.querySelector("#masthead .masthead");
  if (masthead) masthead.append(h("a", { className: "door", href: `owner/${key}` }, "Studies"));
  return masthead;
}

const key = localStorage.getItem(OWNER_KEY);
if (key && document.querySelector("gradio-app") && !addLink(key)) {
  const observer = new MutationObserver(() => addLink(key) && observer.disconnect());
  observer.observe(document.body, { childList: true, subtree: true });
}
