// Draws Discord's message components from their real payloads.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const emoji = (part) =>
  part.emoji && element("img", { className: "emoji", alt: "", src: `/emoji/${part.emoji.name}` });

// `send` receives the id of what was used and, for a menu, its values.
export function component(part, send) {
  const children = () => part.components.map((child) => component(child, send));
  switch (part.type) {
    case 1:
      return element("div", { className: "row" }, ...children());
    case 2:
      return element(
        "button",
        {
          className: `style-${part.style}`,
          disabled: part.disabled,
          value: part.custom_id ?? part.url,
          onclick: (event) =>
            event.detail > 1 || (part.url ? open(part.url, "_blank", "noopener") : send({ id: part.custom_id })),
        },
        emoji(part),
        part.label,
      );
    case 3:
    case 5:
    case 6:
    case 8:
      return menu(part, send);
    case 10:
      return element("div", { className: "text", innerHTML: part.html });
    case 12: {
      const { media, description } = part.items[0];
      return element("img", { className: "picture", src: media.url, alt: description });
    }
    case 13: {
      const name = part.file.url.split("/").pop();
      return element("a", { className: "file", href: part.file.url, download: name }, name);
    }
    default:
      return element("div", { className: "container" }, ...children());
  }
}

function menu(part, send) {
  const least = part.min_values ?? 1;
  const most = part.max_values ?? 1;
  const chosen = part.options.filter((option) => option.default).map((option) => option.label);
  const opener = element(
    "button",
    { className: chosen.length ? "menu" : "menu empty", ariaHasPopup: "dialog", onclick: open },
    chosen.join(", ") || part.placeholder,
  );

  function open() {
    const values = () => boxes.filter((box) => box.checked).map((box) => box.value);
    const submit = () => {
      dialog.close();
      send({ id: part.custom_id, values: values() });
    };
    const check = () => {
      done.disabled = values().length < least || values().length > most;
    };
    const boxes = part.options.map((option) =>
      element("input", {
        type: most > 1 ? "checkbox" : "radio",
        name: "choice",
        value: option.value,
        checked: option.default,
        onclick: most > 1 ? check : submit,
      }),
    );
    const rows = part.options.map((option, index) => {
      const note = option.description && element("small", {}, option.description);
      return element("label", {}, emoji(option), element("span", {}, option.label, note), boxes[index]);
    });
    const done = element("button", { className: "style-1", onclick: submit }, "Done");
    const cancel = element("button", { onclick: () => dialog.close() }, "Cancel");
    const dialog = element(
      "dialog",
      { onclose: () => dialog.remove() },
      element("h3", {}, part.placeholder),
      element("div", { className: "choices" }, ...rows),
      element("div", { className: "row" }, cancel, most > 1 && done),
    );
    check();
    document.body.append(dialog);
    dialog.showModal();
  }

  return opener;
}

const TIME_STYLES = {
  t: { timeStyle: "short" },
  d: { dateStyle: "short" },
  D: { dateStyle: "long" },
  f: { dateStyle: "long", timeStyle: "short" },
  F: { dateStyle: "full", timeStyle: "short" },
};

export function showTimes(now) {
  for (const time of document.querySelectorAll("time")) {
    const locale = time.closest("[lang]").lang;
    const relative = new Intl.RelativeTimeFormat(locale);
    const at = Number(time.dataset.at);
    const units = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
    const [unit, size] = units.find(([, size]) => Math.abs(at - now) >= size) ?? units[3];
    time.textContent =
      time.dataset.style === "R"
        ? relative.format(Math.round((at - now) / size), unit)
        : new Date(at * 1000).toLocaleString(locale, TIME_STYLES[time.dataset.style]);
  }
}
