// "Copy table": the title, the table and the note, as HTML for Word and as text for the rest.
const WORD_FONT = "font-family:'Times New Roman',serif;font-size:11pt;font-weight:normal";

function forWord(box) {
  const copy = document.createElement("div");
  box.dispatchEvent(new Event("unfold"));
  for (const part of box.querySelectorAll(".hf-caption, table, .hf-note, .hf-partial")) {
    copy.append(part.cloneNode(true));
  }
  box.dispatchEvent(new Event("fold"));
  for (const marker of copy.querySelectorAll("svg")) marker.remove();
  for (const part of copy.querySelectorAll("p, span, th, td")) {
    const padding = part.matches("th, td") ? "padding:2pt 5pt" : "";
    part.setAttribute("style", `${part.getAttribute("style") ?? ""};${WORD_FONT};${padding}`);
  }
  // LibreOffice pads a cell only where it has a border, so words would touch the number before them.
  for (const cell of copy.querySelectorAll("[align=right] + [align=left]")) cell.prepend("\u2002");
  return copy;
}

function asText(table) {
  // A spreadsheet would run a label such as =1+1.
  const inert = (cell) =>
    cell.textContent.trim().replace(/\s+/g, " ").replace(/^(?=["=+@]|-(?![\d.,e+-]*$))/, "'");
  const spread = (cell) => inert(cell) + "\t".repeat(cell.colSpan - 1);
  return Array.from(table.rows, (row) => Array.from(row.cells, spread).join("\t")).join("\n");
}

for (const button of document.querySelectorAll(".hf-copy")) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", () => {
    const copy = forWord(button.closest(".hf-table"));
    const fill = (event) => {
      event.clipboardData.setData("text/html", copy.innerHTML);
      event.clipboardData.setData("text/plain", asText(copy.querySelector("table")));
      event.preventDefault();
    };
    // Unlike navigator.clipboard, this needs no permission and keeps the cells' styles.
    document.addEventListener("copy", fill);
    button.textContent = document.execCommand("copy") ? "Copied" : "Select the table to copy it";
    document.removeEventListener("copy", fill);
    setTimeout(() => (button.textContent = label), 2000);
  });
}
