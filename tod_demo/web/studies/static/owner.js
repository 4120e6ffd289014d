// The owner's page. What follows the # says which view shows.

import "./theme.js";
import { report } from "../link.js";
import { OWNER_KEY } from "./door.js";
import { draftView } from "./draft.js";
import { homeView } from "./home.js";
import { peopleCard } from "./people.js";
import { ask, key, place } from "./parts.js";
import { reportView } from "./report.js";

let latest = null;

async function view(hash) {
  if (hash === "chat-ratings") return reportView({});
  if (hash === "file" && chosen.ratings) return reportView(chosen);
  if (!hash.startsWith("study/")) return homeView(chosen);
  const study = await ask(`studies/${hash.split("/")[1]}/view`);
  return study.open ? reportView({ study: study.id }, (figures) => peopleCard(study, figures)) : draftView(study);
}

/** The file of ratings that was last chosen. It is not stored, so it goes with each request. */
const chosen = { ratings: null };

async function show() {
  const main = document.querySelector("main");
  const request = (latest = {});
  main.ariaBusy = true;
  const parts = await view(location.hash.slice(1)).catch((error) => (report(error), null));
  if (request !== latest) return;
  main.ariaBusy = false;
  if (parts) main.replaceChildren(...parts.filter(Boolean));
}

localStorage.setItem(OWNER_KEY, key);
if (location.hash === "#chat") location.replace(document.baseURI);
else {
  document.querySelector(".home").href = place();
  addEventListener("hashchange", show);
  show();
}
