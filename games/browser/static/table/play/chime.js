// A soft sound as the player's turn comes. It is off until they switch it on.

import { h } from "../draw/dom.js";
import { recall, remember } from "../shell/storage.js";

const NOTES_HZ = [660, 880];
const [APART, LENGTH, LOUDNESS] = [0.11, 0.45, 0.07];
let audio = null;

export function chime() {
  if (!recall("sound")) return;
  audio ??= new AudioContext();
  // A browser allows no sound before the first press, and would play it late.
  if (audio.state === "suspended" && !navigator.userActivation?.hasBeenActive) return;
  audio.resume();
  NOTES_HZ.forEach((frequency, place) => {
    const at = audio.currentTime + place * APART;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(LOUDNESS, at + 0.02);
    volume.gain.exponentialRampToValueAtTime(0.001, at + LENGTH);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + LENGTH);
  });
}

export function soundSwitch() {
  function onchange() {
    remember("sound", input.checked);
    chime();
  }
  const input = h("input", { type: "checkbox", role: "switch", id: "sound", checked: recall("sound"), onchange });
  return h("div", { class: "toggle" }, input, h("label", { for: "sound" }, "Sound on my turn"));
}
