document.getElementById("right").style.marginLeft = "40px";
