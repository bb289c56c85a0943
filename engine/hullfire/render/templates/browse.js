// Long tables are paged and searched here, and linked to their figures.
const PAGE_ROWS = 16; // about as high as the figure beside them
// In the plot's units, tenths of a pixel.
const CLICK_REACH = 160; // a fingertip is no more exact
const SAME_SPOT = 8; // points within a pixel look like one

async function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// Without case, the commas in numbers and invisible marks, none of which people type.
function searchable(text) {
  return text.toLowerCase().replace(/(?<=\d),(?=\d{3})|[\u2068\u2069]/g, "");
}

class PagedTable {
  constructor(box, data) {
    this.box = box;
    this.data = data;
    this.body = box.querySelector("tbody");
    this.search = box.querySelector("[type=search]");
    this.turners = box.querySelectorAll("[data-turn]");
    // The rows written into the page show how a row looks, and how many to print.
    this.unfoldedRows = this.body.rows.length;
    this.patterns = { inner: this.body.rows[0], last: this.body.lastElementChild };
    this.everyRow = Array.from(data.cells[0].keys());
    this.listed = this.everyRow;
    this.start = 0;

    box.classList.add("hf-paged");
    box.querySelector(".hf-controls").hidden = false;
    this.search.addEventListener("input", () => this.filter());
    for (const button of this.turners) {
      button.addEventListener("click", () => this.turn(Number(button.dataset.turn)));
    }
    for (const [target, unfold, fold] of [[box, "unfold", "fold"], [window, "beforeprint", "afterprint"]]) {
      target.addEventListener(unfold, () => this.unfold());
      target.addEventListener(fold, () => this.draw());
    }
  }

  candidates() {
    return this.everyRow;
  }

  filter() {
    const typed = searchable(this.search.value).trim();
    this.listed = typed ? this.matches(typed) : this.candidates();
    this.start = typed ? 0 : this.openingRow();
    this.draw();
  }

  // The rows that hold every word: first that with this number, then those with such a cell.
  matches(typed) {
    this.texts ??= this.everyRow.map((row) => `\t${searchable(this.cells(row).join("\t"))}\t`);
    const words = typed.split(/\s+/);
    const ranks = [[], [], []];
    for (const row of this.candidates()) {
      const text = this.texts[row];
      if (!words.every((word) => text.includes(word))) continue;
      const cell = text.indexOf(`\t${typed}\t`);
      ranks[cell < 0 ? 2 : Math.min(cell, 1)].push(row);
    }
    return ranks.flat();
  }

  openingRow() {
    return 0;
  }

  cells(row) {
    return this.data.cells.map((column) => column[row]);
  }

  canTurn(pages) {
    return pages < 0 ? this.start > 0 : this.start + PAGE_ROWS < this.listed.length;
  }

  turn(pages) {
    if (!this.canTurn(pages)) return;
    this.start = Math.max(this.start + pages * PAGE_ROWS, 0);
    this.draw();
  }

  unfold() {
    this.draw(this.listed.length <= this.unfoldedRows ? 0 : this.start, this.unfoldedRows);
  }

  draw(start = this.start, count = PAGE_ROWS) {
    const rows = this.listed.slice(start, start + count);
    this.body.replaceChildren(...rows.map((row, i) => this.rowElement(row, i === rows.length - 1)));
    const [first, last, total] = [start + 1, start + rows.length, this.listed.length].map((n) => n.toLocaleString("en"));
    const filtered = this.listed.length < this.everyRow.length;
    const range = this.box.querySelector(".hf-range");
    range.textContent = rows.length ? `Rows ${first}–${last} of ${total}` : "No rows";
    if (filtered) range.textContent += `, filtered from ${this.everyRow.length.toLocaleString("en")}`;
    range.classList.toggle("hf-partial", rows.length < this.everyRow.length);
    for (const button of this.turners) {
      button.hidden = this.listed.length <= PAGE_ROWS;
      button.setAttribute("aria-disabled", !this.canTurn(Number(button.dataset.turn)));
    }
  }

  rowElement(row, isLast) {
    const element = (isLast ? this.patterns.last : this.patterns.inner).cloneNode(true);
    this.cells(row).forEach((text, column) => (element.cells[column].textContent = text));
    return element;
  }
}

class LinkedTable extends PagedTable {
  constructor(box, data) {
    super(box, data);
    this.explorer = box.closest(".hf-explorer");
    // The rows' places are given in the first plot. The second is its layout for a phone.
    this.plots = this.explorer.querySelectorAll(".hf-plot");
    this.status = this.explorer.querySelector(".hf-status");
    this.headers = Array.from(box.querySelectorAll("[scope=col]"), (cell) => cell.textContent);
    this.current = -1;

    this.status.hidden = false;
    for (const plot of this.plots) {
      plot.tabIndex = 0;
      plot.addEventListener("click", (event) => this.choose(this.rowAt(event, plot), plot));
      plot.addEventListener("keydown", (event) => this.step(event, this.current, plot));
    }
    const rowOf = (event) => Number(event.target.closest("tr")?.dataset.row ?? -1);
    this.body.addEventListener("click", (event) => this.choose(rowOf(event)));
    this.body.addEventListener("keydown", (event) => this.step(event, rowOf(event)));
    for (const radio of box.querySelectorAll("[type=radio]")) {
      radio.addEventListener("change", () => this.filter());
    }
  }

