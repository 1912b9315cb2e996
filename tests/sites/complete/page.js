const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) new Image().src = target.dataset.part;
});
document.querySelectorAll("[data-part]").forEach((element) => watcher.observe(element));
const shadow = document.body.appendChild(document.createElement("div")).attachShadow({ mode: "closed" });
shadow.innerHTML = "<img src=a.png srcset='shadow-2x.png 2x'><a href=made-by-script.html>More</a>";
document.head.appendChild(document.createElement("style")).sheet.insertRule(".none { background: url(inserted.png) }");
