new Image().src = "pixel.svg";
new Image().src = "photo.svg";
document.head.append(Object.assign(document.createElement("script"), { src: "survey.js" }));
