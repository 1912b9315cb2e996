// A formatting library, of which the site uses the first three.
var Formats = {
  /** @type {(value: number) => string} */
  number: (value) => value.toLocaleString("en-US"),

  /** @type {(day: Date) => string} */
  date: (day) => day.toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" }),

  /** @type {(part: number, parts: number[]) => string} */
  share: (part, parts) => `${Math.round((100 * part) / parts.reduce((sum, each) => sum + each))}% of the season's birds`,

  /** @type {(text: string, separator?: string) => string[][]} */
  parseCsv(text, separator = ",") {
    const rows = [[""]];
    let quoted = false;
    for (let at = text.charCodeAt(0) === 0xfeff ? 1 : 0; at < text.length; at++) {
      const [row, character] = [rows[rows.length - 1], text[at]];
      if (character === '"' && quoted && text[at + 1] === '"') row[row.length - 1] += text[at++];
      else if (character === '"') quoted = !quoted;
      else if (!quoted && character === separator) row.push("");
      else if (!quoted && character === "\n") rows.push([""]);
      else if (quoted || character !== "\r") row[row.length - 1] += character;
    }
    if (quoted) throw new SyntaxError(`A quotation mark on line ${rows.length} is never closed.`);
    return rows.filter((row) => row.some(Boolean));
  },

  /** @type {(source: string) => string} */
  markdown(source) {
    const safe = source.replace(/[&<>"]/g, (sign) => `&#${sign.codePointAt(0)};`);
    const blocks = safe.split(/\n{2,}/).map((block) => {
      const heading = /^(#{1,6}) +(.*)$/.exec(block);
      if (heading) return `<h${heading[1].length}>${heading[2]}</h${heading[1].length}>`;
      if (/^[-*] /.test(block)) return `<ul>${block.replace(/^[-*] (.*)$/gm, "<li>$1</li>")}</ul>`;
      if (/^\d+\. /.test(block)) return `<ol>${block.replace(/^\d+\. (.*)$/gm, "<li>$1</li>")}</ol>`;
      return block.startsWith("    ") ? `<pre><code>${block.replace(/^ {4}/gm, "")}</code></pre>` : `<p>${block}</p>`;
    });
    const emphasised = blocks.join("\n").replace(/\*\*(.+?)\*\*/g, "<strong>$1</strong>").replace(/\b_(.+?)_\b/g, "<em>$1</em>");
    return emphasised.replace(/\[([^\]]+)\]\((https:[^)\s]+)\)/g, '<a href="$2" rel="nofollow noopener">$1</a>');
  },

  /** @type {(value: number) => string} */
  inWords(value) {
    const small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
    const tens = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
    if (value < 20) return small.split(" ")[value];
    if (value < 100) return tens[Math.trunc(value / 10) - 2] + (value % 10 ? `-${Formats.inWords(value % 10)}` : "");
    const [name, size] = Object.entries({ billion: 1e9, million: 1e6, thousand: 1e3, hundred: 100 }).find((unit) => value >= unit[1]) ?? ["", 1];
    return `${Formats.inWords(Math.trunc(value / size))} ${name}${value % size ? ` ${Formats.inWords(value % size)}` : ""}`;
  },

  /** @type {(metresPerSecond: number, bearing: number) => string} */
  wind(metresPerSecond, bearing) {
    const forces = [
      "calm: smoke rises straight up",
      "light air: ripples without crests",
      "light breeze: reeds rustle",
      "gentle breeze: scattered white horses",
      "moderate breeze: sand begins to drift",
      "fresh breeze: small willows sway",
      "strong breeze: telescopes shake on their tripods",
      "near gale: waders shelter behind the dyke",
      "gale: twigs snap, and the count is called off",
    ];
    const force = Math.min(Math.round((metresPerSecond / 0.836) ** (2 / 3)), forces.length - 1);
    const points = "north north-east east south-east south south-west west north-west".split(" ");
    return `Force ${force} from the ${points[Math.round(bearing / 45) % 8]}, ${forces[force]}`;
  },

  /** @type {(day: Date, latitude: number) => number} */
  hoursOfDaylight(day, latitude) {
    const radians = Math.PI / 180;
    const ordinal = (day.getTime() - Date.UTC(day.getUTCFullYear(), 0, 0)) / 86400000;
    const declination = -23.44 * radians * Math.cos((360 / 365.24) * (ordinal + 10) * radians);
    const horizon = Math.sin(-0.833 * radians) - Math.sin(latitude * radians) * Math.sin(declination);
    const cosine = horizon / (Math.cos(latitude * radians) * Math.cos(declination));
    return (24 / Math.PI) * Math.acos(Math.min(1, Math.max(-1, cosine)));
  },

  /** @type {(title: string, start: Date, minutes: number, place: string) => Blob} */
  invitation(title, start, minutes, place) {
    /** @param {number} time */
    const stamp = (time) => new Date(time).toISOString().replace(/[-:]|\.\d+/g, "");
    const lines = [
      "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Saltmarsh//Count//EN\r\nBEGIN:VEVENT",
      `UID:${start.valueOf().toString(36)}@saltmarsh.example\r\nDTSTAMP:${stamp(Date.now())}`,
      `DTSTART:${stamp(+start)}\r\nDTEND:${stamp(+start + minutes * 60000)}`,
      `SUMMARY:${title.replace(/[,;\\]/g, "\\$&")}\r\nLOCATION:${place}\r\nEND:VEVENT\r\nEND:VCALENDAR`,
    ];
    return new Blob([lines.join("\r\n")], { type: "text/calendar" });
  },
};
