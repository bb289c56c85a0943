// The report, and the line above it that says whether it belongs to the settings on screen.
import { byId, fill, h } from "./dom.js";

let frame = null;
let loading = null;
let current = null;

/** Give `show` the result that is up to date, or null; and again if one comes while `dialog` is open. */
export function followResult(dialog, show) {
  const listener = () => show(current);
  document.addEventListener("result", listener);
  dialog.addEventListener("close", () => document.removeEventListener("result", listener));
  listener();
}

function setStatus(kind, text, placeholder = "") {
  Object.assign(byId("status"), { className: kind, textContent: text });
  byId("report").setAttribute("aria-busy", kind === "working");
  byId("placeholder").textContent = frame ? "" : placeholder;
  byId("out-of-date").hidden = !frame || kind === "current";
  byId("frames").className = kind;
  byId("run").hidden = kind !== "cancelled";
  byId("progress").hidden = byId("cancel").hidden = true;
  byId("time-left").textContent = byId("notice").textContent = "";
  fill(byId("proposals"));
  if (kind === "current") return;
  current = null;
  loading?.remove();
  loading = null;
}

export function clear() {
  frame?.remove();
  frame = null;
  fill(byId("problems"));
  setStatus("idle", "", "Choose a question, and its report appears here.");
}

export const showWorking = () => setStatus("working", "Updating…", "Working on the report…");

export const showCancelled = () =>
  setStatus("cancelled", "Cancelled", "The analysis was cancelled.");

export function showProgress({ stage, done, time_left: timeLeft, notice }) {
  byId("progress").hidden = byId("cancel").hidden = false;
  if (done) byId("progress").value = done;
  else byId("progress").removeAttribute("value");
  // A screen reader would repeat a text that is set again.
  for (const [id, text] of Object.entries({ status: stage || "Working…", notice })) {
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
  byId("time-left").textContent = timeLeft;
}

export function showProblems(boxes) {
  fill(byId("problems"), boxes);
  if (boxes.length) setStatus("failed", "Not run", "The report appears once this is settled.");
}

/** Load the report out of sight, and swap it in at the place where the user was reading. */
export function showResult(result, proposals) {
  loading?.remove();
  const next = h("iframe.loading", { title: "Report", src: `reports/${result.id}` });
  next.onload = () => {
    const place = frame?.contentWindow.scrollY ?? 0;
    frame?.remove();
    [frame, loading, current] = [next, null, result];
    // The names of figures are for commands. Here the dialog Save lists them by title.
    for (const name of next.contentDocument.querySelectorAll(".hf-name")) name.remove();
    next.contentWindow.scrollTo(0, place);
    next.className = "";
    // A file that is dragged over the report is meant for the page around it.
    next.contentWindow.ondragenter = (event) => window.ondragenter(event);
    setStatus("current", "Up to date");
    fill(byId("proposals"), proposals);
    document.dispatchEvent(new Event("result"));
  };
  loading = next;
  byId("frames").append(next);
}
