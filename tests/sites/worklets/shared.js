export function label() { return "All have started"; } // KEEP
export function table() { return "worked out when the worklet starts, and on no page"; } // KEEP
export function amplify(samples) { return samples.fill(1, 0, "when sound is played".length); } // KEEP
export function unused() { return "CUT, since neither the page nor a worklet names it"; }
