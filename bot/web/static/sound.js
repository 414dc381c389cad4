// Two quiet plucked notes that say "your turn".

import { stored } from "./memory.js";

/** @type {AudioContext | undefined} */
let audio;
// A browser lets a page make sound only after it has been touched.
addEventListener("click", () => (audio ??= new AudioContext()));

export const soundIsOn = () => stored.getItem("sound") !== "off";
/** @param {boolean} on */
export const setSound = (on) => stored.setItem("sound", on ? "on" : "off");

export function chime() {
  if (!audio || !soundIsOn()) return;
  for (const [frequency, delay] of [[440, 0], [587, 0.12]]) {
    const start = audio.currentTime + delay;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.08, start).exponentialRampToValueAtTime(0.001, start + 0.6);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.6);
  }
}
