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
  screen: self.screen?.width,
};
fetch(`echo?${new URLSearchParams(seen)}`).then(async (response) => {
  const [answer, asked] = [self.document?.getElementById("answer"), new URLSearchParams(await response.text())];
  if (answer) answer.textContent = Object.entries(seen).every(([name, value]) => asked.get(name) === `${value}`) ? "Same values" : "Other values";
});
