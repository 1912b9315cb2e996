document.title = `found:${document.cookie}${localStorage.mark ?? ""}`;
document.cookie = "mark=script";
localStorage.mark = "storage";
