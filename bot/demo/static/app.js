// Two members' windows onto a simulated Discord. The server holds all state; this polls and draws it.
import { component, element, showTimes } from "./components.js";

const problem = document.querySelector("#problem");
const seats = [];
const underWay = new Set();
let asked = 0;
let answered = 0;
let acting = 0;

function complain(words) {
  Object.assign(problem, { textContent: words, hidden: false });
  setTimeout(() => (problem.hidden = true), 5000);
}

async function request(path, body) {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// A control that is waiting for its answer takes no second click, as in Discord. Others do.
async function act(path, body) {
  const action = JSON.stringify([path, body]);
  if (underWay.has(action)) return;
  underWay.add(action);
  document.body.ariaBusy = String(++acting > 0);
  await request(path, body).catch((error) => complain(error.message));
  await refresh();
  underWay.delete(action);
  document.body.ariaBusy = String(--acting > 0);
}

async function furnish() {
  const state = await request("/state");
  await Promise.all(seats.map((seat) => seat.furnish(state.seats)));
}

async function change(path, body) {
  acting++;
  await act(path, body);
  await furnish();
  document.body.ariaBusy = String(--acting > 0);
}

async function refresh() {
  const mine = ++asked;
  const state = await request("/state").catch(() => complain("The demo has stopped."));
  if (!state || mine < answered) return;
  answered = mine;
  state.seats.forEach((seat, index) => seats[index].show(seat.messages));
  showTimes(state.now);
}

class Seat {
  nodes = new Map();
  dismissed = new Set();

  constructor(index, { seats: all, members, rooms, languages }) {
    this.index = index;
    this.path = `/act/${index}`;
    this.root = document.querySelector("#seat").content.firstElementChild.cloneNode(true);
    this.tab = element("button", { onclick: () => this.select() });
    document.querySelector("main").append(this.root);
    document.querySelector("nav").append(this.tab);
    this.addWhereabouts(all[index], members, rooms);
    this.addLanguages(languages);
  }

  addWhereabouts({ name, room: here }, members, rooms) {
    const [member, room] = this.root.querySelectorAll(".whereabouts select");
    member.append(...members.map((one) => new Option(`${one}’s screen`, one, false, one === name)));
    room.append(...rooms.map((one) => new Option(one, one, false, one === here)));
    member.onchange = room.onchange = () => change(this.path, { member: member.value, room: room.value });
  }

  // Update the parts that depend on the chosen member, place and language.
  async furnish(all) {
    const { name, room, locale } = all[this.index];
    const other = all[1 - this.index];
    const commands = await request(`/commands/${this.index}`);
    this.tab.textContent = name;
    this.root.querySelector(".welcome h3").textContent = room;
    this.root.querySelector(".messages").lang = locale;
    const picker = this.root.querySelector(".language");
    for (const option of picker.options) option.defaultSelected = option.value === locale; // Outlasts a reset.
    picker.value = locale;
    const together = other.room === room && other.name !== name && room !== "DM with the bot";
    this.addShortcuts(together && other.name, commands);
    this.addComposer(commands);
  }

  addLanguages(languages) {
    const picker = this.root.querySelector(".language");
    picker.append(...Object.entries(languages).map(([value, name]) => new Option(name, value)));
    picker.onchange = () => change(this.path, { locale: picker.value });
  }

  select() {
    for (const seat of seats) {
      seat.root.classList.toggle("current", seat === this);
      seat.tab.ariaPressed = String(seat === this);
    }
    this.tab.classList.remove("news");
  }

  addShortcuts(otherName, commands) {
    const people = commands.find(({ name }) => name === "challenge").options[0].choices;
    const id = (name) => people.find((person) => person.name === name).value;
    const shortcut = (label, style, command, options = {}) =>
      element("button", { className: style, onclick: () => act(this.path, { command, options }) }, label);
    this.root.querySelector(".welcome .row").replaceChildren(
      otherName
        ? shortcut(`Challenge ${otherName}`, "style-1", "challenge", { opponent: id(otherName) })
        : commands.some(({ name }) => name === "find") ? shortcut("Find an opponent", "style-1", "find") : "",
      shortcut("Play the computer", "", "challenge", { opponent: id("Hanamikoji"), level: "easy" }),
      shortcut("Learn the rules", "", "rules"),
    );
  }

  addComposer(commands) {
    const form = this.root.querySelector("form");
    const picker = form.querySelector(".command");
    const typed = () => ({ command: picker.value, options: Object.fromEntries(new FormData(form)) });
    picker.replaceChildren(
      new Option("Command…", ""),
      ...commands.map(({ name, label, description }) => new Option(`/${label} · ${description}`, name)),
    );
    picker.required = true;
    picker.onchange = () => {
      const options = commands.find(({ name }) => name === picker.value)?.options ?? [];
      form.querySelector(".options").replaceChildren(...options.map((o) => this.field(o, typed)));
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      act(this.path, typed());
      form.reset();
      picker.onchange();
    };
  }

  field({ name, label, description, required, choices, autocomplete }, typed) {
    const input = element(choices?.length ? "select" : "input", { name, required, title: description });
    const list = element("datalist", { id: `${this.path}/${name}` });
    if (choices?.length) {
      input.append(new Option(""), ...choices.map((choice) => new Option(choice.name, choice.value)));
    } else if (autocomplete) {
      input.setAttribute("list", list.id);
      input.autocomplete = "off";
      input.onfocus = input.oninput = async () => {
        const found = await request(this.path, { ...typed(), focused: name }).catch(() => []);
        list.replaceChildren(...found.map((choice) => new Option(choice.name, choice.value)));
      };
    }
    return element("label", {}, label, input, list);
  }

  show(messages) {
    const shown = messages.filter(({ id }) => !this.dismissed.has(id));
    for (const [id, { node }] of this.nodes) {
      if (shown.some((message) => message.id === id)) continue;
      node.remove();
      this.nodes.delete(id);
    }
    for (const [index, message] of [...shown.entries()].reverse()) {
      const text = JSON.stringify(message);
      const old = this.nodes.get(message.id);
      if (old?.text === text) continue;
      const node = this.message(message);
      this.nodes.set(message.id, { text, node });
      if (old) {
        old.node.replaceWith(node);
      } else {
        // An old message comes back into the window when newer ones are removed.
        const next = this.nodes.get(shown[index + 1]?.id)?.node ?? null;
        this.root.querySelector(".messages").insertBefore(node, next);
        if (!next) this.root.querySelector(".scroller").scrollTop = 0; // Reversed: 0 is its end.
      }
      if (!this.root.classList.contains("current")) this.tab.classList.add("news");
    }
  }

  message({ id, channel, thread, parts, pinged, thinking, private: isPrivate }) {
    const send = (used) => act(this.path, { channel, message: id, ...used });
    const dismiss = () => this.dismissed.add(id) && refresh();
    return element(
      "article",
      { className: `${isPrivate ? "private" : "public"}${pinged ? " pinged" : ""}` },
      element("h4", {}, "Hanamikoji ", element("b", {}, "APP"), thread && ` in the thread ${thread}`),
      thinking && element("p", { className: "thinking", role: "status" }, "Hanamikoji is thinking…"),
      ...parts.map((part) => component(part, send)),
      isPrivate &&
        element("footer", {}, "Only you can see this · ", element("button", { onclick: dismiss }, "Dismiss")),
    );
  }
}

const opening = await request("/state");
seats.push(...opening.seats.map((_, index) => new Seat(index, opening)));
await furnish();
seats[0].select();
document.querySelector("#stand-ins").onclick = () => act("/stand-ins", {});
document.querySelector("#time").onchange = async ({ target }) => {
  await act(target.value, {});
  target.value = "";
};
await refresh();
document.body.ariaBusy = "false";
setInterval(refresh, 500);