  get hullOnly() {
    return this.box.querySelector("[value=hull]")?.checked ?? false;
  }

  candidates() {
    return this.hullOnly ? this.data.hull : this.everyRow;
  }

  // The top of the page with the highlighted row, if that is listed.
  openingRow() {
    const position = Math.max(this.listed.indexOf(this.current), 0);
    return position - (position % PAGE_ROWS);
  }

  placesIn(plot) {
    const [from, to] = [this.plots[0], plot].map((own) => own.dataset.frame.split(" ").map(Number));
    const moved = (values, side) => {
      const scale = (to[side + 2] - to[side]) / (from[side + 2] - from[side]);
      return values.map((value) => to[side] + (value - from[side]) * scale);
    };
    this.places ??= new Map();
    if (!this.places.has(plot)) this.places.set(plot, { x: moved(this.data.x, 0), y: moved(this.data.y, 1) });
    return this.places.get(plot);
  }

  // The row whose point is nearest to a click. Clicking again steps through points that coincide.
  rowAt(event, plot) {
    const { layer } = this.data;
    const { x, y } = this.placesIn(plot);
    const click = new DOMPoint(event.clientX, event.clientY).matrixTransform(plot.getScreenCTM().inverse());
    // Later layers are drawn on top, and larger.
    const distance = (row) => Math.hypot(x[row] - click.x, y[row] - click.y) - 15 * layer[row];
    const near = this.everyRow.filter((row) => layer[row] >= 0 && distance(row) < CLICK_REACH);
    if (!near.length) return -1;
    const best = near.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    const pile = near.filter((row) => Math.hypot(x[row] - x[best], y[row] - y[best]) <= SAME_SPOT);
    const position = pile.indexOf(this.current);
    return position < 0 ? best : pile[(position + 1) % pile.length];
  }

  step(event, from, plot) {
    const all = this.listed.length;
    const moves = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, PageDown: PAGE_ROWS, PageUp: -PAGE_ROWS, End: all, Home: -all, Enter: 0, " ": 0 };
    if (!(event.key in moves) || event.altKey || event.ctrlKey || event.metaKey || !all) return;
    event.preventDefault();
    const position = this.listed.indexOf(from) + moves[event.key];
    this.choose(this.listed[Math.min(Math.max(position, 0), all - 1)], plot);
  }

  // `plot` is given if the row was chosen there.
  choose(row, plot) {
    if (row < 0) return;
    this.current = row;
    if (!this.listed.includes(row)) {
      this.search.value = "";
      if (!this.candidates().includes(row)) this.box.querySelector("[value=all]").checked = true;
      this.filter();
    }
    const hadFocus = this.body.contains(document.activeElement);
    const isBelow = plot && this.box.getBoundingClientRect().top > plot.getBoundingClientRect().bottom;
    // Below the plot, only the table's first rows can be in view together with it.
    if (isBelow) this.start = this.listed.indexOf(row);
    else if (!this.body.querySelector(`[data-row="${row}"]`)) this.start = this.openingRow();
    this.draw();
    if (hadFocus) this.body.querySelector("[aria-current]").focus();

    for (const own of this.plots) {
      const { x, y } = this.placesIn(own);
      const pointer = own.querySelector(".hf-pointer");
      pointer.setAttribute("transform", `translate(${x[row]} ${y[row]})`);
      pointer.setAttribute("visibility", this.data.layer[row] < 0 ? "hidden" : "visible");
    }
    this.status.textContent = this.cells(row).map((text, i) => `${this.headers[i]}: ${text}`).join(" · ");
    if (plot) this.body.querySelector("[aria-current] > *").scrollIntoView({ block: "nearest" });
  }

  draw(...range) {
    super.draw(...range);
    this.explorer.classList.toggle("hf-hull-only", this.hullOnly);
    // One row is a stop for the Tab key; the arrow keys reach the others.
    const stop = this.body.querySelector("[aria-current]") ?? this.body.rows[0];
    if (stop) stop.tabIndex = 0;
  }

  rowElement(row, isLast) {
    const element = super.rowElement(row, isLast);
    element.dataset.row = row;
    element.tabIndex = -1;
    if (row === this.current) element.setAttribute("aria-current", "true");
    const marker = this.explorer.querySelector(`[data-layer="${this.data.layer[row]}"] svg`);
    if (marker) element.cells[0].prepend(marker.cloneNode(true));
    return element;
  }
}

for (const packed of document.querySelectorAll(".hf-table > script")) {
  unpack(packed.textContent).then((data) => {
    const Table = data.layer ? LinkedTable : PagedTable;
    new Table(packed.parentElement, data).draw();
  });
}
