// A control for each kind of option.
//
// It is made from a field: {option, variables, scales(), get(), set(value, {typing}), taken()}. It
// gives its `element`, its `input` if that is a single one, and perhaps `show(automatic)`.
import { chip, someChips, typedList } from "./chips.js";
import { fill, h, newId } from "./dom.js";
import { listsOfValues, listsOfVariables, numberPerVariable, products } from "./lists.js";
import { pickVariables } from "./picker.js";

// More choices than this, or longer ones, do not fit side by side.
const MOST_LETTERS_IN_A_ROW = 34;

export function control(field) {
  const { kind, lists_variables: listsVariables } = field.option;
  if (kind === "variable" || kind === "variables") return role(field);
  if (kind === "flag") return flag(field);
  if (kind === "choice") return choice(field);
  if (kind === "number_per_variable") return numberPerVariable(field);
  if (kind === "named_lists" && listsVariables) return listsOfVariables(field);
  if (kind === "named_lists" || kind === "codes") return listsOfValues(field);
  if (kind === "texts" && listsVariables) return products(field);
  if (kind === "texts") return several(field);
  return text(field);
}

function text({ option, get, set }) {
  const numeric = option.kind === "integer" || option.kind === "number";
  const input = h(numeric ? "input.number" : "input", {
    type: "text",
    inputMode: numeric ? "decimal" : "text",
    autocomplete: "off",
    value: get() ?? "",
    placeholder: option.default ?? (numeric ? "automatic" : ""),
    oninput: () => set(input.value.trim(), { typing: true }),
  });
  return { element: input, input };
}

function flag({ option, get, set }) {
  const input = h("input", {
    type: "checkbox",
    checked: get() ?? option.default,
    onchange: () => set(input.checked),
  });
  return { element: input, input };
}

function choice({ option, get, set }) {
  const choices = option.choices.map((value) => ({ value, text: value }));
  if (option.default === null && !option.required)
    choices.unshift({ value: "", text: "automatic" });
  const current = get() ?? option.default ?? "";
  if (choices.map(({ text }) => text).join("    ").length > MOST_LETTERS_IN_A_ROW) {
    const options = choices.map(({ value, text }) => h("option", { value }, text));
    const input = h("select", { onchange: () => set(input.value) }, options);
    input.value = current;
    return { element: input, input };
  }
  const name = newId();
  const radios = choices.map(({ value, text }) => {
    const onchange = () => set(value);
    const radio = h("input", { type: "radio", name, value, checked: value === current, onchange });
    return h("label", null, radio, text);
  });
  return { element: h("div.choices", null, radios) };
}

function several({ option, get, set }) {
  return { element: typedList({ label: option.label, values: get() ?? [], onChange: set }) };
}

function role({ option, variables, scales, get, set, taken }) {
  const many = option.kind === "variables";
  const asList = (value) => [value ?? []].flat();
  const labels = new Map(variables.map(({ name, label }) => [name, label]));
  const chips = h("span.contents");
  const choose = h(
    "button.add",
    { "aria-label": `Choose ${option.label}`, onclick: pick },
    "Choose…",
  );
  let automatic = [];

  function change(names) {
    automatic = [];
    set(many ? names : names[0]);
    show();
    choose.focus();
  }

  function pick() {
    pickVariables({
      title: option.label,
      variables: [...scales(), ...variables],
      chosen: asList(get()),
      several: many,
      taken: taken(),
      onDone: change,
    });
  }

  function show(found) {
    if (found !== undefined) automatic = asList(found);
    const own = asList(get());
    const names = own.length ? own : automatic;
    // Removing the last of the automatic ones would only bring it back.
    const removable = own.length || names.length > 1;
    const toChip = (name) =>
      chip(name, {
        kind: own.length ? "chosen" : "automatic",
        title: labels.get(name) ?? "",
        onRemove: removable && (() => change(names.filter((other) => other !== name))),
      });
    const note = !own.length && names.length > 0 && h("span.hint", null, "automatic");
    // Rebuilding the same chips would take the keyboard's focus away from them.
    const content = JSON.stringify([own.length, names]);
    if (chips.dataset.content !== content) fill(chips, someChips(names, toChip), note);
    chips.dataset.content = content;
  }

  show();
  return { element: h("div.chips", null, chips, choose), show };
}
