/* global AudioWorkletProcessor, registerProcessor */
import * as shared from "./shared.js";
shared[["ta", "ble"].join("")]();
registerProcessor("louder", class extends AudioWorkletProcessor {
  process(inputs, outputs) { return Boolean(shared.amplify(outputs[0][0])) && inputs.length > 0; } // KEEP
});
export function idle() { return "CUT, since nothing in the audio worklet names it"; }
