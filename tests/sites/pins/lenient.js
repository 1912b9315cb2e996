// These run only in a replay tool that is lenient with a recording.
function greet() { document.title = "KEEP what a cookie of the first recorder leads to"; }
function list() { document.title = "KEEP what an answer under another query leads to"; }
function idle() { document.title = "CUT what no replay tool of any kind leads to"; }
if (document.cookie.includes("known=yes")) greet();
fetch("feed?period=2").then((response) => response.ok && list());
function thank() { document.title = "KEEP what both of these lead to"; }
if (document.cookie.includes("known=yes")) fetch("feed?period=3").then((response) => response.ok && thank());
function excuse() { document.title = "KEEP what a module that the tool fails to load leads to"; }
import("./late.js").catch(() => excuse());
Function.prototype.toString = function () { return "KEEP what stands in for a built-in that the tool calls"; };
Array.prototype.extra = function () { return "CUT an addition to the built-ins that nothing calls"; };
