// Asks for a URL that is made of all that should be pinned, and shows the answer.
const seen = {
  from: self.document ? document.title || "frame" : "worker",
  now: Date.now(),
  date: new Date().toISOString(),
  elapsed: performance.now(),
  random: Math.random(),
  bytes: crypto.getRandomValues(new Uint8Array(4)).join("."),
  uuid: crypto.randomUUID(),
  agent: navigator.userAgent,
  language: navigator.language,
  cores: navigator.hardwareConcurrency,
  native: self.document && /native code/.test(document.querySelectorAll),
  screen: self.screen?.width,
};
fetch(`echo?${new URLSearchParams(seen)}`).then(async (response) => {
  const [answer, asked] = [self.document?.getElementById("answer"), new URLSearchParams(await response.text())];
  const other = Object.entries(seen).filter(([name, value]) => asked.get(name) !== `${value}`);
  if (answer) answer.textContent = other.length ? `Other values: ${other} against ${asked}` : "Same values";
});
