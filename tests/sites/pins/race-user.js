function enqueue(text) { window.queue = [text, "KEEP what runs if the library is late"].slice(0, 1); }
if (window.library) window.library.serve("hello");
else enqueue("hello");
